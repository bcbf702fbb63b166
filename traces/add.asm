# z = x + y on 8 vector cores, with the loads, the add and the store of successive tiles overlapping.
# It follows the vendor's sample c_api_delicacy_async_add. Try your own data:
#   ascsim run add.asm --load x=x.bin --load y=y.bin --save z=z.bin
.product a2
.const N = 16384
.const TILES = 8
.const TILE = 256

.gm float x[N] = iota(0, 0.5)
.gm float y[N] = iota(100, -0.25)
.gm float z[N]

.core vector 0..8
.ub float xl[TILE]
.ub float yl[TILE]
.ub float zl[TILE]
.const BLOCKS = TILE * sizeof(float) / 32
asc_init
.for i in 0..TILES
  .const at = block_idx * (N / block_num) + i * TILE
  .if i > 0
    asc_sync_wait PIPE_V, PIPE_MTE2, EVENT_ID0  # the last add has read xl and yl
  .end
  asc_copy_gm2ub xl, x + at, 1, BLOCKS, 0, 0
  asc_copy_gm2ub yl, y + at, 1, BLOCKS, 0, 0
  asc_sync_notify PIPE_MTE2, PIPE_V, EVENT_ID0
  asc_sync_wait PIPE_MTE2, PIPE_V, EVENT_ID0
  .if i > 0
    asc_sync_wait PIPE_MTE3, PIPE_V, EVENT_ID0  # the last store has read zl
  .end
  asc_add zl, xl, yl, TILE * sizeof(float) / 256, 1, 1, 1, 8, 8, 8
  .if i < TILES - 1
    asc_sync_notify PIPE_V, PIPE_MTE2, EVENT_ID0
  .end
  asc_sync_notify PIPE_V, PIPE_MTE3, EVENT_ID0
  asc_sync_wait PIPE_V, PIPE_MTE3, EVENT_ID0
  asc_copy_ub2gm z + at, zl, 1, BLOCKS, 0, 0
  .if i < TILES - 1
    asc_sync_notify PIPE_MTE3, PIPE_V, EVENT_ID0
  .end
.end

.host
.expect z = iota(100, 0.25) recorded  # `recorded`: dropped when --load gives other inputs
