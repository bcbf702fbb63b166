# Rows have 10 floats, but a copy moves whole blocks of 8: the last row's copy runs past the tensor.
.product a2
.gm float y[3, 10]
.ub float row[16] = 1
asc_init
.for i in 0..3
  asc_copy_ub2gm_sync &y[i, 0], row, 64  #~ out-of-bounds
.end
