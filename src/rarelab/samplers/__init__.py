"""Samplers that select rows, one file a method."""
