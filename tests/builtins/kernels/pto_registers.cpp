// PTO's names for registers. The program's argument chooses a call that ascsim does not model.
#include <cstdlib>
#include <pto/pto-inst.hpp>

#include "acl/acl.h"

using namespace pto;

template <class T> __simd_callee__ void square(RegTensor<T>& lanes, MaskReg& mask) { vmul(lanes, lanes, lanes, mask); }

__global__ AICORE void squares(__gm__ float* y, int choice) {
    __ubuf__ float* buffer = (__ubuf__ float*)0;
    __VEC_SCOPE__ {
        uint32_t count = 72;
        RegTensor<float> lanes;
        RegTensor<half> halves;
        for (uint16_t i = 0; i < 2; ++i) {
            MaskReg mask = CreatePredicate<float>(count), copy;
            copy = mask;
            vci(lanes, 64 * i);
            square(lanes, copy);
            if (choice == 1) vcvt(halves, lanes, mask, ROUND_R, RS_ENABLE, PART_ODD, MODE_MERGING);
            if (choice == 2) vcvt(halves, lanes, mask, ROUND_H, RS_ENABLE, PART_ODD);
            if (choice == 3) vlds(lanes, buffer, 0, BDINTLV);
            vsts((RegTensor<uint32_t>&)lanes, (__ubuf__ uint32_t*)buffer, 64 * i, NORM_B32, mask);
        }
    }
    pipe_barrier(PIPE_ALL);
    copy_ubuf_to_gm(y, buffer, 0, 1, 9, 0, 0);
}

int main(int, char** arguments) {
    float* y;
    aclrtMalloc((void**)&y, 72 * sizeof(float), ACL_MEM_MALLOC_HUGE_FIRST);
    squares<<<1, nullptr, nullptr>>>(y, atoi(arguments[1]));
    aclrtSynchronizeDevice();
}
