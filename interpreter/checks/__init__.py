"""The checks that need a run: races, undefined data, the data cache, unit flags, and the end of a launch."""
