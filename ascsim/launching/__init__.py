"""Calls C++ kernels from Python: `ascsim.compile` and `ascsim.record`. See docs/launching.md."""
