"""The editor's steps: ask, score, check, release, correct and rotate."""
