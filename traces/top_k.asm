# The 8 greatest of 512 scores, and where they are.
# Sorting gives records of (score, index); two rounds of merging make one list of them; a pattern splits its head.
.product a2
.const N = 512
.const K = 8

.gm float scores[N] = iota(-100, 0.5)
.gm uint32_t positions[N] = iota(0)
.gm float best[K]
.gm uint32_t where[K]
.set scores[7:8] = 900
.set scores[300:301] = 155              # as much as scores[510]: of equals, the earlier one wins

.core vector 0
.ub float score[N]
.ub uint32_t index[N]
.ub float a[2 * N]                      # a record is two floats long
.ub float b[2 * N]
.ub float top[K]
.ub uint32_t top_index[K]
asc_init
asc_copy_gm2ub  score, scores, N * sizeof(float)
asc_copy_gm2ub  index, positions, N * sizeof(uint32_t)
asc_sync_notify PIPE_MTE2, PIPE_V, EVENT_ID0
asc_sync_wait   PIPE_MTE2, PIPE_V, EVENT_ID0

# 16 lists of 32, then 4 lists of 128.
asc_bitsort a, score, index, N / 32
asc_sync_pipe PIPE_V
asc_mrgsort4 b, [a, a + 64, a + 128, a + 192], 4, 32, 32, 32, 32, false, 0b1111
asc_sync_pipe PIPE_V
# Only the first K of each can be among the best.
asc_mrgsort4 a, [b, b + 256, b + 512, b + 768], 1, K, K, K, K, false, 0b1111
asc_sync_pipe PIPE_V

# Of the first 2 * K words, pattern 1 keeps the even ones and pattern 2 the odd ones.
asc_set_mask_count
asc_set_vector_mask 0, 2 * K
asc_reduce (uint32_t*)top, (uint32_t*)a, (uint32_t*)a, 1, 1, 1, 8, 0
asc_reduce top_index, (uint32_t*)a, (uint32_t*)a, 1, 1, 2, 8, 0
asc_set_mask_norm

asc_sync_notify PIPE_V, PIPE_MTE3, EVENT_ID0
asc_sync_wait   PIPE_V, PIPE_MTE3, EVENT_ID0
asc_copy_ub2gm best, top, K * sizeof(float)
asc_copy_ub2gm where, top_index, K * sizeof(uint32_t)

.host
.expect best = [900, 155.5, 155, 155, 154.5, 154, 153.5, 153]
.expect where = [7, 511, 300, 510, 509, 508, 507, 506]
