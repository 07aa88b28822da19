"""Dividing rows into training and test rows, and into folds."""
