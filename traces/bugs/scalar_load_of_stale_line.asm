# The writer flushes, but the reader cached the line earlier and never invalidates it, so it loads the old value.
# `stale-cache` at the second load (vendor: DataCacheCleanAndInvalid); none with asc_dcci_single before it.
.product a3
.gm int32_t g[16] = 0
.core vector 0
SYNCALL
g[0] = 5
asc_dcci_single g
SYNCALL
.core vector 1
.var int32_t n
n = g[0]
SYNCALL
SYNCALL
n = g[0]  #~ stale-cache
