"""The 950's register instructions."""
