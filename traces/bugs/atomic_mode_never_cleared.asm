# flags: --pedantic
# Nothing clears the atomic mode, so after a library kernel that left it on, this plain store adds to `c`.
# `undefined`, as for a mask that nothing set; the vendor's InitSocState clears both. None after asc_set_atomic_none.
.product a2
.gm float c[16, 16] = 5
.core cube 0
.tile Acc float acc[16, 16] = 2
TSTORE c, acc  #~ undefined
