.product 950
.ub float x[512] = 1
.reg vector_float a
.for i in 0..8
  asc_loadalign a, x + i * (1 << 63)  #~ out-of-bounds
.end
