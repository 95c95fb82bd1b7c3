"""The workflow's side of tsplib: its config, its plan, and one function per rule."""
