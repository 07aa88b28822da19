"""Telling the result: on the screen, in MLflow's descriptions, and in report.html."""
