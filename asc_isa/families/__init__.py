"""The declarations of the instructions, by family."""
