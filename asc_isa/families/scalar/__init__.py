"""The scalar unit's bit operations, conversions and atomics."""
