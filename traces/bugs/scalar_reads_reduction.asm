# A scalar reads a sum after a barrier on the vector pipe alone. That barrier orders vector calls
# among themselves; the scalar unit does not wait for it, and may read what was there before.
# The fix: asc_sync_notify and asc_sync_wait from PIPE_V to PIPE_S.
.product a2
.ub float x[64] = 0.5
.ub float sum[8] = 0
.var float total
asc_init
asc_repeat_reduce_sum sum, x, 64
asc_sync_pipe PIPE_V
total = sum[0]                          #~ race
