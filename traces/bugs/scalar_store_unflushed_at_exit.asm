# flags: --pedantic
# A scalar store is never written back, and the next kernel reads it on other cores.
# `stale-cache`, but only for a resident runtime or SuperKernel: in an ordinary build the compiler adds the flush.
.product a2
.gm int32_t count[16] = 0
.launch producer
.core vector 0
count[0] = 42  #~ stale-cache
pipe_barrier PIPE_ALL
.launch consumer
.core vector 0..2
.var int32_t n
n = count[0]
