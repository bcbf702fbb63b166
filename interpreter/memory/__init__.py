"""The bytes of each memory, which of them are defined, and the shadow memory that records who accessed them."""
