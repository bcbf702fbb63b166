# The flag orders the two cores, but the scalar store is still in the first core's cache: it lacks asc_dcci_single.
.product a2
.gm int32_t count[16] = 0
.core vector 0..2
.var int32_t seen
.if block_idx == 0
  count[0] = 42  #~ stale-cache
.end
asc_sync_inter_arrive PIPE_MTE3, 0
asc_sync_inter_wait PIPE_S, 0
seen = count[0]
