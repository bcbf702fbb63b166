# flags: --pedantic
# The vector cores signal flag 1 and the cube core never waits for it. The count stays behind for the next kernel.
# `unmatched-event`, as for an event in one core; the vendor calls an unpaired CrossCoreSetFlag undefined.
.product a2
.core cube 0
asc_sync_block_arrive PIPE_FIX, 0
.core vector 0..2
asc_sync_block_wait PIPE_MTE2, 0
asc_sync_block_arrive PIPE_MTE2, 1  #~ unmatched-event
