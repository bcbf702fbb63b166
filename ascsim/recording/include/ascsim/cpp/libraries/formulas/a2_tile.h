// Formulas on A2 and A3, where values lie in the scratch space. formulas.h describes the methods.
#pragma once

#include "ascsim/cpp/libraries/formulas/a2_issuer.h"

namespace ascsim::formulas {

template <class E> class Tile {
public:
    using Body = Callback<void, Tile&>;
    using Place = View<E>;

    // It takes as many rows, and then as many columns, at a time as the scratch space has room for. To learn what a
    // size needs, it goes through `body` without issuing anything.
    static void run(const char* call, Grid grid, Scratch scratch, Manner manner, Body body) {
        Tile tile(grid, manner, scratch.bytes ? (E*)(pointer_of(scratch.tensor) + scratch.reserved) : nullptr);
        for (body(tile); scratch.reserved + tile.allocator_.peak * sizeof(E) > scratch.bytes; body(tile)) {
            if (!tile.shrink()) not_simulated(Message("`%s` with so little scratch space", call), "give it more");
        }
        tile.issuer_.is_silent = false;
        for (; tile.row_ < grid.rows; tile.row_ += tile.most_.rows) body(tile);
    }

    Quantity<E> constant(float number) {
        Quantity<E> value = allocate(true);
        auto fill = [&](auto lanes, E* to) { vector_unit::duplicate(to, E(number), lanes); };
        issuer_.elementwise({rows(), BLOCK}, fill, as_matrix(value.place()));
        return value;
    }

    template <class T> Quantity<E> load(T* matrix) { return widened(piece_of(matrix), false); }
    template <class T> Quantity<E> load_columns(T* vector) { return widened(View<T>{vector + column_, 0}, false); }

    template <class T> Quantity<E> load_rows(T* numbers, Spacing spacing) {
        if (spacing == Spacing::BLOCK) return widened(View<T>{numbers + row_ * per_block<T>, per_block<T>}, true);
        T* first = numbers + row_;
        if (rows() > 1 && uintptr_t(first) % vector_unit::BLOCK == 0) return broadcast_rows(first);
        // `Brcb` needs an aligned source. The maximum of one lane does not.
        Quantity<E> blocks = allocate(true);
        T* spread = reinterpret_cast<T*>(blocks.place().start);
        for (uint32_t row = 0; row < rows(); ++row) {
            uint32_t lane = uintptr_t(first + row) / sizeof(T) % per_block<T>;
            issuer_.template reduce_lanes<MAX>(spread + row * per_block<T>, 1, first + row - lane, 0, 1 << lane, BLOCK);
        }
        if constexpr (std::is_same_v<T, E>) return blocks;
        return widened(View<T>{spread, per_block<T>}, true);
    }

    template <class T> void put(T* matrix, const Quantity<E>& value) {
        convert(piece_of(matrix), value.place(), {rows(), columns_});
    }

    template <class T> void store_rows(T* numbers, const Quantity<E>& value, Spacing spacing) {
        Rectangle blocks{rows(), per_block<T>};
        if (spacing == Spacing::BLOCK) {
            return convert(View<T>{numbers + row_ * per_block<T>, per_block<T>}, value.place(), blocks);
        }
        Quantity<E> narrowed = std::is_same_v<T, E> ? value : allocate(true);
        T* spread = reinterpret_cast<T*>(narrowed.place().start);
        convert(View<T>{spread, per_block<T>}, value.place(), blocks);
        issuer_.template reduce_lanes<MAX>(numbers + row_, 1, spread, 1, 1, rows());
    }

    void each_piece(uint32_t columns, Callback<void> step) {
        for (column_ = 0; column_ < columns; column_ += most_.columns) {
            columns_ = vector_unit::at_most(columns - column_, most_.columns);
            step();
            if (issuer_.is_silent) return;  // all pieces need the same
        }
    }

    template <class T> void store_through(T* matrix, uint32_t columns, Callback<Quantity<E>> formula) {
        each_piece(columns, [&] {
            if constexpr (std::is_same_v<T, E>) lent_ = piece_of(matrix), lent_.is_lent = true;
            Quantity<E> value = formula();
            lent_.start = nullptr;
            put(matrix, value);
        });
    }

    template <class T, class Formula> auto keep(T* matrix, uint32_t columns, Formula formula) {
        if constexpr (std::is_same_v<T, E>) {
            store_through(matrix, columns, formula);
            return [this, matrix] { return load(matrix); };
        } else {
            return formula;
        }
    }

    // Each 64 columns give a partial result. When a row's are too many, they are reduced to one.
    template <AscendC::ReduceType type> Quantity<E> reduce(uint32_t columns, Callback<Quantity<E>> formula) {
        uint32_t room = columns > BLOCK * STRIP && most_.columns >= STRIP ? 4 * BLOCK : BLOCK, count = 0;
        Quantity<E> partials = temporary(most_.rows * room);
        E* start = partials.place().start;
        auto reduce_partials = [&](E* to, int to_stride, int from_stride, int repeats) {
            uint64_t bits = vector_unit::Mask(count).word(0);
            issuer_.template reduce_lanes<type>(to, to_stride, start, from_stride, bits, repeats);
        };
        each_piece(columns, [&] {
            Quantity<E> value = formula();
            for (uint32_t done = 0, taken; done < columns_; done += taken) {
                if (count == room) reduce_partials(start, room, room / BLOCK, rows()), count = 1;
                taken = vector_unit::at_most(columns_ - done, (room - count) * STRIP);
                View<E> from{value.place().start + done, value.place().row_stride};
                issuer_.template reduce_strips<type>({start + count, room}, from, {rows(), taken});
                count += AscendC::DivCeil(taken, STRIP);
            }
        });
        if (most_.rows == 1) {
            Quantity<E> result = allocate(true);
            reduce_partials(result.place().start, 1, 0, BLOCK);
            return result;
        }
        Quantity<E> packed = temporary(most_.rows);
        reduce_partials(packed.place().start, 1, room / BLOCK, rows());
        partials.release();
        return broadcast_rows(packed.place().start);
    }

    void wait_for_stores() {}

    void wait_on_scalar_unit() {
        if (!issuer_.is_silent) set_and_wait(AscendC::HardEvent::V_S);
    }

private:
    friend class Quantity<E>;
    static constexpr uint32_t BLOCK = per_block<E>, STRIP = vector_unit::lanes_of<E>, MOST_ROWS = 128;
    static constexpr auto MAX = AscendC::ReduceType::MAX;

    const Grid grid_;
    const Manner manner_;
    E* const scratch_;
    Rectangle most_;  // the size of a piece
    uint32_t row_ = 0, column_ = 0, columns_ = 0;
    Place lent_ = {};  // a part of the target, for the next piece that needs a place
    Allocator allocator_;
    Issuer<E> issuer_;

    Tile(Grid grid, Manner manner, E* scratch) : grid_(grid), manner_(manner), scratch_(scratch) {
        most_.rows = vector_unit::at_most(grid.rows, MOST_ROWS);
        most_.columns = grid.fractal_stride ? FRACTAL_COLUMNS : AscendC::AlignUp(grid.columns, BLOCK);
    }

    // Tiles have a power of two of rows, and pieces whole blocks of 16-bit elements, so that they start aligned.
    bool shrink() {
        allocator_.peak = 0;
        if (most_.rows > 1) {
            most_.rows = 1u << (31 - __builtin_clz(most_.rows - 1));
            return true;
        }
        if (most_.columns <= FRACTAL_COLUMNS) return false;
        uint32_t unit = most_.columns > 2 * STRIP ? STRIP : FRACTAL_COLUMNS;
        most_.columns = AscendC::AlignUp(most_.columns / 2, unit);
        return true;
    }

    uint32_t rows() const { return vector_unit::at_most(grid_.rows - row_, most_.rows); }

    template <class T> View<T> piece_of(T* matrix) const {
        return {matrix + grid_.offset(row_, column_), grid_.row_stride};
    }

    static Place as_matrix(Place blocks) { return {blocks.start, blocks.row_stride}; }

    Quantity<E> temporary(uint32_t size, uint32_t row_stride = 0, bool is_per_row = false) {
        uint32_t start = allocator_.allocate(AscendC::AlignUp(size, BLOCK));
        return {this, {scratch_ + start, row_stride, is_per_row}, true};
    }

    Quantity<E> allocate(bool is_per_row) {
        // `Brcb` fills whole eights of rows.
        if (is_per_row) return temporary(most_.rows > 1 ? AscendC::AlignUp(most_.rows, 8) * BLOCK : BLOCK, BLOCK, true);
        if (lent_.start) return {this, std::exchange(lent_, {}), true};
        return temporary(most_.rows * most_.columns, most_.columns);
    }

    void release(Place place) {
        if (!place.is_lent) allocator_.release(place.start - scratch_);
    }

    template <class T, class U> void convert(View<T> to, View<U> from, Rectangle area) {
        if ((void*)to.start == (void*)from.start) return;
        auto call = [&](auto lanes, T* dst, U* src) {
            if constexpr (std::is_same_v<T, U>) {
                vector_unit::with_scalar<WithScalar::Muls>(dst, src, T(1), lanes);
            } else {
                auto mode = sizeof(T) > sizeof(U) ? AscendC::RoundMode::CAST_NONE : manner_.narrowing;
                vector_unit::cast(dst, src, mode, lanes);
            }
        };
        issuer_.elementwise(area, call, to, from);
    }

    template <class T> Quantity<E> widened(View<T> from, bool is_per_row) {
        if constexpr (std::is_same_v<T, E>) {
            return {this, {from.start, from.row_stride, is_per_row}, false};
        } else {
            Quantity<E> value = allocate(is_per_row);
            convert(as_matrix(value.place()), from, {rows(), is_per_row ? BLOCK : columns_});
            return value;
        }
    }

    template <class T> Quantity<E> broadcast_rows(T* numbers) {
        Quantity<E> packed = std::is_same_v<T, E> ? Quantity<E>(this, {(E*)numbers, 0}, false) : temporary(most_.rows);
        convert(packed.place(), View<T>{numbers, 0}, {1, rows()});
        Quantity<E> value = allocate(true);
        issuer_.broadcast(value.place().start, packed.place().start, rows());
        return value;
    }

    template <class Call, class... Places> void operate(Call call, Place to, Places... from) {
        if (to.is_per_row) return issuer_.elementwise({rows(), BLOCK}, call, as_matrix(to), as_matrix(from)...);
        issuer_.elementwise({rows(), columns_}, call, to, from...);
    }

    template <Unary op> void unary(Place to, Place from) {
        operate([](auto lanes, E* dst, E* src) { vector_unit::unary<op>(dst, src, lanes); }, to, from);
    }

    template <Binary op> void binary(Place to, Place a, Place b) {
        operate([](auto lanes, E* dst, E* x, E* y) { vector_unit::binary<op>(dst, x, y, lanes); }, to, a, b);
    }

    template <WithScalar op> void with_scalar(Place to, Place from, E scalar) {
        operate([&](auto lanes, E* dst, E* src) { vector_unit::with_scalar<op>(dst, src, scalar, lanes); }, to, from);
    }
};

}  // namespace ascsim::formulas
