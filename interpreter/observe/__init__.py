"""Looks at memory without taking part in the run, for `.expect`, `.print` and dumps."""
