# The C API's page disputes this call's pipe and unit. The C++ API's does not, so only a raw line gets the notes.
.product a2
.gm uint64_t out[16]
.launch auto_sync=true
.core cube 0
.l1 uint64_t words[16] = 0
.fb uint64_t table[16]
.loc "kernel.cpp" 5
asc_copy_l12gm out, words, 1, 4, 0, 0
asc_copy_l12fb table, words, 1, 1, 0, 0
asc_sync
.loc "kernel.cpp" 6 raw
asc_copy_l12gm out, words, 1, 4, 0, 0  #~ disputed
