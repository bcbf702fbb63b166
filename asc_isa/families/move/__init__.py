"""Copies into and out of UB."""
