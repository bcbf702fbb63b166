"""The `ascsim` command, and all rendering for terminals."""
