.product a2
.gm float x[3] = [100, -0.0, inf]
.expect x = [100, 0, inf]  #~ mismatch
.expect x = [100, 0, inf] atol=0
.expect x = [101, 0, inf] rtol=0.01
.expect x = [102, 0, inf] rtol=0.01  #~ mismatch
.expect x = [102, 0, inf] rtol=0.01 atol=1
.expect x = [100, 0, 3e38] rtol=10  #~ mismatch
.expect x = [100, nan, inf] atol=1e9  #~ mismatch
.expect x[0] = bits(0x42c80002) ulp=2
.expect x[0] = bits(0x42c80003) ulp=2  #~ mismatch
.gm int64_t big[1] = 0x4000000000000001
.expect big = 0x4000000000000000 atol=0.5  #~ mismatch
