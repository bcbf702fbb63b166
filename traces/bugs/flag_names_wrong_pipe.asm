# The store must wait for PIPE_V, which fills the buffer. The event comes from PIPE_MTE2, which has nothing to do.
.product a2
.gm float y[64]
.ub float t[64]
asc_init
asc_duplicate t, 1.5, 64
asc_sync_notify PIPE_MTE2, PIPE_MTE3, EVENT_ID0
asc_sync_wait PIPE_MTE2, PIPE_MTE3, EVENT_ID0
asc_copy_ub2gm y, t, 256  #~ race
