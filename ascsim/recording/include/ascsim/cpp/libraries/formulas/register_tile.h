// Formulas on the 950, where a tile is one row, and a piece one register. formulas.h describes the methods.
#pragma once

#include "ascsim/cpp/libraries/formulas/quantities.h"

namespace ascsim::formulas {

namespace Reg = AscendC::Reg;

inline constexpr Reg::CastTrait TO_NEAREST{Reg::RegLayout::ZERO, Reg::SatMode::NO_SAT, Reg::MaskMergeMode::ZEROING,
                                           AscendC::RoundMode::CAST_RINT};

// Arithmetic runs on all lanes. Only loads, stores and reductions heed where a row ends.
template <class E> class Tile {
public:
    using Body = Callback<void, Tile&>;
    struct Place {
        int index;
        bool is_per_row = false;  // a register's kind makes no difference
    };

    static void run(const char*, Grid grid, Scratch, Manner, Body body) {
        VectorFunction scope;
        Tile tile(grid);
        for (; tile.row_ < grid.rows; ++tile.row_) {
            tile.masks_made_ = 0;  // so that all rows have the same lines, and can be batched
            body(tile);
        }
    }

    Quantity<E> constant(float number) {
        Quantity<E> value = allocate();
        Reg::Duplicate(lanes(value), E(number));
        return value;
    }

    template <class T> Quantity<E> load(T* matrix) { return load_at(matrix + grid_.offset(row_, column_)); }
    template <class T> Quantity<E> load_columns(T* vector) { return load_at(vector + column_); }

    template <class T> Quantity<E> load_rows(T* numbers, Spacing spacing) {
        T* number = numbers + row_ * (spacing == Spacing::BLOCK ? per_block<T> : 1);
        return widened<T>([&](auto& into) { vector_unit::broadcast(into, number); });
    }

    template <class T> void put(T* matrix, const Quantity<E>& value) {
        store_at(matrix + grid_.offset(row_, column_), value, columns_);
    }

    template <class T> void store_rows(T* numbers, const Quantity<E>& value, Spacing spacing) {
        if (spacing == Spacing::BLOCK) return store_at(numbers + row_ * per_block<T>, value, per_block<T>);
        constexpr auto FIRST =
            sizeof(T) == 2 ? Reg::StoreDist::DIST_FIRST_ELEMENT_B16 : Reg::StoreDist::DIST_FIRST_ELEMENT_B32;
        narrowed<T>(value, [&](auto& from) { Reg::StoreAlign<T, FIRST>(numbers + row_, from, all_); });
    }

    void each_piece(uint32_t columns, Callback<void> step) {
        uint32_t most = grid_.fractal_stride ? FRACTAL_COLUMNS : WIDTH;
        for (column_ = 0; column_ < columns; column_ += most) {
            columns_ = vector_unit::at_most(columns - column_, most);
            step();
        }
    }

    template <class T> void store_through(T* matrix, uint32_t columns, Callback<Quantity<E>> formula) {
        each_piece(columns, [&] { put(matrix, formula()); });
    }

    template <class T, class Formula> Formula keep(T*, uint32_t, Formula formula) { return formula; }

    template <AscendC::ReduceType type> Quantity<E> reduce(uint32_t columns, Callback<Quantity<E>> formula) {
        constexpr bool is_sum = type == AscendC::ReduceType::SUM;
        Quantity<E> result = constant(is_sum ? 0 : -__builtin_inff());
        each_piece(columns, [&] {
            Quantity<E> value = formula();
            auto mode = columns_ < WIDTH ? vector_unit::MERGING : vector_unit::ZEROING;
            issue(is_sum ? "vadd" : "vmax",
                  {lanes(result), lanes(result), lanes(value), first_lanes(columns_), reg::tag(mode)});
        });
        issue(is_sum ? "vcadd" : "vcmax", {lanes(result), lanes(result), all_});
        Reg::Duplicate(lanes(result), lanes(result), all_);
        return result;
    }

    void wait_for_stores() { vector_unit::wait_for_stores(); }
    void wait_on_scalar_unit() {}

private:
    friend class Quantity<E>;
    static constexpr uint32_t WIDTH = vector_unit::lanes_of<E>, REGISTERS = 20, MASKS = 6;

    const Grid grid_;
    uint32_t row_ = 0, column_ = 0, columns_ = 0;
    Reg::RegTensor<E> registers_[REGISTERS];  // more than any formula holds at once
    uint32_t taken_ = 0;                      // a bit for each
    Reg::MaskReg all_{Named{"all"}};
    struct PartialMask {
        Reg::MaskReg mask{Named{"first"}};
        uint32_t count = 0, width = 0;
    } masks_[MASKS];
    uint32_t masks_made_ = 0;

    explicit Tile(Grid grid) : grid_(grid) { vector_unit::enable_first(all_, WIDTH, sizeof(E)); }

    Quantity<E> allocate(bool = false) {
        int index = __builtin_ctz(~taken_);
        taken_ |= 1 << index;
        return {this, {index}, true};
    }

    void release(Place place) { taken_ &= ~(1 << place.index); }
    Reg::RegTensor<E>& lanes(Place place) { return registers_[place.index]; }
    Reg::RegTensor<E>& lanes(const Quantity<E>& value) { return lanes(value.place()); }

    Reg::MaskReg& first_lanes(uint32_t count, uint32_t width = sizeof(E)) {
        if (count * width == vector_unit::REPEAT) return all_;
        for (uint32_t at = 0; at < masks_made_ && at < MASKS; ++at) {
            if (masks_[at].count == count && masks_[at].width == width) return masks_[at].mask;
        }
        PartialMask& oldest = masks_[masks_made_++ % MASKS];
        oldest.count = count, oldest.width = width;
        vector_unit::enable_first(oldest.mask, count, width);
        return oldest.mask;
    }

    template <class T, class Load> Quantity<E> widened(Load load) {
        Quantity<E> value = allocate();
        if constexpr (std::is_same_v<T, E>) {
            load(lanes(value));
        } else {
            Reg::RegTensor<T> given{Named{"given"}};
            load(given);
            Reg::Cast<E, T, TO_NEAREST>(lanes(value), given, all_);
        }
        return value;
    }

    template <class T, class Store> void narrowed(const Quantity<E>& value, Store store) {
        if constexpr (std::is_same_v<T, E>) {
            store(lanes(value));
        } else {
            Reg::RegTensor<T> narrow{Named{"narrow"}};
            Reg::Cast<T, E, TO_NEAREST>(narrow, lanes(value), all_);
            store(narrow);
        }
    }

    // The end of a row is loaded by blocks, so that it stays inside its buffer.
    template <class T> Quantity<E> load_at(T* start) {
        constexpr bool is_narrow = sizeof(T) < sizeof(E);
        return widened<T>([&](Reg::RegTensor<T>& into) {
            if (columns_ == WIDTH) return issue("vlds", {into, start, 0, member(is_narrow ? "UNPK_B16" : "NORM")});
            vector_unit::load_blocks(into, start, 1, first_lanes(columns_, sizeof(T)));
            if constexpr (is_narrow) {
                auto& bits = reg::as<uint16_t>(into);
                issue("vintlv", {bits, Reg::RegTensor<uint16_t>{Named{"rest"}}, bits, bits});
            }
        });
    }

    template <class T> void store_at(T* start, const Quantity<E>& value, uint32_t count) {
        const char* layout = sizeof(T) < sizeof(E) ? "PK_B32" : sizeof(T) == 2 ? "NORM_B16" : "NORM_B32";
        narrowed<T>(value, [&](auto& from) { issue("vsts", {from, start, 0, member(layout), first_lanes(count)}); });
    }

    template <Unary op> void unary(Place to, Place from) {
        const char* name = op == Unary::Abs ? "vabs" : op == Unary::Exp ? "vexp" : op == Unary::Ln ? "vln" : "vsqrt";
        static_assert(op != Unary::Reciprocal);
        issue(name, {lanes(to), lanes(from), all_});
    }

    template <Binary op> void binary(Place to, Place a, Place b) {
        constexpr const char* names[] = {"vadd", "vsub", "vmul", "vdiv", "vmax"};
        issue(names[int(op)], {lanes(to), lanes(a), lanes(b), all_});
    }

    template <WithScalar op> void with_scalar(Place to, Place from, E scalar) {
        constexpr const char* names[] = {"vadds", "vmuls", "vmaxs", "vmins"};
        issue(names[int(op)], {lanes(to), lanes(from), scalar, all_});
    }
};

}  // namespace ascsim::formulas
