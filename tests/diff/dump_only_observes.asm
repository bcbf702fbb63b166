# A dump orders nothing, and without --against it does not mind undefined data.
.product a2
.gm float x[64] = 1
.ub float t[64]
.ub float u[64]
asc_dump_ubuf t, 1, 64
asc_copy_gm2ub t, x, 256
asc_dump t, 2, 64
asc_dump_gm x + 3, 3, 61
asc_add u, t, t, 64  #~ race
asc_dump t, 4, 72  #~ out-of-bounds
asc_dump x + 3, 5, 62  #~ out-of-bounds
