"""Compares dumps with each other, and a replay with a device's dump. See docs/dumps.md."""
