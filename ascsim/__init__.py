"""Assemble, replay and debug Ascend kernels."""

__version__ = "0.1.0"
