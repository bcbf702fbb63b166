// The Tensor API's layouts and tensors: a matrix or a batch of them, in rows, columns or fractals.
#pragma once

#include "ascsim/cpp/framework/framework.h"

namespace ascsim::te {

// The rows or the columns of a matrix: `outer` groups of `inner` elements. Strides count elements.
struct Axis {
    int64_t inner = 1, outer = 0, inner_stride = 0, outer_stride = 0;

    int64_t length() const { return inner * outer; }
    int64_t offset(int64_t at) const { return at % inner * inner_stride + at / inner * outer_stride; }

    // A slice ends where the axis does, and has whole groups.
    Axis slice(int64_t first, int64_t count) const {
        int64_t kept = AscendC::Std::min(count, length() - first);
        return {inner, (kept + inner - 1) / inner, inner_stride, outer_stride};
    }
};

// A layout by columns is that of the transposed matrix by rows. So a `line` is a row or a column, and lies `along`
// the other axis.
struct Frame {
    Axis lines, along, batch = {1, 1, 0, 0};
    bool lines_are_columns = false;

    const Axis& rows() const { return lines_are_columns ? along : lines; }
    const Axis& columns() const { return lines_are_columns ? lines : along; }
    int64_t matrix_capacity() const {
        return AscendC::Std::max(lines.outer * lines.outer_stride, along.outer * along.outer_stride);
    }
};

template <bool IsFractal, bool ByColumns> struct Pattern {
    static constexpr bool is_fractal = IsFractal, by_columns = ByColumns, holds_scales = false, is_paired = false;
    using DefaultTrait = uint16_t;  // so a fractal is 16 elements wide whatever their type
};

// MX scales have a line for each row of the left matrix, or each column of the right one. They move in pairs along K.
// A paired layout has the first pair of every line, then the second.
template <bool IsFractal, bool ByColumns, bool IsPaired = false> struct ScalePattern : Pattern<IsFractal, ByColumns> {
    static constexpr bool holds_scales = true, is_paired = IsPaired;
    using DefaultTrait = std::conditional_t<IsFractal && !ByColumns, uint16_t, AscendC::Std::Int<2>>;
};

template <class PatternType, bool IsBatch> struct FrameLayout : Frame {
    using Pattern = PatternType;
    static constexpr bool is_batch = IsBatch;

    // A place is `(row, column)`, or in a batch `(matrix, (row, column))`.
    template <class Place> int64_t operator()(const Place& place) const {
        auto [matrix, row, column] = flat(place, 0);
        return batch.offset(matrix) + rows().offset(row) + columns().offset(column);
    }
    int64_t Size() const { return batch.length() * lines.length() * along.length(); }
    int64_t Capacity() const { return IsBatch ? batch.outer * batch.outer_stride : matrix_capacity(); }

    template <class Place, class Shape> FrameLayout slice(const Place& place, const Shape& shape) const {
        auto [matrix, row, column] = flat(place, 0);
        auto [matrices, height, width] = flat(shape, 1);
        Axis down = rows().slice(row, height), across = columns().slice(column, width);
        if (lines_are_columns) std::swap(down, across);
        return {{down, across, batch.slice(matrix, matrices), lines_are_columns}};
    }

private:
    struct Three {
        int64_t matrix, row, column;
    };
    template <class First, class Second> static Three flat(const std::tuple<First, Second>& given, int64_t matrix) {
        static_assert(!AscendC::Std::is_tuple_v<First> && AscendC::Std::is_tuple_v<Second> == IsBatch,
                      "ascsim takes (row, column), or in a batch (matrix, (row, column))");
        if constexpr (IsBatch) {
            auto [row, column] = std::get<1>(given);
            return {int64_t(std::get<0>(given)), int64_t(row), int64_t(column)};
        } else {
            return {matrix, int64_t(std::get<0>(given)), int64_t(std::get<1>(given))};
        }
    }
};

// The width of a fractal, from an element type, a number or a trait.
template <class T, class = void> constexpr int64_t fractal_width = 256 / bits_of<T>;
template <size_t Width> constexpr int64_t fractal_width<AscendC::Std::Int<Width>> = Width;
template <class Trait>
constexpr int64_t fractal_width<Trait, std::void_t<decltype(Trait::C0_ELEMENT)>> = Trait::C0_ELEMENT;

template <class T> struct Pointer {
    T* address;

    T* Get() const { return address; }
    T& operator*() const { return *address; }
    T& operator[](int64_t at) const { return *(*this + at); }
    Pointer operator+(int64_t count) const { return {address + (bits_of<T> == 4 ? count / 2 : count)}; }
};

template <class T, class LayoutType> struct Tensor {
    using elementType = T;
    using layoutType = LayoutType;

    Pointer<T> data;
    LayoutType frame;

    Pointer<T> Data() const { return data; }
    const LayoutType& Layout() const { return frame; }
    int64_t Size() const { return frame.Size(); }
    int64_t Capacity() const { return frame.Capacity(); }
    template <class Mode> void SetL2CacheHint(Mode mode) {
        bypass_l2(data.address, mode == Mode::CACHE_MODE_DISABLE, mode == Mode::CACHE_MODE_DISABLE);
    }

    template <class Place> T& operator[](const Place& place) const { return data[frame(place)]; }
    template <class Place, class Shape> Tensor Slice(const Place& place, const Shape& shape) const {
        return {data + frame(place), frame.slice(place, shape)};
    }

    T* matrix(int64_t number) const { return (data + frame.batch.offset(number)).Get(); }
};

}  // namespace ascsim::te

