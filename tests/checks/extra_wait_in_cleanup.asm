# The clean-up drains two buffers' events, but with one tile only one of them was ever notified.
.product a2
.const TILES = 1
.gm half y[2, 16]
.ub half t[2, 16] = 1
asc_init
.for i in 0..TILES
  asc_copy_ub2gm &y[i, 0], &t[i, 0], 32
  asc_sync_notify PIPE_MTE3, PIPE_V, i
.end
asc_sync_wait PIPE_MTE3, PIPE_V, EVENT_ID0
asc_sync_wait PIPE_MTE3, PIPE_V, EVENT_ID1  #~ deadlock
