# Undefined lanes reach exactly the results that depend on them. Only lanes 0 to 7 of `v` are defined.
.product 950
.ub int32_t x[64]
.ub int32_t y[64] = 0
.reg vector_int32_t one = 1, zero = 0, v, d, e
.reg vector_uint32_t index = iota(0)
.reg vector_uint16_t counts = 0
.reg vector_int16_t narrow
.reg vector_float wide
.reg vector_bool eight, nine, every, same, unset
eight = asc_create_mask_b32 PAT_VL8
nine = asc_update_mask_b32 9
every = asc_create_mask_b32 PAT_ALL
asc_storealign x, one, eight
asc_loadalign v, x

asc_add d, v, one, eight
.expect d = [2, 2, 2, 2, 2, 2, 2, 2, 0...]
asc_add d, v, one, nine
.expect d[9:64] = 0
.expect d[8:9] = 1              #~ undefined
asc_add d, one, one, unset
.expect d[0:1] = 2              #~ undefined

asc_eq_scalar same, v, 12345, nine
.expect same[0:4] = 0
.expect same[5:32] = 0
.expect same[4:5] = 0           #~ undefined
asc_select d, one, zero, same
.expect d[9:64] = 0
.expect d[8:9] = 0              #~ undefined
asc_storealign y, one, same     #~ undefined
asc_squeeze d, one, same
.expect d[0:1] = 0              #~ undefined
asc_unsqueeze d, same
.expect d[0:9] = 0
.expect d[9:10] = 0             #~ undefined
asc_and same, same, eight, every
.expect same = 0

asc_select d, v, zero, eight
.expect d[8:64] = 0
asc_and d, v, zero, every
.expect d = 0
asc_or d, v, zero, every
.expect d[8:9] = 0              #~ undefined
asc_copy e, one, eight
.expect e[0:8] = 1
.expect e[8:9] = 0              #~ undefined
asc_duplicate d, v, every
.expect d = 1
asc_squeeze d, v, eight
.expect d[8:64] = 0

asc_reduce_sum d, v, eight
.expect d = [8, 0...]
asc_reduce_max d, v, nine
.expect d[2:64] = 0
.expect d[1:2] = 0              #~ undefined
asc_reduce_sum_datablock d, v, nine
.expect d[0:1] = 8
.expect d[1:2] = 0              #~ undefined
asc_frequency_histogram_bin0 counts, (vector_uint8_t)v, eight
.expect counts = [0, 8, 0...]
asc_frequency_histogram_bin0 counts, (vector_uint8_t)v, nine
.expect counts[5:6] = 0         #~ undefined

asc_add same, d, v, one, nine
.expect same[0:4] = 0
.expect same[4:5] = 0           #~ undefined
asc_mull d, e, v, one, nine
.expect e[0:8] = 0
.expect e[8:9] = 0              #~ undefined

asc_int322int16_sat_v2 narrow, v, nine
.expect narrow[0:128:2] = 0
.expect narrow[17:18] = 0       #~ undefined
asc_int162float wide, narrow, every
.expect wide = 0
asc_unpack_lower d, narrow
.expect d[16:17] = 0
.expect d[17:18] = 0            #~ undefined

asc_gather d, v, index
.expect d[0:8] = 1
.expect d[8:9] = 0              #~ undefined
asc_gather d, y, (vector_uint32_t)v, eight
asc_gather d, one, (vector_uint32_t)v
.expect d[8:9] = 1              #~ undefined
