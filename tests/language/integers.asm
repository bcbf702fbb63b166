.product a2
.var int64_t n
n = 0x80 + 0b11 + 128u + 010 + 1'000
.expect n = 1267
n = -7 / 2 * 100 + -7 % 2
.expect n = -301
n = 7 / -2 * 100 + 7 % -2
.expect n = -299
n = 1 + 2 << 3 & 0x38 | 1 ^ 3
.expect n = 26
n = (1 << 100) >> 98
.expect n = 4
n = !5 + !0 + (3 < 4) + (3 <= 2) + (2 == 2) + (2 != 2) + (5 >= 5) + (5 > 5) + (2 && 3) + (0 || 0)
.expect n = 5
n = 0 && 1 / 0 ? 1 / 0 : 1 ? 20 : 30
.expect n = 20
n = sizeof(half) + sizeof(uint64_t) + min(3, -4) + max(3, -4) + true + false + EVENT_ID5 + event_t::EVENT_ID1
.expect n = 16
n = (int8_t)200 + (uint8_t)-1 + (int32_t)-2.75 + static_cast<uint16_t>(65537) + int16_t(3)
.expect n = 201
n = ~0u >> 28
.expect n = 15
n = ~5
n += 2; n *= -3; n++;
.expect n = 13
.ub half first[8]
.ub half second[8]
n = addr(second + 3) + sizeof(first) * 1000
.expect n = 16038
.var uint64_t all = -1, word = quant(0.25, offset=-1, signed=true)
.expect all = 0xffffffffffffffff
.expect word = 0x7fe03e800000
