# Softmax over the rows of a matrix, 8 rows at a time, on 2 vector cores.
# A row of 64 floats is exactly one repeat, so each repeat of a reduction answers to one row.
.product a2
.const ROWS = 32
.const COLS = 64
.const TILE = 8 * COLS

.gm float x[ROWS, COLS] = random(1, -8, 8)
.gm float y[ROWS, COLS]
.set x[0:COLS] = 1000                   # would overflow exp, if the greatest value were not subtracted

.core vector 0..2
.ub float rows[TILE]
.ub float per_row[8]
.ub float spread[8 * 8]                 # a whole block for each row
asc_init
.for i in 0..2
  .const base = (block_idx * 2 + i) * TILE
  asc_copy_gm2ub  rows, x + base, TILE * sizeof(float)
  asc_sync_notify PIPE_MTE2, PIPE_V, EVENT_ID0
  asc_sync_wait   PIPE_MTE2, PIPE_V, EVENT_ID0

  asc_repeat_reduce_max_only_value per_row, rows, 8, 1, 1, 8
  asc_sync_pipe PIPE_V
  asc_brcb (uint32_t*)spread, (uint32_t*)per_row, 1, 8, 1
  asc_sync_pipe PIPE_V
  # A block stride of 0 uses the row's block 8 times; a repeat stride of 1 goes on to the next row's.
  asc_sub rows, rows, spread, 8, 1, 1, 0, 8, 8, 1
  asc_sync_pipe PIPE_V
  asc_exp rows, rows, 8, 1, 1, 8, 8
  asc_sync_pipe PIPE_V

  asc_repeat_reduce_sum per_row, rows, 8, 1, 1, 8
  asc_sync_pipe PIPE_V
  asc_brcb (uint32_t*)spread, (uint32_t*)per_row, 1, 8, 1
  asc_sync_pipe PIPE_V
  asc_div rows, rows, spread, 8, 1, 1, 0, 8, 8, 1

  asc_sync_notify PIPE_V, PIPE_MTE3, EVENT_ID0
  asc_sync_wait   PIPE_V, PIPE_MTE3, EVENT_ID0
  asc_copy_ub2gm_sync y + base, rows, TILE * sizeof(float)
.end

.host
.expect y[0:COLS] = 0.015625
