"""What a meaning is given and what it answers with: regions to read, a pure function, and regions to write."""
