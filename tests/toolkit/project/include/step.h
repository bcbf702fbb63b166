// A system header for CMake, but it has device code.
__aicore__ inline int step() { return 3; }
