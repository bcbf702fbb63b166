# Rows that are no whole number of 32-byte blocks: pad them on the way in, and drop the padding on the way out.
.product a2
.const ROWS = 4
.const COLS = 5                 # 20 bytes of float; a row takes a whole block in UB
.const PITCH = 8

.gm float x[ROWS, COLS] = iota(1)
.gm float y[ROWS, COLS]
.ub float rows[ROWS, PITCH]

asc_init
asc_set_copy_pad_val 0.0f       # without right padding, a row would be filled up with its first element
asc_copy_gm2ub_align rows, x, ROWS, COLS * sizeof(float), 0, PITCH - COLS, src_gap=0, dst_gap=0
.expect rows[0:16] = [1, 2, 3, 4, 5, 0, 0, 0, 6, 7, 8, 9, 10, 0, 0, 0]
asc_sync_notify PIPE_MTE2, PIPE_V, EVENT_ID0
asc_sync_wait   PIPE_MTE2, PIPE_V, EVENT_ID0

asc_add rows, rows, rows, count=ROWS * PITCH
asc_sync_notify PIPE_V, PIPE_MTE3, EVENT_ID0
asc_sync_wait   PIPE_V, PIPE_MTE3, EVENT_ID0

# Each burst starts on a new block in UB, and follows the last one directly in global memory.
asc_copy_ub2gm_align y, rows, ROWS, COLS * sizeof(float), 0, 0, src_gap=0, dst_gap=0
.expect y = iota(2, 2)
