# 256 repeats do not fit the 8-bit count, so the kernel clamps it to 255, and forgets the last repeat.
.product a2
.const N = 256 * 64
.gm float y[N]
.ub float t[N]
asc_init
asc_duplicate t, 1, min(N / 64, 255), 1, 8
asc_sync
asc_copy_ub2gm y, t, N * sizeof(float)  #~ undefined
