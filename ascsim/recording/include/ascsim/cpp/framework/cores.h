// Synchronisation between cores: through the chip's flags, or through a workspace in global memory.
#pragma once

#include "ascsim/cpp/framework/client.h"
#include "ascsim/cpp/framework/global_memory.h"
#include "ascsim/cpp/framework/launch.h"

namespace ascsim {

constexpr int WITHIN_BLOCK = 4;  // the 950's mode between a cube core and one vector core

inline void set_core_flag(int mode, pipe_t pipe, uint16_t flag) {
    if (IS_950 && !core_has(pipe)) return;
    if (IS_950 && mode == WITHIN_BLOCK) return issue("asc_sync_intra_arrive", {pipe, flag});
    constexpr const char* calls[] = {"asc_sync_inter_arrive", "asc_sync_subblock_arrive", "asc_sync_block_arrive"};
    if (mode > 2) not_on_this_product(Message("mode %d of the cross-core flags", mode));
    if (flag > 15) {
        report("warning", "range", Message("a chip takes the flag id %d for %d", flag, flag % 16), "use ids 0 to 10");
    }
    issue(calls[mode], {pipe, flag % 16});
}

inline void wait_core_flag(int mode, pipe_t pipe, uint16_t flag) {
    int taken = kfc::link().uses_ssbuf ? 0 : 2 * kfc::link().objects;
    if (mode != WITHIN_BLOCK && flag < taken) {
        report(
            "warning", "constraint",
            Message("the Matmul library signals this core's flags 0 to %d too, so this wait can end early", taken - 1),
            "use a flag from 8 to 10");
    }
    if (!IS_950) pipe = PIPE_S;
    if (IS_950 && mode == WITHIN_BLOCK && core_has(pipe)) return issue("asc_sync_intra_wait", {pipe, flag});
    if (core_has(pipe)) issue("asc_sync_block_wait", {pipe, flag % 16});
}

// The calls that go through a workspace copy it to UB. Here the copies are left out, but their room is checked.
inline void check_sync_room(const AscendC::LocalTensor<int32_t>& in_ub, int64_t blocks) {
    if (in_ub.GetLength() < blocks * AscendC::ONE_BLK_SIZE) {
        report("warning", "out-of-bounds",
               Message("this call overwrites %ld bytes of UB, and its workspace there has %u",
                       blocks * AscendC::ONE_BLK_SIZE, in_ub.GetLength()),
               "make the local workspace that large");
    }
}

// Each core and event of IBSet has a block, which is full while its counter is odd.
inline void pass_block(bool counts_blocks, const AscendC::GlobalTensor<int32_t>& workspace, int32_t core, int32_t event,
                       uint32_t turn) {
    if (!runs_on_vector()) return;
    int32_t* counter = pointer_of(workspace) + ((counts_blocks ? 1 : 2) * block_num * event + core) * 8;
    barrier(PIPE_ALL);
    issue("counter_wait_turn", {counter, turn, 2});
    issue("counter_arrive", {counter});
    barrier(PIPE_ALL);
}

}  // namespace ascsim

