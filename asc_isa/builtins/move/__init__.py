"""The builtins that copy into and out of UB, and those that set their registers."""
