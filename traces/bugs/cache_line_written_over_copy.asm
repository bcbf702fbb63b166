# The count shares a cache line with the results. The line goes back at the end of the kernel, with the old results in it.
.product a2
.gm int32_t out[16] = 0
.ub int32_t results[8] = 7
out[0] = 8  #~ stale-cache
asc_copy_ub2gm out + 8, results, 32
