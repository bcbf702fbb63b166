# A message orders its wait behind the sender's pipe, and each vector core has channels of its own.
.gm half first[16]
.gm half second[16]
.ub half ones[16] = 1
.l1 half seen[32]
.launch serve blocks=1

.core vector 0
asc_copy_ub2gm first, ones, 32
message_send PIPE_MTE3, 0

.core vector 1
asc_copy_ub2gm second, ones, 32
message_send PIPE_S, 0

.core cube 0
message_poll 0
message_wait PIPE_MTE2, 0
asc_copy_gm2l1 seen, first, 32
message_wait PIPE_MTE2, 0, sub_block=1
asc_copy_gm2l1 seen + 16, second, 32  #~ race
