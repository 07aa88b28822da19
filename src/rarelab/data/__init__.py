"""From files and DataFrames to checked, encoded and split rows."""
