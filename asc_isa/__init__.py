"""What each product offers: memories, pipes, types, instruction forms and their rules."""
