"""Samplers, one file a method. `table.py` lists those that a search can name."""
