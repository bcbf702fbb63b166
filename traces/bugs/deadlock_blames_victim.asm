# One event is waited for twice but set once a pass. The other wait is only held up by it.
# `deadlock` at the surplus wait, since that event has more waits than sets; the vendor wants them paired.
.product a3
.for k in 0..2
  .if k > 0
    wait_flag PIPE_M, PIPE_MTE1, EVENT_ID0
  .end
  set_flag PIPE_MTE1, PIPE_M, EVENT_ID0
  wait_flag PIPE_MTE1, PIPE_M, EVENT_ID0
  .if k == 0
    wait_flag PIPE_MTE1, PIPE_M, EVENT_ID0  #~ deadlock
    set_flag PIPE_M, PIPE_MTE1, EVENT_ID0
  .end
.end
