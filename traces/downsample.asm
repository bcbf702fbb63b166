# Keep the left channel of interleaved stereo samples, on the Ascend 950.
#
# asc_loadalign_downsample reads 512 bytes of UB and keeps the even elements, which fill one 256-byte register.
# It has three ways to say where: the three calls below take the same steps through the input.
.product 950
.const LANES = 128                          # int16_t elements in a register
.const N = 4 * LANES

.gm int16_t stereo[2 * N] = iota(0)         # left, right, left, right, ...
.gm int16_t left[N]
.ub int16_t both[2 * N]
.ub int16_t kept[N]
.reg vector_int16_t v
.reg vector_bool every
.reg addr_reg from, to

asc_init
asc_copy_gm2ub  both, stereo, 2 * N * sizeof(int16_t)
asc_sync_notify PIPE_MTE2, PIPE_V, EVENT_ID0
asc_sync_wait   PIPE_MTE2, PIPE_V, EVENT_ID0

.vf
  every = asc_create_mask_b16 PAT_ALL

  # A pointer alone. It must be a multiple of 32 bytes.
  asc_loadalign_downsample v, both
  asc_storealign kept, v, every

  # An offset in elements, which must come to a multiple of 32 bytes too.
  asc_loadalign_downsample v, both, 2 * LANES
  asc_storealign kept, v, LANES, every

  # An address register: its stride, in elements, times the number of the loop's pass.
  .for i in 0..2
    from = asc_update_addr_reg_b16 2 * LANES
    to = asc_update_addr_reg_b16 LANES
    asc_loadalign_downsample v, both + 4 * LANES, from
    asc_storealign kept + 2 * LANES, v, to, every
  .end
.end

asc_sync_notify PIPE_V, PIPE_MTE3, EVENT_ID0
asc_sync_wait   PIPE_V, PIPE_MTE3, EVENT_ID0
asc_copy_ub2gm  left, kept, N * sizeof(int16_t)

.host
.expect left = iota(0, 2)
