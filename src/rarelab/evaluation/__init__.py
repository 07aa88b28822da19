"""Judging models: metrics, intervals, verdicts, drift and diagnostics."""
