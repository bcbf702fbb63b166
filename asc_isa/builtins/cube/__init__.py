"""The builtins of the cube core: its copies, its matrix products, the fixpipe, and their registers."""
