// TMPipe, the fifo whose program says when to wait and to signal. The trace has its flags, loads and stores.
#pragma once

#include "ascsim/pto/fifos.h"
#include "ascsim/pto/internals.h"

namespace pto {

enum class FIFOType : uint8_t { GM_FIFO, VEC_FIFO, MAT_FIFO, CTRL_FIFO };
enum class VecCubeRatio : uint8_t { V1C1_VEC0, V1C1_VEC1, V2C1_VECS };

template <uint8_t Flag, FIFOType Kind, uint8_t Slots, uint8_t Period, class Pushed, class Popped,
          bool HasUnitFlag = false, uint8_t LocalSlots = 2, VecCubeRatio Ratio = VecCubeRatio::V2C1_VECS>
struct TMPipe {
    using T = typename Popped::DType;
    static constexpr bool is_c2v = Pushed::Loc == TileType::Acc && Popped::Loc == TileType::Vec;
    static constexpr bool is_v2c = Pushed::Loc == TileType::Vec && Popped::Loc == TileType::Mat;
    static constexpr uint8_t FlagIDPlusOne = Flag + 1;

private:
    static constexpr bool is_in_gm = Kind == FIFOType::GM_FIFO;
    static constexpr ::ascsim::Handshake handshake = {Flag, is_v2c, is_in_gm};
    static_assert(is_c2v || is_v2c, "a TMPipe takes an Acc tile to a Vec tile, or a Vec tile to a Mat tile");
    static_assert(is_in_gm || (::ascsim::IS_950 && Kind == (is_c2v ? FIFOType::VEC_FIFO : FIFOType::MAT_FIFO)),
                  "a TMPipe's slots are in global memory, or on the 950 in the consumer's memory");

public:
    struct DataFiFo {
        static constexpr int fifoDepth = Slots, fifoPeriod = Period, localFiFoDepth = LocalSlots;
        static constexpr FIFOType fifoType = Kind;
        static constexpr bool useLocalFiFo = LocalSlots > 0;

        std::conditional_t<is_in_gm, T*, uint32_t> fifoBase;
        uint32_t localFiFoBase;
    };
    struct Producer : ::ascsim::ProducingSide {
        void allocate() const { handshake.allocate(); }
        void record() const { handshake.record(); }
    };
    struct Consumer : ::ascsim::ConsumingSide {
        void wait() const { handshake.wait(); }
        void free() const { handshake.free(); }
    };

    DataFiFo fifo;
    Producer prod;
    Consumer cons;

    explicit TMPipe(decltype(DataFiFo::fifoBase) slots, uint32_t local_slots = 0) : fifo{slots, local_slots} {
        cons.free();
    }
    ~TMPipe() { prod.allocate(); }

    // The 950 leaves the counting of tiles to the program.
    void push(Pushed& tile) {
        if (prod.waits) prod.allocate();
        if constexpr (is_in_gm)
            store(tile);
        else if constexpr (is_c2v)
            move_to_ub(tile);
        else
            insert_in_l1(tile);
        if (!::ascsim::IS_950) ++prod.tileIndex;
        if (prod.signals) prod.record();
    }

    // A tile whose slots are on the chip stays where the program has put it, and TFREE frees its slot.
    void pop(Popped& tile) {
        if (cons.waits) cons.wait();
        if constexpr (is_in_gm) {
            load(tile);
            if (!::ascsim::IS_950) ++cons.tileIndex;
            if (cons.signals) cons.free();
        }
    }

private:
    // The vector core's tile is as wide as so many of the cube core's, which lie one after the other in a slot.
    using CubeTile = std::conditional_t<is_c2v, Pushed, Popped>;
    static constexpr int width = CubeTile::Cols, parts = (is_c2v ? Popped::Cols : Pushed::Cols) / width;
    static constexpr int part_size = CubeTile::Rows * width;
    static constexpr bool is_split = Ratio == VecCubeRatio::V2C1_VECS;
    static constexpr bool splits_rows = is_split && Pushed::Rows != Popped::Rows && Pushed::Cols == Popped::Cols;
    static constexpr bool splits_cols = is_split && Pushed::Rows == Popped::Rows && Pushed::Cols != Popped::Cols;
    static_assert(is_in_gm || splits_rows || splits_cols ||
                      (!is_split && Pushed::Rows == Popped::Rows && Pushed::Cols == Popped::Cols),
                  "two vector cores split either the rows or the columns, and one takes the whole tile");

