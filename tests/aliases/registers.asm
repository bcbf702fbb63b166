# The register calls that the newer C API adds.
.product 950
.ub float x[64] = iota(0)
.ub uint32_t bits[16] = [0x11, 0...]
.ub float packed[64] = -1
.ub uint32_t status[16] = 0
.var __ubuf__ uint32_t* next = status + 8
.reg vector_float v, last, merged = 7, filled = 7, logs, fused, sums = 1, kept, powers, strided
.reg vector_half halves, scaled, zeros = 0
.reg vector_int8_t bytes = iota(0)
.reg vector_int32_t third
.reg vector_uint16_t ranks
.reg vector_bool all, two, lower
.reg vector_store_unalign tail
.vf
all = asc_create_mask_b32 PAT_ALL
two = asc_loadalign_mask(bits)
v = asc_loadalign(x)
strided = asc_loadalign_datablock_strided(x, 0, 1, all)
last = asc_duplicate_highest(v, two)
asc_duplicate_highest_merge merged, v, two
asc_duplicate_scalar_merge filled, 3, two
logs = asc_log(asc_duplicate_scalar((float)1, all), all)
fused = asc_fma(v, v, last, all)
asc_mula sums, v, v, all
lower = asc_lt_scalar(v, 3, all)
ranks = asc_unsqueeze_u16(lower)
halves = asc_float2half_rn(v, all, ASC_POSITION_ODD)
third = asc_int82int32(bytes, asc_create_mask_b8(PAT_ALL), ASC_DISPERSE_THIRD_QUARTER)
powers = asc_exp_sub_half2float(halves, zeros, all, ASC_POSITION_EVEN)
asc_mul_scalar_float2half_rna scaled, v, 2049, all, ASC_POSITION_ODD
asc_squeeze_and_storeunalign_init
asc_squeeze_and_storeunalign packed + 1, kept, tail, v, lower
asc_squeeze_and_storeunalign packed + 1, kept, tail, v, two
asc_squeeze_and_storeunalign_finalize packed + 1, tail
asc_storealign_squeeze_status status, 4
asc_storealign_squeeze_status_postupdate next, 8
asc_storealign_squeeze_status next
.end
.expect strided[0:64:8] = 8
.expect last[0:3] = [63, 63, 0]
.expect merged[0:3] = [63, 63, 7]
.expect filled[0:3] = [3, 3, 7]
.expect logs = 0
.expect fused[0:4] = [63, 64, 4, 9]
.expect sums[0:4] = [1, 2, 5, 10]
.expect ranks[0:7] = [0, 1, 1, 2, 2, 3, 3]
.expect halves[0:6] = [0, 0, 0, 1, 0, 2]
.expect third[0:3] = [2, 6, 10]
.expect powers = 1
.expect scaled[2:4] = [0, 2050]
.expect packed[0:7] = [-1, 0, 1, 2, 0, 1, -1]
.expect status[0:12] = [0, 20, 0, 0, 0, 0, 0, 0, 20, 0, 20, 0]
