"""From the messages of a running program to lines of the trace: names, operands, overloads and builtins."""
