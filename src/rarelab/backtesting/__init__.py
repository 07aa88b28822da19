"""Replaying a log period by period, with a frozen model and with its policy retrained."""
