# Tiles side by side meet nothing, though their ranges of addresses overlap. One that wraps into the next row does.
.product a2
.gm float y[9 * 128], z[9 * 128]
.ub float t[64] = 1
.for i in 0..16
  asc_copy_ub2gm y + 8 * i, t, 8, 1, 0, 15
.end
.for i in 0..17
  asc_copy_ub2gm z + 8 * i, t, 8, 1, 0, 15  #~ race
.end
