"""The meanings of `asc_isa.families.system`."""
