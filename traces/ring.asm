# Four cores of a 950 each publish a row, meet at a flag, and then read their neighbour's row.
# Inside a core, a mutex hands each buffer from pipe to pipe.
.product 950
.gm int32_t rows[4, 8] = iota(0)
.gm int32_t board[4, 8]
.gm int32_t passed_on[4, 8]

.core vector 0..4
.ub int32_t mine[8]
.ub int32_t theirs[8]
asc_init
asc_lock PIPE_MTE2, 0
asc_copy_gm2ub mine, &rows[block_idx, 0], 32
asc_unlock PIPE_MTE2, 0
asc_lock PIPE_MTE3, 0
asc_copy_ub2gm &board[block_idx, 0], mine, 32
asc_unlock PIPE_MTE3, 0

asc_sync_inter_arrive PIPE_MTE3, 0
asc_sync_inter_wait PIPE_MTE2, 0

asc_lock PIPE_MTE2, 1
asc_copy_gm2ub theirs, &board[(block_idx + 1) % 4, 0], 32
asc_unlock PIPE_MTE2, 1
asc_lock PIPE_MTE3, 1
asc_copy_ub2gm &passed_on[block_idx, 0], theirs, 32
asc_unlock PIPE_MTE3, 1

.host
.expect passed_on[0:24] = iota(8)
.expect passed_on[24:32] = iota(0)
