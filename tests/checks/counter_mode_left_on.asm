# The first fill switches to counter mode and never back, so the second fills 20 elements and not two repeats.
.product a2
.gm half y[256]
.ub half head[32]
.ub half t[256] = 0
asc_init
asc_set_mask_count  #~ stale-state
asc_set_vector_mask 0, 20
asc_duplicate head, 1, 1, 1, 8
asc_duplicate t, 2, 2, 1, 8
asc_sync
asc_copy_ub2gm y, t, 512
.expect y = 2  #~ mismatch
