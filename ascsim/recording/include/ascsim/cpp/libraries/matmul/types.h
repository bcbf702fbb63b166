// The template arguments of a Matmul object: the types of its matrices, its callbacks and its policy.
#pragma once

#include "ascsim/cpp/framework/tensors.h"
#include "ascsim/cpp/libraries/matmul/config.h"

namespace AscendC {

template <TPosition Position, CubeFormat Format, class Element, bool MayTranspose = false,
          LayoutMode Layout = LayoutMode::NONE, bool IsShared = false, TPosition Source = TPosition::GM>
struct MatmulType {
    using T = Element;
    static constexpr TPosition pos = Position, srcPos = Source;
    static constexpr CubeFormat format = Format;
    static constexpr LayoutMode layout = Layout;
    static constexpr bool isTrans = MayTranspose, ibShare = IsShared;
};

// A right matrix that keeps two of every four elements along K.
template <TPosition Position, TPosition IndexPosition, CubeFormat Format, class Element, bool MayTranspose = false,
          LayoutMode Layout = LayoutMode::NONE, bool IsShared = false>
struct SparseMatmulType : MatmulType<Position, Format, Element, MayTranspose, Layout, IsShared> {
    static constexpr TPosition indexPosition = IndexPosition;
};

// An MX matrix, in which every 32 elements along K share a scale.
template <TPosition Position, TPosition ScalePosition, CubeFormat Format, class Element, bool MayTranspose = false,
          TPosition Source = TPosition::GM, CubeFormat ScaleFormat = Format, bool MayTransposeScales = MayTranspose,
          TPosition ScaleSource = Source>
struct MatmulTypeWithScale : MatmulType<Position, Format, Element, MayTranspose, LayoutMode::NONE, false, Source> {
    static constexpr TPosition scalePosition = ScalePosition, srcScalePos = ScaleSource;
    static constexpr CubeFormat scaleFormat = ScaleFormat;
    static constexpr bool isScaleTrans = MayTransposeScales;
};

template <class Type, class = void> struct HasSparseIndex : std::false_type {};
template <class Type> struct HasSparseIndex<Type, std::void_t<decltype(Type::indexPosition)>> : std::true_type {};
template <class Type, class = void> struct HasScalePosition : std::false_type {};
template <class Type> struct HasScalePosition<Type, std::void_t<decltype(Type::scalePosition)>> : std::true_type {};

// The type of the sums in L0C.
template <class T> struct GetMmDstType {
    using Type = std::conditional_t<SupportType<T, int8_t, int4b_t>(), int32_t, float>;
};

constexpr bool PhyPosIsGM(TPosition position) { return GetPhyType(position) == Hardware::GM; }
constexpr bool PhyPosIsUB(TPosition position) { return GetPhyType(position) == Hardware::UB; }
constexpr bool PhyPosIsL1(TPosition position) { return GetPhyType(position) == Hardware::L1; }
constexpr bool PhyPosIsL0C(TPosition position) { return GetPhyType(position) == Hardware::L0C; }

// What the callback for a result is told about it. The fields are those of `FixpipeParams`.
struct DataCopyOutParams {
    uint8_t quantMode = 0;
    uint16_t cBurstNum = 0, burstLen = 0, srcStride = 0;
    uint32_t dstStride = 0;
    uint16_t oriNSize = 0;
    bool enUnitFlag = false;
    uint64_t quantScalar = 0;
    int curM = 0, curN = 0;
    uint64_t cbufWorkspaceAddr = 0;
};

}  // namespace AscendC

namespace ascsim::matmul {

using StoreCallback = void (*)(const void* target, const AscendC::LocalTensor<int8_t>& sums, const void* params,
                               uint64_t tiling, uint64_t data);
using LoadCallback = void (*)(const AscendC::LocalTensor<int8_t>& in_l1, const void* source, int row, int column,
                              int rows, int columns, uint64_t tiling, uint64_t data);

enum class Policy { PLAIN, UPPER_TRIANGLE, LOWER_TRIANGLE, SPLIT_M, SPLIT_N };

// A policy of the user's replaces some of these with classes that work on the insides of the vendor's library.
// clang-format off
#define ASCSIM_POLICY_MODULES(X) \
    X(Context) X(CubeOutBuffer) X(CopyCubeOut) X(CopyCubeInA) X(CopyCubeInB) X(CubeInBufferA) X(CubeInBufferB) \
    X(Scheduler) X(BatchScheduler) X(BiasScheduler) X(CopyCubeInScaleA) X(CopyCubeInScaleB) X(CubeInBufferScaleA) \
    X(CubeInBufferScaleB)
// clang-format on

struct OwnModule;

template <Policy Chosen> struct PolicyOf {
    static constexpr Policy policy = Chosen;
    using UserDefDataType = uint64_t;
#define ASCSIM_MODULE(name) using name = OwnModule;
    ASCSIM_POLICY_MODULES(ASCSIM_MODULE)
#undef ASCSIM_MODULE
};

#define ASCSIM_MODULE(name) || !std::is_same_v<typename Chosen::name, OwnModule>
template <class Chosen> constexpr bool replaces_modules = false ASCSIM_POLICY_MODULES(ASCSIM_MODULE);
#undef ASCSIM_MODULE
#undef ASCSIM_POLICY_MODULES

}  // namespace ascsim::matmul

namespace AscendC {

template <ascsim::matmul::StoreCallback Store = nullptr, ascsim::matmul::LoadCallback LoadA = nullptr,
          ascsim::matmul::LoadCallback LoadB = nullptr>
struct MatmulCallBackFunc {
    static constexpr ascsim::matmul::StoreCallback DataCopyOutPtr = Store;
    static constexpr ascsim::matmul::LoadCallback CopyA1Ptr = LoadA, CopyB1Ptr = LoadB;
};

namespace Impl::Detail {

#define ASCSIM_POLICY(Name, chosen)                                                    \
    template <const auto& Config, class Object, class A, class B, class C, class Bias> \
    struct Name : ascsim::matmul::PolicyOf<ascsim::matmul::Policy::chosen> {};
ASCSIM_POLICY(MatmulPolicy, PLAIN)
ASCSIM_POLICY(MatmulWithScalePolicy, PLAIN)
ASCSIM_POLICY(NBuffer33MatmulPolicy, PLAIN)
ASCSIM_POLICY(TrianUpperMatmulPolicy, UPPER_TRIANGLE)
ASCSIM_POLICY(TrianLowerMatmulPolicy, LOWER_TRIANGLE)
ASCSIM_POLICY(SplitMMatmulPolicy, SPLIT_M)
ASCSIM_POLICY(SplitNMatmulPolicy, SPLIT_N)
#undef ASCSIM_POLICY

}  // namespace Impl::Detail

}  // namespace AscendC

// A source may declare a template of its own with the same last parameter as a Matmul object.
#define MATMUL_POLICY_DEFAULT_OF(Name) \
    template <const auto&, class...> class MATMUL_POLICY = AscendC::Impl::Detail::Name
#define MATMUL_POLICY_TEMPLATE_OF(Name) template <const auto&, class...> class Name

namespace matmul = AscendC;