namespace AscendC {

// The flags that SyncAll uses.
constexpr uint16_t SYNC_AIC_FLAG = 11, SYNC_AIV_FLAG = 12, SYNC_AIC_AIV_FLAG = 13, SYNC_AIV_ONLY_ALL = 14;

template <uint8_t Mode, pipe_t Pipe> void CrossCoreSetFlag(uint16_t flag) { ascsim::set_core_flag(Mode, Pipe, flag); }
template <uint8_t Mode = 0, pipe_t Pipe = PIPE_S> void CrossCoreWaitFlag(uint16_t flag) {
    ascsim::wait_core_flag(Mode, Pipe, flag);
}
template <pipe_t Pipe, uint8_t Mode = 2> void NotifyEvent(uint16_t flag) { CrossCoreSetFlag<Mode, Pipe>(flag); }
template <pipe_t Pipe = PIPE_S, uint8_t Mode = 0> void WaitEvent(uint16_t flag) { CrossCoreWaitFlag<Mode, Pipe>(flag); }

constexpr uint16_t GetffstMsg(uint16_t mode, uint16_t flag) { return 1 | (mode & 3) << 4 | (flag & 15) << 8; }
inline void SetSyncBaseAddr(uint64_t address) { ascsim::issue("set_ffts_base_addr", {address}); }

struct SyncAllConfig {
    pipe_t triggerPipe, waitPipe;
};
inline constexpr SyncAllConfig DEFAULT_SYNC_ALL_CONFIG = {PIPE_ALL, PIPE_ALL};

template <bool VectorsOnly = true, const SyncAllConfig& Config = DEFAULT_SYNC_ALL_CONFIG> void SyncAll() {
    using ascsim::set_core_flag, ascsim::wait_core_flag;
    if (VectorsOnly) {
        if (ascsim::IS_950 && ascsim::on_cube_core) return;
        PipeBarrier<Config.triggerPipe>();
        set_core_flag(0, Config.triggerPipe == PIPE_ALL ? PIPE_MTE3 : Config.triggerPipe, SYNC_AIV_ONLY_ALL);
        return wait_core_flag(0, Config.waitPipe == PIPE_ALL ? PIPE_S : Config.waitPipe, SYNC_AIV_ONLY_ALL);
    }
    // The vector cores report to their cube core, the cube cores meet, and then each lets its vector cores go.
    PipeBarrier<PIPE_ALL>();
    if (ascsim::on_cube_core) {
        wait_core_flag(2, PIPE_S, SYNC_AIV_FLAG);
        set_core_flag(0, PIPE_FIX, SYNC_AIC_FLAG), wait_core_flag(0, PIPE_S, SYNC_AIC_FLAG);
        set_core_flag(2, ascsim::IS_950 ? PIPE_S : PIPE_MTE3, SYNC_AIC_AIV_FLAG);
    } else {
        set_core_flag(2, PIPE_MTE3, SYNC_AIV_FLAG), wait_core_flag(2, PIPE_S, SYNC_AIC_AIV_FLAG);
    }
}

template <bool VectorsOnly = true>
void SyncAll(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>& in_ub, int32_t cores = 0) {
    if (!ascsim::runs_on_vector()) return;
    if (!cores) cores = GetBlockNum() * (VectorsOnly ? 1 : GetTaskRatio());
    ascsim::check_sync_room(in_ub, cores);
    int32_t* counter = ascsim::pointer_of(workspace);
    uint32_t& arrivals = *static_cast<uint32_t*>(ascsim::core_storage(counter, sizeof(uint32_t)));
    PipeBarrier<PIPE_ALL>();
    ascsim::issue("counter_arrive", {counter});
    ascsim::issue("counter_wait", {counter, arrivals += cores});
}

template <bool VectorsOnly = true>
void IBSet(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>&, int32_t core, int32_t event) {
    ascsim::pass_block(VectorsOnly, workspace, core, event, 0);
}

template <bool VectorsOnly = true>
void IBWait(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>&, int32_t core, int32_t event) {
    ascsim::pass_block(VectorsOnly, workspace, core, event, 1);
}

// With these three, the blocks take turns in the order of their numbers.
template <class Word>
void InitDetermineComputeWorkspace(const GlobalTensor<Word>& workspace, const LocalTensor<Word>& in_ub) {
    if (!ascsim::runs_on_vector()) return;
    ascsim::check_sync_room(in_ub, GetBlockNum() + 1);
    PipeBarrier<PIPE_ALL>();
    if (GetBlockIdx() != 0) return;
    Duplicate(in_ub, Word(0), GetBlockNum() * 8);
    ascsim::set_and_wait(HardEvent::V_MTE3);
    DataCopy(workspace, in_ub, GetBlockNum() * 8);
    PipeBarrier<PIPE_ALL>();
}

inline void WaitPreBlock(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>&) {
    if (!ascsim::runs_on_vector()) return;
    PipeBarrier<PIPE_ALL>();
    ascsim::issue("counter_wait_turn", {ascsim::pointer_of(workspace), GetBlockIdx(), GetBlockNum()});
}

inline void NotifyNextBlock(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>&) {
    if (!ascsim::runs_on_vector()) return;
    PipeBarrier<PIPE_ALL>();
    ascsim::issue("counter_arrive", {ascsim::pointer_of(workspace)});
    PipeBarrier<PIPE_ALL>();
}

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE, MAX };

// One group of vector cores waits for another, which in turn waits for it before it arrives again.
template <PipeMode> class GroupBarrier {
public:
    GroupBarrier(uint8_t* workspace, uint32_t arriving, uint32_t waiting)
        : arrivals_(reinterpret_cast<int32_t*>(workspace)), arriving_(arriving), waiting_(waiting) {}

    void Arrive(uint32_t) {
        if (!ascsim::runs_on_vector()) return;
        if (rounds_) ascsim::issue("counter_wait", {departures(), rounds_ * waiting_});
        count_up(arrivals_);
        ++rounds_, has_arrived_ = true;
    }

    void Wait(uint32_t) {
        if (!ascsim::runs_on_vector()) return;
        if (!std::exchange(has_arrived_, false)) ++rounds_;
        ascsim::issue("counter_wait", {arrivals_, rounds_ * arriving_});
        count_up(departures());
    }

    uint64_t GetWorkspaceLen() const { return 512 * (arriving_ > waiting_ ? arriving_ : waiting_); }

private:
    int32_t* departures() const { return arrivals_ + 16; }

    // A chip does it with an atomic copy.
    static void count_up(int32_t* counter) {
        ascsim::set_and_wait(HardEvent::S_MTE3);
        ascsim::issue("counter_arrive", {counter});
        DisableDmaAtomic();
    }

    int32_t* arrivals_;
    uint32_t arriving_, waiting_, rounds_ = 0;
    bool has_arrived_ = false;
};

// These act only where several operators are fused into one launch.
template <pipe_t = PIPE_MTE3, pipe_t = PIPE_FIX> void SetNextTaskStart() {}
inline void WaitPreTaskEnd() {}

}  // namespace AscendC
