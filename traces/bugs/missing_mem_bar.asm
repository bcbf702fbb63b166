# A 950 vector function stores to UB and loads the same bytes back, with no asc_mem_bar between the two.
#
# Loads and stores of one vector function run out of order, so the load may see what UB held before. The kernel can
# pass on a device for a long time and then fail. The fix is the line that is commented out.
.product 950
.ub float x[64] = iota(1)
.ub float total[8] = 0
.ub float share[64]
.reg vector_float v, sum, spread
.reg vector_bool every

.vf
  every = asc_create_mask_b32 PAT_ALL
  asc_loadalign v, x
  asc_reduce_sum sum, v, every
  asc_storealign_1st total, sum
  # asc_mem_bar VST_VLD
  asc_loadalign_brc_elem spread, total      #~ race
  asc_div v, v, spread, every
  asc_storealign share, v, every
.end
