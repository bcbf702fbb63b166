# Each row of 10 floats starts at a block in UB, 16 floats apart. The store takes them as packed, and moves the gaps.
.product a2
.gm float y[4, 10]
.ub float rows[4, 16]
asc_init
.for i in 0..4
  asc_duplicate &rows[i, 0], i, 10
.end
asc_sync
asc_copy_ub2gm y, rows, 4 * 10 * sizeof(float)  #~ undefined
