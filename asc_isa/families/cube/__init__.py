"""The cube unit and the copies around it."""
