.product a2
.if UNKNOWN  #~ unknown-name
.else
  .const a = 1
.end
.for i in 0..2
  .if UNKNOWN  #~ unknown-name
  .else
    .const b = 1
  .end
  .expect a = b
  .expect b = 1
.end
.core vectr 0  #~ syntax
.ub half t[16]
.core vector 0
asc_duplicate t, 1, 16
