"""The dumps that are text: records amid the other lines of a log."""
