"""The scalar unit reaches global memory through its core's data cache, which holds and writes back whole lines.

Nothing keeps a line up to date, or writes it back, until `asc_dcci` or the end of the launch. ascsim reads and writes
memory at once, and warns where a chip could give other values.
"""
