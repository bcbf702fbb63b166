"""The vector unit of A2 and A3, which works on UB."""
