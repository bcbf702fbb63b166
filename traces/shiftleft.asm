# asc_shiftleft over six tiles, double-buffered: while one half of UB is shifted, the other is loaded or stored.
.product a2
.const TILES = 6
.gm uint32_t x[TILES, 64] = iota(1)
.gm uint32_t y[TILES, 64]
.ub uint32_t xl[2, 64]
.ub uint32_t yl[2, 64]
asc_init
.for i in 0..TILES
  .const side = i % 2  # also the event id, so that each half has events of its own
  .if i >= 2
    asc_sync_wait PIPE_V, PIPE_MTE2, side
  .end
  asc_copy_gm2ub &xl[side, 0], &x[i, 0], 256
  asc_sync_notify PIPE_MTE2, PIPE_V, side
  asc_sync_wait PIPE_MTE2, PIPE_V, side
  .if i >= 2
    asc_sync_wait PIPE_MTE3, PIPE_V, side
  .end
  asc_shiftleft &yl[side, 0], &xl[side, 0], 3, count=64
  .if i < TILES - 2
    asc_sync_notify PIPE_V, PIPE_MTE2, side
  .end
  asc_sync_notify PIPE_V, PIPE_MTE3, side
  asc_sync_wait PIPE_V, PIPE_MTE3, side
  asc_copy_ub2gm &y[i, 0], &yl[side, 0], 256
  .if i < TILES - 2
    asc_sync_notify PIPE_MTE3, PIPE_V, side
  .end
.end
.expect y = iota(8, 8)
