# A tile that a variable has moved cannot decide which lines there are.
.product a2
.tile Vec float t[8, 8]
.var uint32_t at = 64
TASSIGN t, at
.for i in 0..addr(t)  #~ syntax
  asc_sync
.end
