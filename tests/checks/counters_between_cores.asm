# A counter orders a wait behind the arrivals that it asks for, and behind no later one.
.gm int32_t counter[16] = 0
.gm int32_t first[8]
.gm int32_t second[8]
.ub int32_t ones[8] = 1
.ub int32_t seen[24]

.core vector 0
asc_copy_ub2gm first, ones, 32
counter_arrive counter
asc_copy_ub2gm second, ones, 32
counter_arrive counter

.core vector 1
counter_wait counter, 1
asc_copy_gm2ub seen, first, 32
asc_copy_gm2ub seen + 8, second, 32  #~ race
counter_wait_turn counter, 2, 3
asc_copy_gm2ub seen + 16, second, 32
