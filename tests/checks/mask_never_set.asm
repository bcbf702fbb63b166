# Without asc_init, a repeat form runs under whatever mask the previous kernel left on the core.
.product a2
.ub half t[128]
asc_duplicate t, 1, 1, 1, 8  #~ undefined
