"""Opening new rows for a model, checking them and scoring them."""
