.product 950
.reg vector_half x = 1.0009765625, y = -1.001953125, whole = 3
.reg vector_bool all = 0xff
asc_mula whole, whole, whole, all
asc_mula y, x, x, all  #~ disputed
