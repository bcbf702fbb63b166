#include "kernel_operator.h"

template <class T>
class Doubler {
public:
    __aicore__ Doubler(GM_ADDR source, GM_ADDR target) : x{(__gm__ T*)source}, y{reinterpret_cast<__gm__ T*>(target)} {}

    __aicore__ void run(int64_t start)
    {
        asc_copy_gm2ub_sync(tile, x + start, sizeof tile);
        asc_add_sync(tile, tile, tile, 32);
        asc_copy_ub2gm_sync(y + start, tile, sizeof tile);
    }

private:
    __gm__ T *x, *y;
    __ubuf__ T tile[32];
};

extern "C" __global__ __aicore__ void doubled(GM_ADDR source, GM_ADDR target, uint32_t)
{
    asc_init();
    Doubler<float>(source, target).run(32 * AscendC::GetBlockIdx());
}
