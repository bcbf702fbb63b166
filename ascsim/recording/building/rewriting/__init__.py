"""Turns the vendor's extensions of C++ into calls of `include/ascsim/`, on the lines where they stood."""
