# RMS norm of half rows with fp8 output, on the Ascend 950's registers:
#
#     y = e4m3(x / sqrt(mean(x * x) + EPSILON) * gamma)
#
# A row of 224 elements is three full registers of float and half of a fourth, so the last pass runs under a mask.
.product 950
.const ROWS = 4
.const COLS = 224
.const LANES = 64                           # floats in a register
.const PASSES = (COLS + LANES - 1) / LANES
.const EPSILON = 1e-6f

.gm half x[ROWS, COLS] = random(1, -4, 4)
.gm float gamma[COLS] = random(2, 0.5, 8)
.gm fp8_e4m3fn_t y[ROWS, COLS]

# A load takes no mask, so the inputs have room for the last one. Those lanes are undefined, and go nowhere.
.ub half xl[ROWS * COLS + LANES]
.ub float gammal[PASSES * LANES]
.ub fp8_e4m3fn_t yl[ROWS * COLS]
.reg vector_half narrow
.reg vector_float v, squares, rms, weights
.reg vector_fp8_e4m3fn_t bytes
.reg vector_bool every, live
.var uint32_t left

asc_init
asc_set_ctrl asc_get_ctrl() & ~(1ull << 60) # a conversion's own name decides whether it saturates
asc_copy_gm2ub  xl, x, ROWS * COLS * sizeof(half)
asc_copy_gm2ub  gammal, gamma, COLS * sizeof(float)
asc_sync_notify PIPE_MTE2, PIPE_V, EVENT_ID0
asc_sync_wait   PIPE_MTE2, PIPE_V, EVENT_ID0

.vf
  every = asc_create_mask_b32 PAT_ALL
  .for row in 0..ROWS
    # Sum the squares lane by lane, and then across the lanes.
    asc_duplicate_scalar squares, 0
    left = COLS
    .for i in 0..PASSES
      live = asc_update_mask_b32 left
      asc_loadalign_unpack narrow, xl + row * COLS + i * LANES    # one half in each float's place
      asc_half2float v, narrow, live                              # lanes past the row become 0
      asc_mul v, v, v, every
      asc_add squares, squares, v, every
    .end
    asc_reduce_sum rms, squares, every
    asc_duplicate  rms, rms, every
    asc_mul_scalar rms, rms, 1.0f / COLS, every
    asc_add_scalar rms, rms, EPSILON, every
    asc_sqrt       rms, rms, every

    left = COLS
    .for i in 0..PASSES
      live = asc_update_mask_b32 left
      asc_loadalign_unpack narrow, xl + row * COLS + i * LANES
      asc_loadalign weights, gammal + i * LANES
      asc_half2float v, narrow, live
      asc_div v, v, rms, live
      asc_mul v, v, weights, live
      # The conversion fills byte 0 of every four, and the store closes the gaps.
      asc_float2e4m3_rn_sat bytes, v, live
      asc_storealign_pack_quarter (uint32_t*)(yl + row * COLS + i * LANES), (vector_uint32_t)bytes, live
    .end
  .end
.end

asc_sync_notify PIPE_V, PIPE_MTE3, EVENT_ID0
asc_sync_wait   PIPE_V, PIPE_MTE3, EVENT_ID0
asc_copy_ub2gm  y, yl, ROWS * COLS

# The first and the last elements, from NumPy.
.host
.expect y[0:8] = [1.125, 5, 8, -1.25, -0.5625, 2.75, 7.5, 0.46875]
.expect y[888:896] = [-1.375, -1.75, 4.5, -9, -0.28125, -9, 8, 0.21875]
