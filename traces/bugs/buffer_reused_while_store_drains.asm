# Each pass waits for its load, but the next load does not wait until the store has read the buffer.
.product a2
.gm half x[2, 128] = iota(0)
.gm half y[2, 128]
.ub half t[128]
asc_init
.for i in 0..2
  asc_copy_gm2ub t, &x[i, 0], 256  #~ race
  asc_sync_notify PIPE_MTE2, PIPE_MTE3, EVENT_ID0
  asc_sync_wait PIPE_MTE2, PIPE_MTE3, EVENT_ID0
  asc_copy_ub2gm &y[i, 0], t, 256
.end
