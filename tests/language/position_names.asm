.product a2
.gm int32_t out[4, 2]
.const mine = block_idx + 10

.core vector 0..2
.const mine = 3
out[0, block_idx] = mine  #~ stale-cache
.const block_idx = asc_get_block_idx() * 100
out[1, asc_get_block_idx()] = block_idx + asc_get_block_idx()

.launch blocks=2
.const mine = 5
.gm int32_t sized[block_num]
.gm int32_t sub_block_idx[2] = [7, 8]
.core vector 0..block_num
out[2, block_idx] = mine  #~ stale-cache
sized[block_idx] = sub_block_idx[block_idx]  #~ stale-cache

.host
.expect out[0:6] = [3, 3, 0, 101, 5, 5]
.expect sized = [7, 8]
