"""The exact search of all gene pairs. `engine.find_leaders` is the way in."""
