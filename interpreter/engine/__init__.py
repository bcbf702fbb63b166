"""Executes plans: reads, computes, checks and writes."""
