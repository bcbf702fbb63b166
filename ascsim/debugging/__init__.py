"""Looks into a run: stepping both ways, the log of what each line changed, and where an element came from."""
