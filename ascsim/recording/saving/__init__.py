"""Writes what was recorded as a trace, with its data beside it."""
