// Layouts, which map nested coordinates to an index, and the TensorTrait that gives a tensor one.
#pragma once

#include "ascsim/cpp/framework/positions.h"
#include "ascsim/cpp/framework/shapes.h"
#include "ascsim/cpp/framework/std.h"

namespace ascsim {

template <class T> constexpr auto product_of(const T& shape) {
    if constexpr (AscendC::Std::is_tuple_v<T>) {
        return std::apply([](const auto&... parts) { return (product_of(parts) * ... * 1); }, shape);
    } else {
        return shape;
    }
}

// The elements that a layout spans: the most that any one dimension does.
template <class Shape, class Stride, size_t At = 0> constexpr size_t span_of(const Shape& shape, const Stride& stride) {
    if constexpr (!AscendC::Std::is_tuple_v<Shape>) {
        return shape * stride;
    } else if constexpr (At == std::tuple_size_v<Shape>) {
        return 0;
    } else {
        return AscendC::Std::max(span_of(std::get<At>(shape), std::get<At>(stride)),
                                 span_of<Shape, Stride, At + 1>(shape, stride));
    }
}

// A number as the coordinate of several dimensions counts through the first one fastest.
template <size_t At = 0, class Coord, class Shape, class Stride>
constexpr auto index_of(const Coord& coord, const Shape& shape, const Stride& stride) {
    if constexpr (!AscendC::Std::is_tuple_v<Shape>) {
        return coord * stride;
    } else {
        constexpr bool is_last = At + 1 == std::tuple_size_v<Shape>;
        auto along = [&](const auto& part) { return index_of(part, std::get<At>(shape), std::get<At>(stride)); };
        if constexpr (AscendC::Std::is_tuple_v<Coord> && is_last) {
            return along(std::get<At>(coord));
        } else if constexpr (AscendC::Std::is_tuple_v<Coord>) {
            return along(std::get<At>(coord)) + index_of<At + 1>(coord, shape, stride);
        } else if constexpr (is_last) {
            return along(coord);
        } else {
            auto length = product_of(std::get<At>(shape));
            return along(coord % length) + index_of<At + 1>(coord / length, shape, stride);
        }
    }
}

}  // namespace ascsim

namespace AscendC {

template <class... Items> using Shape = Std::tuple<Items...>;
template <class... Items> using Stride = Std::tuple<Items...>;
template <class... Items> using Coord = Std::tuple<Items...>;
template <class... Items> constexpr Shape<Items...> MakeShape(const Items&... items) { return {items...}; }
template <class... Items> constexpr Stride<Items...> MakeStride(const Items&... items) { return {items...}; }
template <class... Items> constexpr Coord<Items...> MakeCoord(const Items&... items) { return {items...}; }

template <class ShapeType, class StrideType> class Layout {
public:
    static constexpr size_t size = ascsim::span_of(ShapeType{}, StrideType{});  // where both consist of `Std::Int`

    constexpr Layout(const ShapeType& shape = {}, const StrideType& stride = {}) : shape_(shape), stride_(stride) {}

    constexpr const Layout& layout() const { return *this; }
    constexpr uint32_t GetSize() const { return ascsim::span_of(shape_, stride_); }
    template <size_t... At> constexpr auto GetShape() const { return chosen<At...>(shape_); }
    template <size_t... At> constexpr auto GetStride() const { return chosen<At...>(stride_); }
    template <class At> constexpr auto operator()(const At& coord) const {
        return ascsim::index_of(coord, shape_, stride_);
    }

private:
    template <size_t... At, class Items> static constexpr auto chosen(const Items& items) {
        if constexpr (sizeof...(At) == 0) {
            return items;
        } else {
            return Std::make_tuple(Std::get<At>(items)...);
        }
    }

    ShapeType shape_;
    StrideType stride_;
};

template <class S, class T> constexpr Layout<S, T> MakeLayout(const S& shape, const T& stride) {
    return {shape, stride};
}
template <class T> constexpr bool is_layout_v = false;
template <class S, class T> constexpr bool is_layout_v<Layout<S, T>> = true;
template <class T> using is_layout = Std::bool_constant<is_layout_v<T>>;

template <class C, class S, class T> constexpr auto Crd2Idx(const C& coord, const S& shape, const T& stride) {
    return ascsim::index_of(coord, shape, stride);
}
template <class C, class S, class T> constexpr auto Crd2Idx(const C& coord, const Layout<S, T>& layout) {
    return layout(coord);
}

template <class T, TPosition Position = TPosition::GM, class LayoutType = Layout<Shape<>, Stride<>>> class TensorTrait {
public:
    using LiteType = T;
    using LiteLayoutType = LayoutType;
    static constexpr TPosition tPos = Position;

    TensorTrait(const LayoutType& layout = {}) : layout_(layout) {}

    LayoutType& GetLayout() { return layout_; }
    const LayoutType& GetLayout() const { return layout_; }
    void SetLayout(const LayoutType& layout) { layout_ = layout; }
    auto GetShape() const { return layout_.GetShape(); }
    auto GetStride() const { return layout_.GetStride(); }

private:
    LayoutType layout_;
};

template <class T, TPosition Position, class L> TensorTrait<T, Position, L> MakeTensorTrait(const L& layout) {
    return layout;
}
template <class T> constexpr bool is_tensorTrait_v = false;
template <class T, TPosition Position, class L> constexpr bool is_tensorTrait_v<TensorTrait<T, Position, L>> = true;
template <class T> using is_tensorTrait = Std::bool_constant<is_tensorTrait_v<T>>;

}  // namespace AscendC

namespace ascsim {

template <class T, AscendC::TPosition Position, class L> class Shaped<AscendC::TensorTrait<T, Position, L>> {
public:
    using Trait = AscendC::TensorTrait<T, Position, L>;

    Trait& GetTensorTrait() { return trait_; }
    const Trait& GetTensorTrait() const { return trait_; }
    void SetTensorTrait(const Trait& trait) { trait_ = trait; }
    L GetLayout() const { return trait_.GetLayout(); }
    auto GetShape() const { return trait_.GetShape(); }
    auto GetStride() const { return trait_.GetStride(); }

private:
    Trait trait_;
};

}  // namespace ascsim
