"""The search: its space, the scoring of one trial, the Optuna loop and the workers."""
