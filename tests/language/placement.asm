.product a2
.ub uint8_t fixed[32] @ 32 = 9
.ub uint8_t first[1]
.ub uint8_t second[1]
.ub uint16_t alias[16] @ 32
.l0a half a[1]
.l0a half b[1]
.var uint64_t where = addr(first) + addr(second) * 1000 + addr(b) * 1000000
.expect where = 512064000
.expect alias = 0x0909
asc_duplicate (__ubuf__ uint16_t*)0x20, 5, 2
.expect fixed[0:5] = [5, 0, 5, 0, 9]
.gm int32_t whole[4] @ 0x10000 = iota(1)
.gm int32_t tail[2] @ 0x10008
.host
.set tail = [8, 9]
.expect whole = [1, 2, 8, 9]
.expect (__gm__ int32_t*)0x10004[0:1] = 2
