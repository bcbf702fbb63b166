"""What every stage of the assembler uses: the text, findings, limits and progress."""
