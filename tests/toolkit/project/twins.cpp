// It is compiled once for each kind of core, and each core writes its kind's number.
struct Worker {
#ifdef __DAV_CUBE__
    __aicore__ int value() { return 10; }
#else
    __aicore__ int value() { return 20; }
#endif
};

__global__ __mix__(1, 1) void twins(__gm__ int* out) {
    __gm__ int* own = out + (ASC_IS_AIC ? 0 : 32);
    *own = Worker().value();
    asc_dcci_single(own);
}

extern "C" void run_twins(int* out) { twins<<<1, nullptr, nullptr>>>(out); }
