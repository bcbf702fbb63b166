# The second half of 8 floats starts 16 bytes into a block, and the vector unit takes only whole blocks.
.product a2
.ub float x[8] = iota(0)
.ub float sum[8]
asc_init
asc_add sum, x, x + 4, 4  #~ alignment
