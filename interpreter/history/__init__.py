"""Takes a run back to an earlier step, by snapshots and replay."""
