.product a2
.core cube 0
.ub int32_t u[8] = 1
.var int32_t n
n = u[0] + 1  #~ constraint
