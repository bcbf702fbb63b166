# The only handshake between the load and the store sits in a loop, and for this shape the loop runs zero times.
.product a2
.const EXTRA_ROWS = 0
.gm half x[128] = iota(0)
.gm half y[128]
.ub half t[128] = 0
asc_init
asc_copy_gm2ub t, x, 256
.for row in 0..EXTRA_ROWS
  asc_sync_notify PIPE_MTE2, PIPE_MTE3, EVENT_ID0
  asc_sync_wait PIPE_MTE2, PIPE_MTE3, EVENT_ID0
.end
asc_copy_ub2gm y, t, 256  #~ race
