"""Each classifier: a method that learns, and the plain record of what it learnt."""
