# A kernel ends in counter mode, which the next kernel inherits unless it resets the mask.
# `stale-state`, as for atomics left on; the vendor's InitSocState lists the mask mode as global state.
.product a2
.launch first
.core vector 0
.ub float t[64]
asc_init
asc_set_mask_count  #~ stale-state
asc_set_vector_mask 0, 20
asc_duplicate t, 1, 1, 1, 8
