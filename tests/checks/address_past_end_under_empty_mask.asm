# The last pass of a tail loop has no lane left, but its address is one past the end of UB, and the chip faults.
.product 950
.ub float y[64] @ 256 * 1024 - 256
.reg vector_float v = 1
.reg vector_bool none
asc_init
none = asc_create_mask_b32 PAT_ALLF
asc_storealign y + 64, v, none  #~ out-of-bounds
