# An observer behind a wait sees what the wait was for, but nothing that follows from a later call of its own core.
.product 950
.gm int32_t first[8] = 0
.gm int32_t second[8] = 0
.ub int32_t ones[8] = 1

.core cube 0
asc_sync_intra_wait PIPE_MTE2, 0
.expect first = 1
.expect second = 0
asc_sync_intra_arrive PIPE_FIX, 1

.core vector 0
asc_sync_intra_wait PIPE_V, 1  # holds up neither the scalar unit nor the first copy
asc_copy_ub2gm first, ones, 32
asc_sync_notify PIPE_V, PIPE_MTE3, EVENT_ID0
asc_sync_wait PIPE_V, PIPE_MTE3, EVENT_ID0
asc_copy_ub2gm second, ones, 32
asc_sync_intra_arrive PIPE_MTE3, 0
