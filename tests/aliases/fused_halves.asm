# (1 + 2^-10)^2 - (1 + 2^-9) is 2^-20 if it is fused, and 0 if the product is rounded. Tiles and registers agree.
# The note comes once, at the first call whose result depends on it.
.product 950
.tile Vec half a[1, 16] = 1.0009765625
.tile Vec half sum[1, 16] = -1.001953125
.tile Vec half c[1, 16] = -1.001953125
.tile Vec half product[1, 16] = 1.0009765625
.tile Vec half axpy[1, 16] = -1.001953125
TMULADDDST sum, a, a  #~ disputed
TFUSEDMULADD product, a, c
TAXPY axpy, a, 1.0009765625
.expect sum = 0
.expect product = 0
.expect axpy = 0.00000095367431640625
.reg vector_half x = 1.0009765625, y = -1.001953125, mula = -1.001953125, madd = 1.0009765625, scaled = -1.001953125, fma
.reg vector_bool all = 0xff
asc_mula mula, x, x, all
asc_madd madd, x, y, all
fma = asc_fma(x, x, y, all)
asc_axpy scaled, x, 1.0009765625, all
.expect mula = 0
.expect madd = 0
.expect fma = 0
.expect scaled = 0.00000095367431640625
