// The operands of a formula, and their arithmetic. Each operator issues one vector operation on its tile.
#pragma once

#include "ascsim/cpp/libraries/contract.h"
#include "ascsim/cpp/vector/vector.h"

namespace ascsim::formulas {

using vector_unit::Binary;
using vector_unit::per_block;
using vector_unit::Unary;
using vector_unit::WithScalar;

constexpr uint32_t FRACTAL_COLUMNS = 16;

// How a call's matrices lie in UB. In the NZ format, each 16 columns lie together, with all their rows.
struct Grid {
    uint32_t rows, columns, row_stride;
    uint32_t fractal_stride = 0;  // 0 in the ND format

    static Grid one_row(uint32_t columns) { return {1, columns, columns}; }

    uint32_t offset(uint32_t row, uint32_t column) const {
        if (!fractal_stride) return row * row_stride + column;
        return row * row_stride + column / FRACTAL_COLUMNS * fractal_stride + column % FRACTAL_COLUMNS;
    }
};

// How a tensor holds one number for each row: repeated to fill a block, or once.
enum class Spacing { BLOCK, ELEMENT };

// The computation of some rows at a time. Its columns are taken a piece at a time.
template <class E> class Tile;

// Either the elements of the tile's current piece, or one number for each of its rows.
//
// A quantity that was computed owns its place, and an operation that takes it by move computes in that place. A copy
// only refers to the place, and must not outlive the owner.
template <class E> class Quantity {
public:
    using Element = E;
    using Place = typename Tile<E>::Place;

    Quantity() = default;
    Quantity(Tile<E>* tile, Place place, bool is_owner) : tile_(tile), place_(place), is_owner_(is_owner) {}
    Quantity(const Quantity& other) : Quantity(other.tile_, other.place_, false) {}
    Quantity(Quantity&& other) : Quantity(other.tile_, other.place_, std::exchange(other.is_owner_, false)) {}
    ~Quantity() { release(); }

    Quantity& operator=(Quantity&& other) {
        release();
        tile_ = other.tile_, place_ = other.place_, is_owner_ = std::exchange(other.is_owner_, false);
        return *this;
    }

    const Place& place() const { return place_; }

    void release() {
        if (std::exchange(is_owner_, false)) tile_->release(place_);
    }

    template <Unary op> static Quantity apply(Quantity& a) {
        Quantity result = place_for(a, a);
        a.tile_->template unary<op>(result.place_, a.place_);
        return result;
    }

    template <WithScalar op> static Quantity apply(Quantity& a, E scalar) {
        Quantity result = place_for(a, a);
        a.tile_->template with_scalar<op>(result.place_, a.place_, scalar);
        return result;
    }

    template <Binary op> static Quantity apply(Quantity& a, Quantity& b) {
        Quantity result = place_for(a, b);
        a.tile_->template binary<op>(result.place_, a.place_, b.place_);
        a.release(), b.release();
        return result;
    }

private:
    Tile<E>* tile_ = nullptr;
    Place place_ = {};
    bool is_owner_ = false;

    static Quantity place_for(Quantity& a, Quantity& b) {
        bool is_per_row = a.place_.is_per_row && b.place_.is_per_row;
        if (a.is_owner_ && a.place_.is_per_row == is_per_row) return std::move(a);
        if (b.is_owner_ && b.place_.is_per_row == is_per_row) return std::move(b);
        return a.tile_->allocate(is_per_row);
    }
};

#define ASCSIM_FORMULA_UNARY(name, OP) \
    template <class E> Quantity<E> name(Quantity<E> a) { return Quantity<E>::template apply<Unary::OP>(a); }
#define ASCSIM_FORMULA_BINARY(name, OP)                                 \
    template <class E> Quantity<E> name(Quantity<E> a, Quantity<E> b) { \
        return Quantity<E>::template apply<Binary::OP>(a, b);           \
    }
#define ASCSIM_FORMULA_WITH_SCALAR(name, OP)                              \
    template <class E> Quantity<E> name(Quantity<E> a, float scalar) {    \
        return Quantity<E>::template apply<WithScalar::OP>(a, E(scalar)); \
    }

ASCSIM_FORMULA_UNARY(absolute, Abs)
ASCSIM_FORMULA_UNARY(exponential, Exp)
ASCSIM_FORMULA_UNARY(logarithm, Ln)
ASCSIM_FORMULA_UNARY(square_root, Sqrt)
ASCSIM_FORMULA_UNARY(rough_reciprocal, Reciprocal)  // only on A2 and A3
ASCSIM_FORMULA_BINARY(operator+, Add)
ASCSIM_FORMULA_BINARY(operator-, Sub)
ASCSIM_FORMULA_BINARY(operator*, Mul)
ASCSIM_FORMULA_BINARY(operator/, Div)
ASCSIM_FORMULA_BINARY(greater_of, Max)
ASCSIM_FORMULA_WITH_SCALAR(operator+, Adds)
ASCSIM_FORMULA_WITH_SCALAR(operator*, Muls)
ASCSIM_FORMULA_WITH_SCALAR(greater_of, Maxs)
ASCSIM_FORMULA_WITH_SCALAR(lesser_of, Mins)

#undef ASCSIM_FORMULA_UNARY
#undef ASCSIM_FORMULA_BINARY
#undef ASCSIM_FORMULA_WITH_SCALAR

template <class E> Quantity<E> squared(Quantity<E> a) {
    Quantity<E> same = a;
    return std::move(a) * same;
}

// A reference to a lambda, so that what takes it is compiled once. <functional> is too heavy for every kernel.
template <class Result, class... Arguments> class Callback {
public:
    template <class Lambda>
    Callback(const Lambda& lambda)
        : lambda_(&lambda),
          call_([](const void* it, Arguments... all) -> Result { return (*static_cast<const Lambda*>(it))(all...); }) {}

    Result operator()(Arguments... all) const { return call_(lambda_, all...); }

private:
    const void* lambda_;
    Result (*call_)(const void*, Arguments...);
};

// The bytes that a call may overwrite with its temporary data.
struct Scratch {
    AscendC::LocalTensor<uint8_t> tensor;
    uint32_t bytes = 0;
    uint32_t reserved = 0;  // at its start, for the call's own use
};

// What the vendor's code for A2 and A3 does besides its arithmetic.
struct Manner {
    bool starts_with_barrier = false, ends_with_barrier = true;
    AscendC::RoundMode narrowing = AscendC::RoundMode::CAST_RINT;
};

}  // namespace ascsim::formulas
