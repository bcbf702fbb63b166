# The last pass writes past `g`, into a neighbour that would take the bytes without complaint.
.product a2
.gm int32_t g[24] @ 0x1000 = 0
.gm int32_t neighbour[8] @ 0x1060 = 0
.ub int32_t a[8] = 1
.for i in 0..4
  asc_copy_ub2gm_sync g + 8 * i, a, 32  #~ out-of-bounds
.end
