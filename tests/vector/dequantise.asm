# Dequantisation.
.product a2
.ub int16_t x[32] = [20, 53, 26, 12, 36, 6, 20, 93, 66, 30, 56, 99, 59, 92, 7, 37, 22, 47, 32767, -32768, 5, 7, 1000...]
.ub int8_t y[64] = 0
asc_init

# The vendor's numbers: each block of the source fills half a block.
asc_set_deq_scale 1.0f, 0, true
asc_deq_int162b8_h_sync y, x, 20
.expect y[0:20] = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 20, 53, 26, 12]
.expect y[48:54] = [22, 47, 127, -128, 0, 0]

# The scale keeps 10 bits of fraction, so this one is 0.5; ties go to even; 9 bits saturate before the offset.
asc_set_deq_scale 0.5004f, -200, false
asc_deq_int162b8_l_sync (uint8_t*)y, x + 16, 7
.expect y[0:7] = [0, 0, 55, 0, 0, 0, 55]
asc_set_deq_scale 0.5004f, 3, true
asc_set_vector_mask 0, 0b110000
asc_deq_int162b8_l y, x + 16, 1, 1, 1, 8, 8
.expect y[3:7] = [0, 5, 7, 55]

# One word for each lane of a block.
.ub uint64_t words[16]
.ub int16_t tens[32] = 10
float scales[16] = {1, 2, 3, -1};
int16_t offsets[16] = {0, 1, -40, 0, 7};
bool signs[16] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
asc_set_deq_scale(words, scales, offsets, signs);
asc_sync
.expect words[1:2] = 1 << 46 | 1 << 37 | 0x40000000
asc_vdeq_int162b8_l y, tens, 32
asc_vdeq_int162b8_h_sync y, tens, 32
.expect y[0:6] = [10, 21, -10, -10, 7, 0]
.expect y[48:54] = [10, 21, -10, -10, 7, 0]
asc_set_deq_scale(words, scales, offsets, signs);
asc_vdeq_int162b8_l y, tens, 32  #~ race

.ub int32_t wide[4] = [3, 4098, 131008, 2147483647]
.ub half z[4]
asc_set_deq_scale 0.5
asc_deq_int322half z, wide, 4
.expect z = [1.5, 2048, 65504, inf]
