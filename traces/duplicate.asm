# asc_duplicate fills UB with a scalar: the first `count` elements, or whole repeats under the mask.
.product a2
.ub int16_t a[48] = 0
.ub int16_t b[256] = 0
asc_init

# Two repeats of 128 lanes, of which the mask enables lanes 0, 1 and 64. The high word comes first.
asc_set_vector_mask 0b1, 0b11
asc_duplicate b, 7, repeat=2, dst_block_stride=1, dst_repeat_stride=8
.expect b[0:4] = [7, 7, 0, 0]
.expect b[64:256:128] = 7
.expect b[128:132] = [7, 7, 0, 0]

# A count may end inside a block. This form overwrites the mask: set it again before the next repeat form.
asc_duplicate a, -3, 37
.expect a[32:40] = [-3, -3, -3, -3, -3, 0, 0, 0]
.print a
