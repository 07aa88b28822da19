"""The only code that imports MLflow: runs, the registry and the stored model."""
