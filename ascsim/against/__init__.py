"""Dump points: `--against` pairs them with a device's records, and a recording prints them as a device does."""
