# A row of 40 floats lies in a buffer of 64. Running exp over the padding is harmless,
# but the sum takes it in too, and the result depends on whatever the last kernel left in UB.
# The fix: sum COLS elements, or fill the padding with -inf before the exp.
.product a2
.const COLS = 40
.gm float x[COLS] = iota(-2, 0.1)
.gm float total[8]
.ub float row[64]
.ub float sum[8] = 0
asc_init
asc_copy_gm2ub_sync row, x, COLS * sizeof(float)
asc_exp_sync row, row, 64
asc_repeat_reduce_sum_sync sum, row, 64
asc_copy_ub2gm total, sum, 32           #~ undefined
