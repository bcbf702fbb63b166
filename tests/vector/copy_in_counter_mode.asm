# Each repeat has as many elements as the mask says, in as many blocks as that takes.
.ub int32_t x[192] = iota(0)
.ub int32_t y[192] = -1
asc_set_mask_count
asc_set_vector_mask 0, 74
asc_copy y, x, 2, 1, 2, 12, 1
.expect y[64:76] = [128, 129, 130, 131, 132, 133, 134, 135, 144, 145, -1, -1]
.expect y[160:172] = [136, 137, 138, 139, 140, 141, 142, 143, 152, 153, -1, -1]
asc_set_mask_norm
