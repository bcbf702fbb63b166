.product 950
.gm uint8_t x[5000] = 7
.gm uint8_t z[5000]
.ub uint8_t y[5024]
asc_copy_gm2ub_align y, x, 5000, 1, 0, 0, false, NORMAL_FIRST_VICTIM, 1, 1
asc_sync
asc_copy_ub2gm z, y, 5000, 1, 1, 1
.expect z = 7
asc_set_gm2ub_loop_size 1, (1 << 22) - 1
asc_set_gm2ub_loop_size 1, 1
