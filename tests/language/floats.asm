.product a2
# Just above the tie between 1 and the next half: through a double it would round down.
.var half h = 1.00048828125000000000001
.expect h = bits(0x3c01)
h = 1.00048828125
.expect h = bits(0x3c00)
h = -0.0
.expect h = bits(0x8000)
h = 1e6
.expect h = inf
h = bits(0x7e01)
.ub half y[16]
asc_duplicate y, h, 16
.expect (uint16_t*)y = 0x7e01
.var float f = 1.0 / 3
.expect f = bits(0x3eaaaaab)
f = (half)0.1 * 2.0f
.expect f = 0.199951171875
f = -inf
.expect f = bits(0xff800000)
.var bfloat16_t b = .5e1f
.expect b = bits(0x40a0)
