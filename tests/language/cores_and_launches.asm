.product a2
.gm int32_t seen[3, 8] = -1
.set seen[0:8] = 0
.const code = block_idx * 100 + sub_block_idx * 10 + block_num
.ub int32_t common[8] = 5
.var int32_t calls = 0

.launch mixed blocks=2
.core vector 0..4
calls = calls + 1
.core cube 1
seen[7] = code + calls  #~ stale-cache
.core vector 0..4
.const slot = 2 * block_idx + sub_block_idx
seen[slot] = code + 1000 * calls  #~ stale-cache
.expect common = 5

.launch
.core vector 1..4
seen[8 + block_idx] = code  #~ stale-cache
.expect common = 5  #~ undefined

.host
.expect seen[0:12] = [1002, 1012, 1102, 1112, 0, 0, 0, 102, -1, 103, 203, 303]
.set seen[16:24] = iota(1)

.launch
.var int32_t last
last = seen[23]
.expect last = 8
.assume last == 7  #~ diverged
.expect last = 0