    template <class Element, int Rows> auto in_slot(const ::ascsim::FifoEnd& end, int part) const {
        size_t elements = (end.tileIndex % Slots * parts + part) * part_size;
        Element* start = reinterpret_cast<Element*>(reinterpret_cast<char*>(fifo.fifoBase) + end.entryOffset);
        return GlobalTensor<Element, Shape<1, 1, 1, Rows, width>, Stride<1, 1, 1, width, 1>>(start + elements);
    }

    template <class Whole> static ::ascsim::TileState part_of(const Whole& tile, int part) {
        using Plain = Tile<TileType::Vec, typename Whole::DType, Whole::Rows, Whole::Cols>;
        return ::ascsim::tile_at<Plain>(tile.address + part * width * sizeof(*tile.data()), Whole::Rows, width);
    }

    void store(Pushed& tile) const {
        auto slot = [&](int part) { return in_slot<typename Pushed::DType, Pushed::Rows>(prod, part); };
        if constexpr (is_c2v) {
            ::ascsim::Operand phase = HasUnitFlag ? ::ascsim::Operand(STPhase::Final) : nullptr;
            ::ascsim::tile_call("TSTORE", "slot", {phase}, slot(0), tile);
        } else {
            for (int at = 0; at < parts; ++at)
                ::ascsim::tile_call("TSTORE", "slot,part", {}, slot(at), part_of(tile, at));
        }
    }

    void load(Popped& tile) const {
        auto slot = [&](int part) { return in_slot<T, Popped::Rows>(cons, part); };
        if constexpr (LocalSlots > 0) {
            ::ascsim::assign(tile, fifo.localFiFoBase + cons.tileIndex % LocalSlots * Popped::Numel * sizeof(T));
        }
        if constexpr (is_v2c) {
            ::ascsim::tile_call("TLOAD", ",slot", {}, tile, slot(0));
        } else {
            for (int at = 0; at < parts; ++at)
                ::ascsim::tile_call("TLOAD", "part,slot", {}, part_of(tile, at), slot(at));
        }
    }

    void move_to_ub(Pushed& tile) const {
        static_assert(!splits_cols, "PTO's TMPipe does not compile for a split of an accumulator's columns");
        using Half = Tile<TileType::Vec, typename Pushed::DType, Pushed::Rows / 2, Pushed::Cols>;
        std::conditional_t<splits_rows, Half, Popped> slot;
        size_t bytes = slot.Numel * sizeof(*tile.data());
        ::ascsim::assign(slot, fifo.fifoBase + prod.tileIndex % Slots * bytes + prod.entryOffset);
        auto mode = splits_rows ? AccToVecMode::DualModeSplitM : AccToVecMode::SingleModeVec0;
        ::ascsim::tile_call("TMOV", "slot", {mode}, slot, tile);
    }

    void insert_in_l1(Pushed& tile) const {
        Popped slot;
        ::ascsim::assign(slot, fifo.fifoBase + prod.tileIndex % Slots * Popped::Numel * sizeof(*tile.data()));
        int row = splits_rows ? Popped::Rows / 2 * ::ascsim::sub_block_idx : 0;
        int col = splits_cols ? Pushed::Cols * ::ascsim::sub_block_idx : 0;
        ::ascsim::tile_call("TINSERT", "slot", {}, slot, tile, row, col);
    }
};

template <class TileData, class Pipe, class... Events, class = typename Pipe::DataFiFo>
RecordEvent TPUSH(TileData& tile, Pipe& pipe, Events&... events) {
    ::ascsim::operand_names = nullptr;
    return WaitAllEvents(events...), pipe.push(tile), RecordEvent{};
}

template <class TileData, class Pipe, class... Events, class = typename Pipe::DataFiFo>
RecordEvent TPOP(TileData& tile, Pipe& pipe, Events&... events) {
    ::ascsim::operand_names = nullptr;
    return WaitAllEvents(events...), pipe.pop(tile), RecordEvent{};
}

template <class Pipe, class... Events, class = typename Pipe::DataFiFo>
RecordEvent TFREE(Pipe& pipe, Events&... events) {
    ::ascsim::operand_names = nullptr;
    WaitAllEvents(events...);
    if (::ascsim::IS_950 && pipe.cons.signals) pipe.cons.free();
    return {};
}

}  // namespace pto
