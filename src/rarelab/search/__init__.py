"""The search, in four stages that run.py calls in order."""
