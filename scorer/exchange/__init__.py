"""Bringing tables and other tools' results into a magazine, and sending sheets out."""
