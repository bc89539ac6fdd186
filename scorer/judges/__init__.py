"""Grading answers: rubric prompts, verdict parsing, and local and fitted judges."""
