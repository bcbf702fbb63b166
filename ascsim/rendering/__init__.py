"""Lays out findings and comparisons as lines of text, for the commands and for tests alike."""
