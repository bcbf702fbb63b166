"""Turns the text of a trace into a checked program."""
