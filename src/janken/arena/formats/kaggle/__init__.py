"""Kaggle's format: the file's last callable gets an observation, and returns 0, 1 or 2."""
