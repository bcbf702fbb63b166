# The trace of add.asc, which docs/hunt.md holds against a device's log.
.product a2
.gm float x[512] = iota(0, 0.01)
.gm float y[512] = iota(1, 0.25)
.gm float z[512]

.core vector 0..2
.ub float xl[256]
.ub float yl[256]
.ub float zl[256]
.loc "add.asc" 8
asc_copy_gm2ub_sync xl, x + block_idx * 256, 1024
.loc "add.asc" 9
asc_copy_gm2ub_sync yl, y + block_idx * 256, 1024
.loc "add.asc" 10
asc_dump_ubuf xl, 1, 256
.loc "add.asc" 11
asc_add zl, xl, yl, 4, 1, 1, 1, 8, 8, 8  #~ undefined
.loc "add.asc" 12
asc_sync
.loc "add.asc" 13
asc_dump_ubuf zl, 2, 256
.loc "add.asc" 14
asc_copy_ub2gm_sync z + block_idx * 256, zl, 1024
