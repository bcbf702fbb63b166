// What header libraries take for granted from the vendor's compiler. It is built with `-DN=3 -DT=float`.
#include <cstdint>

#ifndef UINT32_MAX
#define UINT32_MAX 0
#endif
#define count 4
#define Position 5

#include <acl/acl.h>
#include <kernel_operator.h>
#include <opdev/fp16_t.h>

#ifdef __CCE__
#define EVERYWHERE __forceinline__[host, aicore]
#endif

namespace numbers {
template <class A, class B> constexpr auto min(const A& a, const B& b) { return a < b ? a : b; }
}  // namespace numbers

__host_aicore__ inline constexpr int one() { return 1; }
template <class Value> ASCENDC_HOST_AICORE inline constexpr Value twice(Value value) { return 2 * value; }
ASCENDC_AICORE constexpr int three() { return 3; }
ASCENDC_HOST constexpr int five() { return 5; }
static_assert(twice(one()) + three() == five());

struct Base {};

template <int Rank> class Point : Base {
public:
    EVERYWHERE constexpr explicit Point(int value) {
        for (int& each : along) each = value;
        first = last = value;
    }
    constexpr Point(int value, int last) : Base{}, last(last) { along[0] = first = value; }
    constexpr Point() : Point(7) {}

    static constexpr int rank = Rank;
    int along[Rank], first;
    int last, kept = 9;
};
static_assert(Point<2>(3).along[1] == 3 && Point<2>(1, 2).last == 2 && Point<2>().first == 7 && Point<1>(0).kept == 9);

template <class Element> struct Library {
    template <class Layout> struct Width;
    template <class Layout> struct Width {
        static constexpr int value = sizeof(Layout);
    };
    template <> struct Width<void> {
        static constexpr int value = 0;
    };

    template <class Value, int Scale = 2> static constexpr int describe(Value value) { return Scale * value; }
    template <> constexpr int describe<float>(float) { return -1; }
    template <> constexpr int describe<int, (4 > 3) + 2>(int Scale) { return -Scale; }

    template <int32_t CORE = g_coreType> __aicore__ void operator()(__gm__ Element* out);
    template <> __aicore__ void operator()<AscendC::AIC>(__gm__ Element* out) {
        AscendC::TPipe pipe;
        AscendC::TBuf<AscendC::TPosition::C2PIPE2GM> all_of_fb;
        pipe.InitBuffer(all_of_fb, 7 * 1024);
        AscendC::TBuf<AscendC::TPosition::A1> l1;
        pipe.InitBuffer(l1, 32);
        printf("cube %d\n", int(all_of_fb.Get<uint8_t>().GetSize()));
    }
    template <> __aicore__ void operator()<AscendC::AIV>(__gm__ Element* out) {
        using namespace numbers;
        icache_preload(8);
        AscendC::TPipe pipe;
        AscendC::TBuf<AscendC::TPosition::VECCALC> ub;
        pipe.InitBuffer(ub, 32);
        volatile int64_t none = 0;
        int zeros[2] = {};
        assert(7 % int(none) == 7 && (int64_t(-5) / none) == 0 && -6 % zeros[none] == -6);
        AscendC::SetFlag<AscendC::HardEvent::V_S>(0x4e43);
        AscendC::WaitFlag<AscendC::HardEvent::V_S>(0);
        if (!AscendC::GetSubBlockIdx()) printf("vector %d\n", min(N, count) + Position + AscendC::DT_FLOAT16);
    }
};

template <class Operator> __global__ __aicore__ void adapter(__gm__ T* out, uint64_t flags) {
    AscendC::SetSyncBaseAddr(flags);
    Operator{}(out);
}

int main() {
    using Floats = Library<T>;
    static_assert(Floats::Width<void>::value == 0 && Floats::Width<short>::value == 2);
    printf("%d %d %d %d\n", Floats::describe(5), Floats::describe(5.f), Floats::describe<int, 3>(5),
           Floats::describe<float, 4>(5));

    for (op::fp16_t each :
         {op::fp16_t(2049.f), op::fp16_t(-1e9), op::fp16_t(uint16_t(1)), op::fp16_t(3) / op::fp16_t(7)}) {
        printf("%.9g ", float(each));
    }
    printf("%.9g\n", float(op::bfloat16(1.f) + op::bfloat16(0.01)));

    void* flags;
    if (aclrtGetHardwareSyncAddr(&flags)) return 1;
    adapter<Floats><<<1, nullptr, nullptr>>>(nullptr, uint64_t(flags));
    return aclrtSynchronizeDevice();
}
