"""Recorded lines, and the loops that they roll up into."""
