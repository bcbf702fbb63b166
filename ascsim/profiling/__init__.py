"""Where a kernel's time goes, by the model in `interpreter.timing`. See docs/profiling.md."""
