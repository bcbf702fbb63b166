"""Estimates how long a launch takes: `logging_run` makes an event log, and `schedule` gives its events their times."""
