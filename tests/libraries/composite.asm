# The instructions that stand for library calls, as the manual's pages show them.
.product a2
.ub float x[6] = [3, 1, 2, 5, 4, 6]
.ub float y[8]
.ub uint32_t at[8]
.ub int8_t q[6]

copy_strided y, x, [2, 4], [4, 1], [1, 0]
asc_sync
.expect y = [3, 3, 3, 3, 1, 1, 1, 1]

fill_strided y + 1, 0, [4], [2]
asc_sync
.expect y = [3, 0, 3, 0, 1, 0, 1, 0]

reduce_rows y, x, TO_SUM, [3, 2], [1, 3]
asc_sync
.expect y[0:3] = [8, 5, 8]

sort_rows y, x, [2, 3], 2, 2, 3, descending=true, dst_indices=at, dst_index_stride=2
asc_sync
.expect y[0:4] = [3, 2, 6, 5]
.expect at[0:4] = [0, 2, 2, 0]

rescale q, x, [2, 3], 3, 3, IN_HALF, offset=0.5, scales=x, group=[0, 1]
asc_sync
.expect q = [10, 2, 4, 16, 4, 12]

copy_strided y, x, [2, 8], [8, 1], [0, 0]  #~ out-of-bounds
