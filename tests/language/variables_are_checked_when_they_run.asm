.product a2
.ub half x[64]
.var uint32_t unset, offset = 16
asc_duplicate_sync x, 1, unset  #~ undefined
asc_duplicate_sync x + offset, 1, 16
.expect x[16:32] = 2  #~ mismatch
offset = offset + 1
asc_duplicate x + offset, 1, 16  #~ alignment
.expect x[16:32] = 3
