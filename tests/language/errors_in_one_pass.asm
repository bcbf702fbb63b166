# Every error is found in one pass, and none follows on from another.
.product a2
.const N = 64
.ub half x[N]
.ub haf broken[N]  #~ unknown-name
asc_duplicate broken, 1, N
.ub half sized[M]  #~ unknown-name
asc_duplicate sized + 1, 1, N
.ubb half mistyped[4]  #~ syntax
.expect mistyped = 1
asc_dupilcate x, 1, N  #~ unknown-instruction
asc_duplicate(x, 1, N  #~ syntax
asc_duplicate x, 1  #~ no-overload
asc_duplicate x, 1, cuont=N  #~ no-overload
asc_duplicate x, src=1, N  #~ syntax
asc_duplicate x 1, N  #~ syntax
asc_duplicate x + row, 1, N  #~ unknown-name
asc_duplicate x, 1, add  #~ unknown-name
asc_duplicate x, 1, -1  #~ range
asc_duplicate x, 1, 1.5  #~ range
asc_duplicate x, 1, N / 0  #~ range
asc_duplicate x, 1, 09  #~ syntax
asc_duplicate x, 1, N $  #~ syntax
asc_duplicate x + 1, 1, 1 << 32  #~ alignment #~ range
asc_duplicate x, 1, N // 2  #~ syntax
asc_duplicate x, 1, N // N  #~ syntax
#define TILE 4  #~ syntax
#include "kernel.h"  #~ syntax
for (int i = 0; i < 4; i++) {  #~ syntax
.const N = 2  #~ syntax
.const HUGE = 1 << 100000  #~ limit
.var uint8_t small = 256  #~ range
.var uint32_t size = 4
.ub half by_variable[size]  #~ syntax
.ub half too_large[200 * 1024]  #~ out-of-bounds
.ub half on_top[16] @ 32  #~ overlap
.ub half empty[0]  #~ range
.ub int8_t short_list[3] = [1, 2]  #~ range
.ub int8_t large_value[3] = 128  #~ range
.ub int8_t short_hex[3] = hex("00")  #~ range
.gm half absent[3] = file("no such file.bin")  #~ file
.var asc_l13d_fmatrix_config config = {l1_hight=1}  #~ unknown-name
.var asc_l13d_fmatrix_config wide = {padding_top_size=256}  #~ range
.reg half v  #~ syntax
N = 3  #~ syntax
undeclared = 3  #~ unknown-name
.expect x[0:65] = 0  #~ out-of-bounds
.expect x = 0 rtl=1  #~ unknown-name
.for i in 0..4
  asc_duplicate x + 16 * i + i / 3, 1, 1  #~ alignment
  .core vector 0  #~ syntax
.end
.for i in 0..size  #~ syntax
  asc_duplicate x + i, 1, 1
  asc_duplicate x + 1, 1, 1  #~ alignment
.end
.for i in 0..1000000000000  #~ limit
.end
.vf  #~ unsupported-product
.end
.else  #~ syntax
.end  #~ syntax
.host
asc_init  #~ syntax
.expect x = 0  #~ constraint
.if 1  #~ syntax
