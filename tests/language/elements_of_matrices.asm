# `g[i, j]` loads an element, except where a call takes a view.
.product a2
.gm int32_t g[2, 16] = iota(0)
.tile Vec int32_t t[1, 8]
.var int32_t n
n = g[0, 15] + g[1, 2]
.expect n = 33
TLOAD t, g[1, 8]
pipe_barrier PIPE_ALL
TADDS t, t, g[0, 2]
.expect t = iota(26)
