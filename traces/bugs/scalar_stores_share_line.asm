# Four cores store different words of one 64-byte line and flush it. Each writes the whole line back, so stores are lost.
# `stale-cache` (vendor: GlobalTensor::SetValue, and example 3 of DataCacheCleanAndInvalid); none 64 bytes apart.
.product a3
.gm int32_t out[16] = -1
.core vector 0..4
out[block_idx] = 7  #~ stale-cache
asc_dcci_entire_out
asc_sync_data_barrier DSB_DDR
