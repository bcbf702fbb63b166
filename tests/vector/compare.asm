# Comparisons and selection.
.product a2
.ub half a[128] = [1, 2, 3, nan, 1, 0, -inf, nan, 5...]
.ub half b[128] = [2, 2, 2, 1, nan, -0.0, inf, nan, 5...]
.ub uint8_t r[6 * 32]
asc_init
asc_eq r, a, b, 1, 1, 1, 1, 8, 8, 8
asc_ne r + 32, a, b, 1, 1, 1, 1, 8, 8, 8
asc_lt r + 64, a, b, 1, 1, 1, 1, 8, 8, 8
asc_le r + 96, a, b, 1, 1, 1, 1, 8, 8, 8
asc_gt r + 128, a, b, 1, 1, 1, 1, 8, 8, 8
asc_ge_sync r + 160, a, b, 1, 1, 1, 1, 8, 8, 8
.expect r[0:192:32] = [0b00100010, 0b01000101, 0b01000001, 0b01100011, 0b00000100, 0b00100110]

# The vendor's example for asc_eq_scalar. The mask is ignored, and the bits of the repeats follow each other.
.ub float n[128] = iota(1)
asc_set_vector_mask 0, 1
asc_eq_scalar r, n, 20, 2, 1, 1, 8, 8
asc_ne_scalar r + 32, n, 20, 2, 1, 1, 8, 8
asc_lt_scalar r + 64, n, 20, 2, 1, 1, 8, 8
asc_le_scalar r + 96, n, 20, 2, 1, 1, 8, 8
asc_gt_scalar r + 128, n, 20, 2, 1, 1, 8, 8
asc_ge_scalar_sync r + 160, n, 20, 2, 1, 1, 8, 8
.expect r[0:16] = [0, 0, 8, 0...]
.expect r[2:192:32] = [0x08, 0xf7, 0x07, 0x0f, 0xf0, 0xf8]
.expect r[163:176] = 0xff

# Into the register (the vendor's numbers give 122), where disabled lanes keep their bits and `repeat` is ignored.
.ub float p[16] = [86.72287, 9.413112, 17.033222, -64.10005, -66.2691, -65.57659, 15.898049, 94.61241, 0...]
.ub float q[16] = [2.2989323, 51.8879, -81.49718, 41.189415, 6.4081917, 92.566666, 53.205498, -94.47063, 0...]
.ub uint8_t ones[16] = 0xff
asc_set_cmp_mask ones
asc_set_vector_mask 0, 0x3ff
asc_lt_sync p, q, 9, 1, 1, 1, 8, 8, 8
asc_get_cmp_mask r + 16
.expect r[16:32] = [122, 0xfc, 0xff...]

# Every repeat of a selection uses the same bits, and what is not selected may be undefined.
.ub float unset[128]
.ub float y[128]
asc_select_sync y, n, unset, 128
.expect y[3:7] = [4, 5, 6, 7]
.expect y[74:128] = iota(75)
.expect y[64:65] = 0  #~ undefined

# An undefined lane spoils its own bit only, which a bitwise and can clear.
.ub uint16_t keep[4] = [0x0078, 0...]
asc_eq_scalar_sync r, y, 4, 1, 1, 1, 8, 8
asc_and (uint16_t*)(r + 32), (uint16_t*)r, keep, 4
.expect r[32:40] = [8, 0...]
.expect r[0:1] = 8  #~ undefined
