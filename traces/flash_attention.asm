# out = softmax(q k^T / sqrt(D)) v for 32 queries, without ever holding all the scores: the keys come in blocks.
# The cube core does both products. Its two vector cores take 16 queries each, and keep for each query the greatest
# score so far, the sum of its weights, and the output, which they rescale whenever that greatest score grows.
.product a2
.const D = 32
.const KEYS = 32  # in a block
.const BLOCKS = 4

.gm half q[32, D] = random(1, -2, 2)
.gm half k[BLOCKS * KEYS, D] = random(2, -2, 2)
.gm half v[BLOCKS * KEYS, D] = random(3, -1, 1)
.gm float out[32, D]

.gm float score_slots[2, 32 * KEYS], part_slots[2, 32 * D]
.gm half weight_slots[2, 32 * KEYS]
.fifo scores = score_slots dir=DIR_C2V slot_size=4 * 32 * KEYS flag=0 c2v=0x8000
.fifo weights = weight_slots dir=DIR_V2C slot_size=2 * 32 * KEYS flag=2 v2c=0x8000
.fifo parts = part_slots dir=DIR_C2V slot_size=4 * 32 * D flag=4 c2v=0xc000

.core cube 0
.view k_transposed = k shape=[D, BLOCKS * KEYS] layout=DN
.tile Mat half q1[32, D] layout=NZ
.tile Mat half k1[D, KEYS] layout=ZN
.tile Mat half v1[KEYS, D] layout=NZ
.tile Mat half p1[32, KEYS] layout=NZ
.tile Left half left[32, 32]
.tile Right half right[32, 32]
.tile Acc float acc[32, 32]
TLOAD q1, q
.for j in 0..BLOCKS
  TLOAD k1, k_transposed[0, j * KEYS]
  TLOAD v1, v[j * KEYS, 0]
  set_flag PIPE_MTE2, PIPE_MTE1, EVENT_ID0
  wait_flag PIPE_MTE2, PIPE_MTE1, EVENT_ID0
  TMOV left, q1
  TMOV right, k1
  set_flag PIPE_MTE1, PIPE_M, EVENT_ID0
  wait_flag PIPE_MTE1, PIPE_M, EVENT_ID0
  TMATMUL acc, left, right
  set_flag PIPE_M, PIPE_FIX, EVENT_ID0
  wait_flag PIPE_M, PIPE_FIX, EVENT_ID0
  TPUSH scores, acc, Split=TILE_UP_DOWN

  TPOP weights, p1, Split=TILE_UP_DOWN
  set_flag PIPE_MTE2, PIPE_MTE1, EVENT_ID0
  wait_flag PIPE_MTE2, PIPE_MTE1, EVENT_ID0
  TMOV left, p1
  TMOV right, v1
  set_flag PIPE_MTE1, PIPE_M, EVENT_ID0
  wait_flag PIPE_MTE1, PIPE_M, EVENT_ID0
  TMATMUL acc, left, right
  set_flag PIPE_M, PIPE_FIX, EVENT_ID0
  wait_flag PIPE_M, PIPE_FIX, EVENT_ID0
  TPUSH parts, acc, Split=TILE_UP_DOWN
  set_flag PIPE_FIX, PIPE_MTE2, EVENT_ID0
  wait_flag PIPE_FIX, PIPE_MTE2, EVENT_ID0
.end

.core vector 0..2
# One number for each query: a column to spread over a row, and the same bytes as a row to compute on.
.tile Vec float top[1, 16] @ 0 = -inf
.tile Vec float new_top[1, 16] @ 64
.tile Vec float new_top_column[16, 1] @ 64 layout=DN
.tile Vec float shrink[1, 16] @ 128
.tile Vec float shrink_column[16, 1] @ 128 layout=DN
.tile Vec float total[1, 16] @ 192 = 0
.tile Vec float total_column[16, 1] @ 192 layout=DN
.tile Vec float sum[1, 16] @ 256
.tile Vec float sum_column[16, 1] @ 256 layout=DN
.tile Vec float s[16, KEYS]
.tile Vec half p[16, KEYS]
.tile Vec float part[16, D]
.tile Vec float o[16, D] = 0
.tile Vec float tmp[16, 64]
.for j in 0..BLOCKS
  TPOP scores, s, Split=TILE_UP_DOWN
  set_flag PIPE_MTE2, PIPE_V, EVENT_ID0
  wait_flag PIPE_MTE2, PIPE_V, EVENT_ID0
  TMULS s, s, 0.17677669529663687  # 1 / sqrt(D)
  pipe_barrier PIPE_V
  TROWMAX new_top_column, s, tmp
  TMAX new_top, new_top, top
  pipe_barrier PIPE_V
  TSUB shrink, top, new_top
  TROWEXPANDSUB s, s, new_top_column
  pipe_barrier PIPE_V
  TMOV top, new_top
  TEXP shrink, shrink
  TEXP s, s
  pipe_barrier PIPE_V
  TCVT p, s, CAST_RINT
  TMUL total, total, shrink
  TROWEXPANDMUL o, o, shrink_column
  TROWSUM sum_column, s, tmp
  TADD total, total, sum
  set_flag PIPE_V, PIPE_MTE3, EVENT_ID0
  wait_flag PIPE_V, PIPE_MTE3, EVENT_ID0
  TPUSH weights, p, Split=TILE_UP_DOWN

  TPOP parts, part, Split=TILE_UP_DOWN
  set_flag PIPE_MTE2, PIPE_V, EVENT_ID0
  wait_flag PIPE_MTE2, PIPE_V, EVENT_ID0
  TADD o, o, part
.end
pipe_barrier PIPE_V
TROWEXPANDDIV o, o, total_column
set_flag PIPE_V, PIPE_MTE3, EVENT_ID0
wait_flag PIPE_V, PIPE_MTE3, EVENT_ID0
TSTORE out[16 * sub_block_idx, 0], o
