"""Start-up, system registers, atomic modes and caches."""
