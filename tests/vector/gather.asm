# Gathering by offsets and by patterns. The first of each kind has the vendor's numbers.
.product a2
.ub half x[128] = iota(1)
.ub uint32_t backwards[128] = iota(254, -2)
.ub half y[256] = 0
asc_init
asc_gather_sync y, x, backwards, 128
.expect y[0:128] = iota(128, -1)

# The offsets of disabled lanes are not read.
.ub uint32_t few[256]
asc_duplicate_sync few, 6, 130
asc_set_vector_mask 0, 0b10
asc_gather y, x, few, 9, 2
.expect y[0:3] = [128, 4, 126]
.expect y[144:147] = [0, 4, 0]
asc_sync

.ub uint16_t n[256] = iota(1)
.ub uint32_t blocks[8] = iota(224, -32)
.ub uint16_t z[256] = 0
asc_gather_datablock_sync z, n, blocks, 8, 0, 1
.expect z[0:16] = iota(113)
.expect z[0:128:16] = iota(113, -16)

.var int64_t kept
asc_reduce z, n, n, 2, 1, 2, 8, 0
asc_sync
kept = asc_get_rsvd_count
.expect z[0:128] = iota(2, 2)
.expect kept = 128
.for pattern in 3..7
  asc_reduce z, n, n, 1, 1, pattern, 8, 0
  asc_sync
  .expect z[0:32] = iota(pattern - 2, 4)
.end

# In counter mode each repeat takes 70 elements: the first and the last of every four.
.ub uint32_t w[192] = iota(0)
.ub uint32_t bits[3] = 0x99999999
.ub uint32_t v[72] = 0
asc_set_mask_count
asc_set_vector_mask 0, 70
asc_reduce v, w, bits, 2, 1, 0, 8, 0
asc_sync
kept = asc_get_rsvd_count
.expect kept = 70
.expect v[32:38] = [64, 67, 68, 64, 67, 68]

# The count form takes its bits from src1, and may work in place.
asc_reduce_sync w, w, bits, 9
.expect w[0:7] = [0, 3, 4, 7, 8, 5, 6]

.ub uint16_t two_masks[32] = [0b101, 0, 0, 0, 0, 0, 0, 0x8000, 0, 0, 0, 0, 0, 0, 0, 0, 0b10, 0...]
asc_squeeze z, n, two_masks, 2, 1, 1, 0, 8, 8, 1
.expect z[0:4] = [1, 3, 128, 130]
kept = asc_get_rsvd_count  #~ race
