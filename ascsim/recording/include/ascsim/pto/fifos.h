// TPipe, which becomes a `.fifo` of the trace.
#pragma once

#include "ascsim/pto/handshake.h"

namespace ascsim {

// The members that both ends of every kind of fifo have.
struct FifoSide : FifoEnd {
    void setTileId(int tile, int part) { tileIndex = tile, subTileIndex = part; }
    int getTileId() const { return tileIndex; }
    int getSubTileId() const { return subTileIndex; }
    void setEntryOffset(int bytes) { entryOffset = bytes; }
};

struct ProducingSide : FifoSide {
    void setAllocateStatus(bool status) { waits = status; }
    bool getAllocateStatus() const { return waits; }
    void setRecordStatus(bool status) { signals = status; }
    bool getRecordStatus() const { return signals; }
};

struct ConsumingSide : FifoSide {
    void setWaitStatus(bool status) { waits = status; }
    bool getWaitStatus() const { return waits; }
    void setFreeStatus(bool status) { signals = status; }
    bool getFreeStatus() const { return signals; }
};

}  // namespace ascsim

namespace pto {

enum TSyncCVMode : uint8_t { CUBE_ALL_CORE_SYNC, VEC_ALL_CORE_SYNC = 0, VEC_SUBCORES_SYNC, CV_CORES_SYNC };

template <int SlotSize, int Slots, int LocalSlots> struct RingFIFO {
    static constexpr uint32_t SLOT_SIZE = SlotSize, SLOT_NUM = Slots, SLOT_SYNCT = Slots, LOCAL_SLOT_NUM = LocalSlots;

    // Constant, since the `.fifo` line has them.
    void* const GM_SLOT_BUFFER;
    const uint32_t C2V_CONSUMER_BUF, V2C_CONSUMER_BUF;
};

template <uint8_t Flag, uint8_t Dir, uint32_t SlotSize, uint32_t Slots, uint32_t LocalSlots = 2, bool IsNoSplit = false,
          bool HasUnitFlag = false>
struct TPipe : ::ascsim::FifoState {
    using RingFiFo = RingFIFO<SlotSize, Slots, LocalSlots>;
    static constexpr uint8_t DIR_MASK = 7, DIR_TYPE = Dir & DIR_MASK, VEC_CORE_ID_OFFSET = ::ascsim::SECOND_VECTOR_CORE;
    static constexpr uint8_t FlagIDPlusOne = Flag + 1, FlagIDPlusTwo = Flag + 2, FlagIDPlusThree = Flag + 3;
    static constexpr bool is_c2v_ub = DIR_TYPE == DIR_C2V, is_c2v_gm = DIR_TYPE == DIR_C2V_GM;
    static constexpr bool is_v2c_mat = DIR_TYPE == DIR_V2C, is_v2c_gm = DIR_TYPE == DIR_V2C_GM;
    static constexpr bool is_both = DIR_TYPE == DIR_BOTH, is_both_gm = DIR_TYPE == DIR_BOTH_GM;
    static constexpr bool is_v2c_ctrl = DIR_TYPE == DIR_V2C_CTRL;
    static constexpr bool is_c2v = is_c2v_ub || is_c2v_gm, is_v2c = is_v2c_mat || is_v2c_gm;
    static constexpr uint32_t SyncPeriod = Slots <= 2 ? Slots : Slots / 2;

    static constexpr bool shouldWaitFree(uint32_t tile) { return tile >= Slots && tile % SyncPeriod == 0; }
    static constexpr bool shouldNotifyFree(uint32_t tile) { return (tile + 1) % SyncPeriod == 0; }
    static constexpr uint64_t getFFTSMsgCfg(TSyncCVMode scope, uint16_t flag, uint16_t count = 1) {
        return getFFTSMsg(scope, flag, count);
    }

    // How many of the consumer's signals the producer has not waited for, after so many tiles.
    static constexpr uint32_t countPendingFreeCredits(uint32_t tiles) {
        uint32_t pending = tiles / SyncPeriod;
        for (uint32_t tile = Slots; tile < tiles; ++tile) pending -= shouldWaitFree(tile);
        return pending;
    }

    struct Producer : ::ascsim::ProducingSide {
        template <TileSplitAxis Split = TILE_UP_DOWN> void allocate() const {
            if (spare_signals) return void(--spare_signals);
            handshake(true, Split).allocate();
        }
        template <TileSplitAxis Split = TILE_UP_DOWN> void record() const { handshake(true, Split).record(); }

    private:
        // The 950's constructor sends these. The trace leaves them out, and so the waits that they would end.
        mutable uint32_t spare_signals = ::ascsim::IS_950 ? SyncPeriod : 0;
    };

    struct Consumer : ::ascsim::ConsumingSide {
        template <TileSplitAxis Split = TILE_UP_DOWN> void wait() const { handshake(false, Split).wait(); }
        template <TileSplitAxis Split = TILE_UP_DOWN> void free() const { handshake(false, Split).free(); }
    };

    RingFiFo fifo;
    Producer prod;
    Consumer cons;

    TPipe(const volatile void* ring, uint32_t c2v, uint32_t v2c)
        : FifoState(ring,
                    {DIR_TYPE, SlotSize, Slots, LocalSlots, Flag, c2v, v2c,
                     uint32_t(HasUnitFlag ? STPhase::Final : STPhase::Unspecified)},
                    prod, cons),
          fifo{const_cast<void*>(ring), c2v, v2c} {
        if (is_both && !::ascsim::IS_950) {  // the slots towards the cube core follow the others
            ::ascsim::FifoEnd& end = ::ascsim::on_cube_core ? static_cast<::ascsim::FifoEnd&>(cons) : prod;
            end.entryOffset = end.implied_offset = Slots * SlotSize;
        }
    }

private:
    static ::ascsim::Handshake handshake(bool produces, TileSplitAxis split) {
        if (is_v2c_ctrl || is_both_gm) ::ascsim::fail("not-simulated", "the flags of a fifo in this direction");
        bool to_cube = is_both ? ::ascsim::on_cube_core != produces : is_v2c;
        return {Flag + (is_both && to_cube ? 2 : 0), to_cube, is_c2v_gm || is_v2c_gm, split != TILE_NO_SPLIT};
    }
};

enum ClipReluMode_t { NOCLIP_RELU, CLIP_RELU };

template <LayoutMode_t Layout = LayoutMode_t::NZ2ND, QuantMode_t Quant = NoQuant,
          ReluPreMode Relu = ReluPreMode::NoRelu, STPhase StorePhase = STPhase::Unspecified, uint8_t SubBlock = 0,
          AtomicType Atomic = AtomicType::AtomicNone, ClipReluMode_t Clip = NOCLIP_RELU, bool SplitsChannels = false>
struct FixpipeParams {
    static_assert(Clip == NOCLIP_RELU && !SplitsChannels, "ascsim does not model clipping or split channels in a fifo");
    static constexpr auto LayoutMode = Layout;
    static constexpr auto QuantPre = Quant;
    static constexpr auto ReluMode = Relu;
    static constexpr auto Phase = StorePhase;
    static constexpr auto SubBlockId = SubBlock;
    static constexpr auto AtomicT = Atomic;
    static constexpr ::ascsim::Operand options[] = {
        Layout, Quant, Relu, StorePhase, {::ascsim::Operand::NUMBER, "uint8_t", SubBlock}, Atomic};
};

}  // namespace pto
