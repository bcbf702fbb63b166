"""From the lines of a trace to the statements of a program."""
