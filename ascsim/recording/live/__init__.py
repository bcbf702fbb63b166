"""Runs a built program with the interpreter in the chip's place."""
