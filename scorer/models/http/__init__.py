"""Hosted models, reached over HTTP in one of three dialects."""
