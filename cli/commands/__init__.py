"""One module per command, each with a click command called `command`. They import what they need when they run."""
