# The modes that only the compiler's builtins reach.
.product a2
.ub uint8_t bits[32] @ 0x2000 = [0b0101, 0, 0, 0, 0, 0, 0, 0x80, 0b0010, 0...]
.ub float a[128] = iota(0)
.ub float b[128] = iota(1000)
.ub float c[128] = -1
.ub uint32_t word[8] = [0x2000, 0...]
.ub float scalar[8] = [7.5, 0...]
.var int64_t sum
.var int64_t extreme
asc_init

# The second repeat goes on with bit 64, and a stride moves the data but not the bits.
asc_set_cmp_mask word
asc_sync_pipe PIPE_V
vsel_tensor c, a, b, 2, 1, 1, 1, 8, 8, 0
.expect c[0:4] = [0, 1001, 2, 1003]
.expect c[62:67] = [1062, 63, 1000, 65, 1002]
asc_sync_pipe PIPE_V
asc_set_cmp_mask scalar
asc_set_vector_mask 0, 0b0111
asc_sync_pipe PIPE_V
vsel_scalar c, b, bits, 2, 1, 1, 8, 8
.expect c[0:4] = [1000, 7.5, 1002, 1003]
.expect c[64:68] = [7.5, 1065, 7.5, 1003]

# Half counts in twos from 2048, so ones that come in turn are lost; a tree over the repeats would give 2050.
.ub half h[512] = 0
h[0] = 2048
h[256] = 1
h[384] = 1
asc_sync
asc_set_vector_mask -1, -1
vcadd_accumulate h, 4, 1, 8
asc_sync
sum = asc_get_acc_val()
.expect sum = 0x6800
# 0 + 1 + ... + 99 = 4950, and the earlier sum is gone.
asc_set_mask_count
asc_set_vector_mask 0, 100
vcadd_accumulate a, 1, 1, 8
asc_sync
sum = asc_get_acc_val()
.expect sum = 0x459ab000
asc_init

asc_repeat_reduce_max_only_value c, b, 2, 1, 1, 8
asc_sync
extreme = get_max_min_cnt()
.expect extreme = 127 << 32 | 0x448ce000

# Row i of the result is block 0x200 + i, from the rows of `rows` in reverse.
.ub uint16_t rows[256] @ 0x3000 = iota(0)
.ub uint16_t columns[256] @ 0x4000
.ub uint16_t targets[16] = iota(0x200)
.ub uint16_t sources[16] = iota(0x18f, -1)
vld_va_reg VA0, targets
vld_va_reg VA1, targets + 8
vld_va_reg VA2, sources
vld_va_reg VA3, sources + 8
asc_transto5hd_b16_sync VA0, VA2, 1, 0, 0
.expect columns[0:3] = [240, 224, 208]
.expect columns[254:256] = [31, 15]

.ub uint32_t offsets[64] = iota(0, 4)
asc_set_vector_mask -1, -1
vgather (uint32_t*)c, offsets, (uint32_t*)a + 3, 8, 1
.expect c[0:64] = iota(3)

asc_sync
asc_set_cmp_mask bits
vcadd_accumulate a, 1, 1, 8
sum = asc_get_acc_val()  #~ race
asc_sync
vsel_tensor c, a, b, 1, 1, 1, 1, 8, 8, 8  #~ alignment
