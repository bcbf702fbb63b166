// GlobalTensor, with its shapes and strides.
#pragma once

#include "ascsim/pto/operands.h"
#include "ascsim/pto/types.h"

namespace ascsim {

// A constructor gives either all the numbers, or only those that the type leaves open. Without any, those are 1.
void fill_in(int64_t* numbers, int count, const int64_t* fixed, std::initializer_list<int64_t> given);

template <class... Given> using IfNumbers = std::enable_if_t<(std::is_convertible_v<Given, int64_t> && ...), int>;

struct Five {
    int64_t numbers[5];
};

constexpr int64_t times(int64_t a, int64_t b) { return a == pto::DYNAMIC || b == pto::DYNAMIC ? pto::DYNAMIC : a * b; }
constexpr int64_t over(int64_t a, int64_t b) { return a == pto::DYNAMIC ? a : a / b; }

// A matrix in five dimensions. MX scales lie in pairs, along the rows of A and the columns of B.
constexpr Five matrix_shape(pto::Layout layout, int64_t rows, int64_t cols, int64_t block) {
    switch (layout) {
        case pto::Layout::NZ:
            return {1, over(cols, block), over(rows, 16), 16, block};
        case pto::Layout::MX_A_ZZ:
            return {1, over(rows, 16), over(cols, 2), 16, 2};
        case pto::Layout::MX_B_NN:
            return {1, over(cols, 16), over(rows, 2), 16, 2};
        case pto::Layout::MX_A_ND:
            return {1, 1, rows, over(cols, 2), 2};
        case pto::Layout::MX_A_DN:
            return {1, 1, over(cols, 2), rows, 2};
        case pto::Layout::MX_B_ND:
            return {1, 1, over(rows, 2), cols, 2};
        case pto::Layout::MX_B_DN:
            return {1, 1, cols, over(rows, 2), 2};
        default:
            return {1, 1, 1, rows, cols};
    }
}

constexpr Five matrix_strides(pto::Layout layout, int64_t rows, int64_t cols, int64_t block) {
    int64_t all = times(rows, cols);
    switch (layout) {
        case pto::Layout::NZ:
            return {all, times(rows, block), 16 * block, block, 1};
        case pto::Layout::MX_A_ZZ:
            return {all, times(cols, 16), 32, 2, 1};
        case pto::Layout::MX_B_NN:
            return {all, times(rows, 16), 32, 2, 1};
        case pto::Layout::MX_A_ND:
            return {all, all, cols, 2, 1};
        case pto::Layout::MX_A_DN:
            return {all, all, times(rows, 2), 2, 1};
        case pto::Layout::MX_B_ND:
            return {all, all, times(cols, 2), 2, 1};
        case pto::Layout::MX_B_DN:
            return {all, all, rows, 2, 1};
        case pto::Layout::DN:
            return {all, all, all, 1, rows};
        default:
            return {all, all, all, cols, 1};
    }
}

template <template <int64_t...> class Base, auto Numbers, class T, int64_t Rows, int64_t Cols, pto::Layout Layout>
struct Matrix {
    static_assert(Layout <= pto::Layout::MX_B_NN && Layout != pto::Layout::SCALE, "this layout holds no matrix");
    static constexpr Five fixed = Numbers(Layout, Rows, Cols, 32 / sizeof(T));
    using Parent = Base<fixed.numbers[0], fixed.numbers[1], fixed.numbers[2], fixed.numbers[3], fixed.numbers[4]>;

    struct Type : Parent {
        static constexpr int C0Size = Layout == pto::Layout::NZ ? 32 / sizeof(T) : 2;
        using Parent::Parent;
        Type() = default;
        template <class R, class C> Type(R rows, C cols) : Type(Numbers(Layout, rows, cols, 32 / sizeof(T))) {}
        Type(const Five& f) : Parent(f.numbers[0], f.numbers[1], f.numbers[2], f.numbers[3], f.numbers[4]) {}
    };
};

}  // namespace ascsim

namespace pto {

#define ASCSIM_FIVE(Name, fixed, numbers)                                                             \
    template <int64_t N1 = DYNAMIC, int64_t N2 = DYNAMIC, int64_t N3 = DYNAMIC, int64_t N4 = DYNAMIC, \
              int64_t N5 = DYNAMIC>                                                                   \
    struct Name {                                                                                     \
        static constexpr int64_t fixed[5] = {N1, N2, N3, N4, N5};                                     \
        int64_t numbers[5];                                                                           \
        template <class... Given, ::ascsim::IfNumbers<Given...> = 0> Name(Given... given) {           \
            ::ascsim::fill_in(numbers, 5, fixed, {int64_t(given)...});                                \
        }                                                                                             \
    };                                                                                                \
    template <int64_t... Numbers> struct Name##Of : Name<Numbers...> {                                \
        using Name<Numbers...>::Name;                                                                 \
    };
ASCSIM_FIVE(Shape, staticShape, shape)
ASCSIM_FIVE(Stride, staticStride, stride)
#undef ASCSIM_FIVE

template <class T, int64_t Rows = DYNAMIC, int64_t Cols = DYNAMIC, Layout L = Layout::ND>
using TileShape2D = typename ::ascsim::Matrix<ShapeOf, ::ascsim::matrix_shape, T, Rows, Cols, L>::Type;
template <class T, int64_t Rows = DYNAMIC, int64_t Cols = DYNAMIC, Layout L = Layout::ND>
using BaseShape2D = typename ::ascsim::Matrix<StrideOf, ::ascsim::matrix_strides, T, Rows, Cols, L>::Type;

template <class T> using remove_gm_t = std::remove_cv_t<T>;

template <class Element, class ShapeType, class StrideType, Layout L = Layout::ND>
struct GlobalTensor : ::ascsim::ViewState {
    using Shape = ShapeType;
    using Stride = StrideType;
    using DType = std::remove_cv_t<Element>;
    using RawDType = DType;
    static constexpr Layout layout = L;
    static constexpr auto& staticShape = Shape::staticShape;
    static constexpr auto& staticStride = Stride::staticStride;

    GlobalTensor(DType* data = nullptr, const Shape& shape = {}, const Stride& stride = {})
        : ViewState(::ascsim::type_name<DType>(), int(L), data, shape.shape, stride.stride) {}

    DType* data() const { return static_cast<DType*>(pointer); }
    int64_t GetShape(int dim) const { return unsigned(dim) < 5 ? extents[dim] : -1; }
    int64_t GetStride(int dim) const { return unsigned(dim) < 5 ? steps[dim] : -1; }
    template <int Dim> static constexpr int64_t GetShape() { return staticShape[Dim]; }
    template <int Dim> static constexpr int64_t GetStride() { return staticStride[Dim]; }

    template <int... Dims, class... Given> void SetShape(Given... given) {
        static_assert(((staticShape[Dims] == DYNAMIC) && ...), "only a DYNAMIC dimension can be set");
        moved = {}, ((extents[Dims] = given), ...);
    }
    template <int... Dims, class... Given> void SetStride(Given... given) {
        static_assert(((staticStride[Dims] == DYNAMIC) && ...), "only a DYNAMIC stride can be set");
        moved = {}, ((steps[Dims] = given), ...);
    }
};

template <class T> using is_global = std::is_base_of<::ascsim::ViewState, T>;
template <class T> inline constexpr bool is_global_data_v = is_global<T>::value;

inline void TASSIGN(::ascsim::ViewState& view, const volatile void* pointer) { ::ascsim::assign(view, pointer); }

}  // namespace pto
