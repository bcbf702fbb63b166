# TROWSUM's short path for 32 x 256 needs a constant valid size (TryOptimizeFP32Reduce). A dynamic tile uses 16 KiB of `tmp`.
# `out-of-bounds`, as the same call gets with 24 rows.
.product a2
.tile Vec float a[32, 256] dynamic=true = 1
.tile Vec float s[32, 1] layout=DN dynamic=true
.tile Vec uint8_t tmp[32, 128]
asc_init
TROWSUM s, a, tmp  #~ out-of-bounds
