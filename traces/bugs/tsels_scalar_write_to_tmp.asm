# TSELS stores its scalar to `tmp` from PIPE_S without waiting for PIPE_V (TSels.hpp), while TCMPS may still read those bytes.
# `race`; none with an event from PIPE_V to PIPE_S before it.
.product a2
.tile Vec float v[16, 64] @ 0 = iota(-8)
.tile Vec float tmp[1, 8] @ 0
.tile Vec float w[16, 64] @ 0x1000 = 1
.tile Vec float d[16, 64] @ 0x2000
.tile Vec uint8_t m[16, 32] @ 0x3000 valid=[16, 8]
asc_init
TCMPS m, v, 0, GT
pipe_barrier PIPE_V
TSELS d, m, w, tmp, 9  #~ race
