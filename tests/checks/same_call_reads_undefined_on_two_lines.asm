# The two copies share a plan. On either path, the finding must name the second as the one that read `unset`.
.product a2
.ub int32_t a[8], unset[8]
.for i in 0..3
  asc_copy_ub2ub_sync a, unset, 32
.end
.for i in 0..3
  asc_copy_ub2ub_sync a, unset, 32
.end
.expect a = 0  #~ undefined
