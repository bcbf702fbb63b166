"""The arithmetic and the data movement that several families of instructions have in common."""
