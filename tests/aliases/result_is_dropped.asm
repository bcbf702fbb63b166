.product 950
.reg vector_float a = 1
.reg vector_half h
.reg vector_bool all = 0xff
asc_add a, a, all  #~ no-overload
h = asc_add(a, a, all)  #~ no-overload
asc_float2half_rn h, a, all, ASC_DISPERSE_FIRST_QUARTER  #~ no-overload
asc_get_pipe_v_idle_slot_count  #~ not-simulated
