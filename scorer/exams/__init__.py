"""Multiple-choice sets of the MMLU family: reading, asking and marking them."""
