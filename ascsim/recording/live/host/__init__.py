"""What the program's host code does: its memory, its streams and events, and its questions about the device."""
