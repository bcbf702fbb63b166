"""Writing a kernel in Python: `ascsim.Recorder`."""
