.ASCSIM 1
.Product Dav-2201
.const half = 4 // shadows the type, and this is a comment
.const PIPE_M = 16 ; so is this
/* a comment
   over lines */ .UB INT16_T y[PIPE_M] = /* inside */ 0
ASC_INIT(); asc_duplicate(y,
    (half) + 1,  # a comment inside a call
    count=half);asc_sync_pipe pipe_v
asc_duplicate (int16_t*)y, (int16_t)-9, (half) / 2
.expect y[0:5] = [-9, -9, 5, 5, 0]
.const N = 6
.expect y[(N > 5 ? 2 : 0):3] = 5
