"""Features from an entity's earlier rows. Start at `recipe.py`, and then `columns.py`."""
