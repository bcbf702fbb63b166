# Reductions. The first of each kind has the vendor's numbers.
.product a2
.ub half x[256] = iota(1)
.ub half ones[256] = 1
.ub half y[128]
asc_init
asc_datablock_reduce_max y, x, 2, 1, 1, 8
asc_datablock_reduce_min y + 16, x, 2, 1, 1, 8
asc_datablock_reduce_sum y + 32, ones, 2, 1, 1, 8
asc_repeat_reduce_sum y + 49, ones, 2, 2, 1, 8
.expect y[0:16] = iota(16, 16)
.expect y[16:32] = iota(1, 16)
.expect y[32:48] = 16
.expect y[49:52:2] = 128
asc_sync
asc_pair_reduce_sum_sync y, x, 256
.expect y = iota(3, 4)

asc_repeat_reduce_max_value_index_sync y, x, 256
.expect y[0:4] = [128, bits(127), 256, bits(127)]
half value;
uint32_t index;
asc_get_reduce_max_cnt(value, index);
.expect value = 256
.expect index = 255

# The other orders, under a mask, with ties, zeros and NaN.
.ub float f[128] = [-9, 4, 0, -0.0, 4, -0.0, 7...]
.ub float z[24] = -1
f[66] = nan
f[68] = nan
asc_sync
asc_set_vector_mask 0, 0b111110
asc_repeat_reduce_max_index_value z, f, 2, 1, 1, 8
asc_repeat_reduce_min_value_index z + 4, f, 1, 1, 1, 8
asc_repeat_reduce_max_only_value z + 6, f, 1, 1, 1, 8
asc_repeat_reduce_min_only_index z + 7, f, 2, 2, 1, 8
.expect z[0:10] = [bits(1), 4, bits(2), nan, -0.0, bits(3), 4, bits(3), -1, bits(2)]
asc_sync
float least;
asc_get_reduce_min_cnt(least, index);
.expect least = nan
.expect index = 66
asc_repeat_reduce_min_only_index_sync y, x + 16, 200
.expect ((uint32_t*)y)[0:2] = [0, 0]

# A block or a pair with no enabled lane keeps its old result; a disabled lane counts for nothing.
.ub float negative[64] = iota(-1, -1)
.ub float kept[32] = 99
asc_set_vector_mask 0, 0x060003
asc_datablock_reduce_max z + 16, negative, 1, 1, 1, 8
asc_pair_reduce_sum kept, negative, 1, 1, 1, 8
.expect z[16:20] = [-1, -1, -18, -1]
.expect kept[0:11] = [-3, 99, 99, 99, 99, 99, 99, 99, -18, -19, 99]

# The tree: 2048 + 1 rounds to 2048, and 1 + 1 survives. A running sum would give 2048, an exact one 2052.
.ub half tree[16] = [2048, 1, 1, 1, 0...]
asc_repeat_reduce_sum_sync y, tree, 16
.expect y[0:1] = 2050

# An undefined lane spoils its own group only.
.ub float part[16]
asc_duplicate_sync part, 2, 15
asc_datablock_reduce_sum_sync z, part, 16
.expect z[0:1] = 16
.expect z[1:2] = 14  #~ undefined

# The register of the extreme is written by the vector pipe.
asc_repeat_reduce_max_only_value z, negative, 64
asc_get_reduce_max_cnt(least, index);  #~ race
