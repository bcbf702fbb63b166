# The assembler checks only the ends of a loop whose scalars come from a table, so it must see this one.
.product a2
.table float scales[20] = iota(1)
.ub float t[64]
.for i in 0..21
  asc_duplicate_sync t, scales[i], 64  #~ out-of-bounds
.end
