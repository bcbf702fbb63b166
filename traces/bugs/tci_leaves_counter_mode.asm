# A narrow TCI with `tmp` leaves counter mode on, so TCVT's lane mask becomes a count of 2^32 - 1 (TCI.hpp, TCvtTail).
# `out-of-bounds` at TCVT, naming the TCI.
.product a3
.tile Vec float tmp[1, 192]
.tile Vec int32_t seq[1, 32]
.tile Vec float f[1, 32]
asc_init
TCI seq, 0, tmp
pipe_barrier PIPE_V
TCVT f, seq, CAST_RINT  #~ out-of-bounds
