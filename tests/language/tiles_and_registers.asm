.product 950
.ub float raw[32] @ 0 = -1
.tile Vec float t[2, 8] @ 0 valid=[2, 3] = iota(1)
.expect raw[0:11] = [1, 2, 3, -1, -1, -1, -1, -1, 4, 5, 6]
t.valid = [1, 4]
.expect t = [1, 2, 3, -1]
.for i in 0..2
  TASSIGN t, 32 * i
  .expect t[0:1] = 1 + 3 * i
.end
.reg vector_int16_t a = iota(0), b
b = a
.expect (vector_int32_t)b[0:1] = 0x10000
.reg vector_bool low
low = asc_create_mask_b16 PAT_VL3
.expect low = [0b010101, 0...]
