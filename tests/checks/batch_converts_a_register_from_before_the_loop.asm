.product 950
.ub half z[1024]
.reg vector_float a = 3
.reg vector_half h
.reg vector_bool every = 0xff
.for i in 0..8
  asc_float2half_rn h, a, every
  asc_storealign z + 128 * i, h, every
.end
.expect z[0:1024:2] = 3
