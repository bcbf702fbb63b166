# Moving data up by one repeat in place: the second repeat reads what the first has just overwritten.
.product a2
.ub int32_t t[192] = iota(0)
asc_init
asc_shiftleft t + 64, t, 0, 2, 1, 1, 8, 8  #~ overlap
