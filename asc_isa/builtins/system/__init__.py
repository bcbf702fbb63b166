"""The builtins of the scalar unit: synchronisation, registers, caches and operations on one value."""