namespace AscendC::Te {

using AscendC::Coord, AscendC::MakeCoord, AscendC::MakeShape, AscendC::Shape, Std::Int;
using _0 = Int<0>;
using _1 = Int<1>;
using _2 = Int<2>;

struct NDLayoutPtn : ascsim::te::Pattern<false, false> {};
struct NDExtLayoutPtn : ascsim::te::Pattern<false, false> {};
struct DNLayoutPtn : ascsim::te::Pattern<false, true> {};
struct DNExtLayoutPtn : ascsim::te::Pattern<false, true> {};
struct NZLayoutPtn : ascsim::te::Pattern<true, false> {};
struct ZNLayoutPtn : ascsim::te::Pattern<true, true> {};
struct ZZLayoutPtn : ascsim::te::ScalePattern<true, false> {};
struct NNLayoutPtn : ascsim::te::ScalePattern<true, true> {};
struct ScaleANDLayoutPtn : ascsim::te::ScalePattern<false, false> {};
struct ScaleADNLayoutPtn : ascsim::te::ScalePattern<false, false, true> {};
struct ScaleBNDLayoutPtn : ascsim::te::ScalePattern<false, true, true> {};
struct ScaleBDNLayoutPtn : ascsim::te::ScalePattern<false, true> {};

constexpr size_t FRACTAL_FIXED = 16;
template <class T> constexpr size_t C0_ELEMENT = ascsim::te::fractal_width<T>;
template <class T = uint16_t, class Width = Int<C0_ELEMENT<T>>> struct LayoutTraitDefault {
    static constexpr auto C0_ELEMENT = Width{};
};
using LayoutTraitScale = LayoutTraitDefault<fp8_e8m0_t, _2>;
using LayoutTraitFP4 = LayoutTraitDefault<fp4x2_e2m1_t>;

enum class CacheMode : uint8_t { CACHE_MODE_NORMAL, CACHE_MODE_DISABLE = 4, CACHE_MODE_LAST, CACHE_MODE_PERSISTENT };

template <class Pattern, class Trait = typename Pattern::DefaultTrait>
auto MakeFrameLayout(int64_t rows, int64_t columns) {
    int64_t lines = Pattern::by_columns ? columns : rows, length = Pattern::by_columns ? rows : columns;
    ascsim::te::FrameLayout<Pattern, false> layout;
    layout.lines_are_columns = Pattern::by_columns;
    constexpr int64_t width = ascsim::te::fractal_width<Trait>;
    if constexpr (Pattern::is_paired) {
        layout.lines = {1, lines, 0, width};
        layout.along = {width, length / width, 1, lines * width};
    } else if constexpr (Pattern::is_fractal && Pattern::holds_scales) {  // the fractals of 16 lines lie together
        if (!Pattern::by_columns) length = Std::ceil_division(length, width) * width;
        layout.lines = {16, Std::ceil_division(lines, 16), width, 16 * length};
        layout.along = {width, length / width, 1, 16 * width};
    } else if constexpr (Pattern::is_fractal) {
        layout.lines = {16, Std::ceil_division(lines, 16), width, 16 * width};
        layout.along = {width, Std::ceil_division(length, width), 1, layout.lines.length() * width};
    } else {
        layout.lines = {1, lines, 0, length};
        layout.along = {1, length, 0, 1};
    }
    return layout;
}

template <class Pattern, class Trait = typename Pattern::DefaultTrait>
auto MakeFrameLayout(int64_t matrices, int64_t rows, int64_t columns) {
    ascsim::te::FrameLayout<Pattern, true> layout{MakeFrameLayout<Pattern, Trait>(rows, columns)};
    layout.batch = {1, matrices, 0, layout.matrix_capacity()};
    return layout;
}

template <class Pattern, size_t Width, class... Sizes> auto MakeFrameLayout(Sizes... sizes) {
    return MakeFrameLayout<Pattern, Int<Width>>(sizes...);
}

template <class Pattern, class Trait = uint16_t> struct FrameLayoutFormat {
    template <class... Sizes> auto operator()(Sizes... sizes) const {
        return MakeFrameLayout<Pattern, Trait>(sizes...);
    }
};

namespace Location {
using GM = std::integral_constant<Hardware, Hardware::GM>;
using UB = std::integral_constant<Hardware, Hardware::UB>;
using L1 = std::integral_constant<Hardware, Hardware::L1>;
using L0A = std::integral_constant<Hardware, Hardware::L0A>;
using L0B = std::integral_constant<Hardware, Hardware::L0B>;
using L0C = std::integral_constant<Hardware, Hardware::L0C>;
using BIAS = std::integral_constant<Hardware, Hardware::BIAS>;
struct L0ScaleA {};
struct L0ScaleB {};
}  // namespace Location

// A pointer knows its memory when the program runs, and each instruction checks it.
// `T` is always deduced here, or an address of 0 would pass for a null pointer.
template <class... Ignored, class T> ascsim::te::Pointer<T> MakeMemPtr(T* pointer) { return {pointer}; }
template <class Place, class T> ascsim::te::Pointer<T> MakeMemPtr(uint64_t address) {
    // Instructions take an address in a scale buffer as a number.
    if constexpr (SupportType<Place, Location::GM, Location::L0ScaleA, Location::L0ScaleB>()) {
        return {reinterpret_cast<T*>(address)};
    } else {
        return {static_cast<T*>(ascsim::pointer_at(ascsim::space_name(Place::value), address))};
    }
}

template <class T, class LayoutType>
ascsim::te::Tensor<T, LayoutType> MakeTensor(ascsim::te::Pointer<T> data, const LayoutType& layout) {
    return {data, layout};
}

template <class Tensor, class Place, class Sizes>
Tensor Slice(const Tensor& tensor, const Place& place, const Sizes& shape) {
    return tensor.Slice(place, shape);
}

}  // namespace AscendC::Te
