"""A fitted classifier outside training: its file, and its use on new samples."""
