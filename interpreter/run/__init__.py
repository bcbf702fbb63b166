"""Runs a program: binds each statement to an action, and lets the cores take turns."""
