"""Reducing a long table to weighted rows, in passes."""
