"""The state of a run: the cores with their pipes, and what they share."""
