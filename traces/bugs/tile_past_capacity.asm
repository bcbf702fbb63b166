# Double buffering with tiles that were sized for the 950's 256 KiB of UB, on an A2, which has 192 KiB.
# The fourth tile starts where UB ends. PTO's CPU simulator accepts that, and the chip faults.
.product a2
.const TILE_BYTES = 128 * 128 * sizeof(float)
.tile Vec float x_ping[128, 128] @ 0
.tile Vec float x_pong[128, 128] @ 0
.tile Vec float y_ping[128, 128] @ 0
.tile Vec float y_pong[128, 128] @ 0
TASSIGN x_ping, 0 * TILE_BYTES
TASSIGN x_pong, 1 * TILE_BYTES
TASSIGN y_ping, 2 * TILE_BYTES
TASSIGN y_pong, 3 * TILE_BYTES  #~ out-of-bounds
