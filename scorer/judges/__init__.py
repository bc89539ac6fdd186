"""Judges: one interface, and one file for each way of grading. `kinds.open_judge` makes one."""
