"""Replays a program over the cores, memories and pipes of a chip."""
