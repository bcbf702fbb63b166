// What PTO's headers in `npu/*/custom/` give to kernels that order their cube and vector cores themselves.
#pragma once

#include "ascsim/pto/handshake.h"

namespace pto {

enum CVCommFftsEvent : uint16_t { CV_COMM_CTRL = 12, CV_COMM_RSVD_13, CV_COMM_RSVD_14, CV_COMM_RSVD_15 };
enum CVSyncMode : uint16_t { C_ALL_CORE_SYNC, V_ALL_CORE_SYNC = 0, V_SUBCORES_SYNC, CV_CORE_SYNC };
inline constexpr int kCvCommSlotBytes = 512, kCvMaxCores = 25;

constexpr uint16_t _getFFTSMsg(CVSyncMode scope, uint16_t flag, uint16_t count = 1) {
    return getFFTSMsg(scope, flag, count);
}

// Returns the number of the cube core that runs this block. Kernels choose their workspace by it.
template <int SlotBytes = kCvCommSlotBytes, int MaxCores = kCvMaxCores> int TSYNC_CVID(int block, uint8_t* mailboxes) {
    if (block_num > MaxCores) {
        ::ascsim::fail("not-simulated", "`TSYNC_CVID` with more blocks than cores: ascsim runs all blocks at once",
                       "launch fewer blocks, or give each block a workspace of its own");
    }
    if (::ascsim::IS_950) return block_idx;
    // On A2 and A3 only the cube core knows it, and tells its vector cores through global memory.
    volatile uint32_t* mailbox = reinterpret_cast<uint32_t*>(mailboxes + size_t(block) * SlotBytes);
    if (::ascsim::on_cube_core) *mailbox = block_idx;
    ::ascsim::issue("asc_dcci_single", {mailbox});
    if (!::ascsim::on_cube_core) {
        ::ascsim::issue("asc_sync_block_wait", {PIPE_S, int(CV_COMM_CTRL)});
        return *mailbox;
    }
    ::ascsim::issue("asc_sync_data_barrier", {DSB_DDR});
    ::ascsim::issue("asc_sync_block_arrive", {PIPE_MTE2, int(CV_COMM_CTRL)});
    return block_idx;
}

#ifdef PTO_NPU_ARCH_A5
enum class SyncOpType : uint8_t { TSTORE_C2GM, TSTORE_V2GM, TMOV_C2UB, TINSERT_V2L1, TLOAD };
#else
enum class SyncOpType : uint8_t { TSTORE_C2GM, TSTORE_V2GM, TLOAD };
#endif

template <SyncOpType Producer, SyncOpType Consumer> struct TSync_Custom {
    static_assert(Producer != SyncOpType::TLOAD && Consumer == SyncOpType::TLOAD, "only the consumer is a TLOAD");
    static constexpr bool is_v2c = int(Producer) % 2, is_c2v = !is_v2c;

    uint16_t flag_id;

    void allocate() const { handshake().allocate(); }
    void record() const { handshake().record(); }
    void wait() const { handshake().wait(); }
    void free() const { handshake().free(); }

private:
    ::ascsim::Handshake handshake() const { return {flag_id, is_v2c, Producer <= SyncOpType::TSTORE_V2GM}; }
};

}  // namespace pto
