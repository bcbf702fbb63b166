// `MatmulClient`: an object that a vector core's code works with.
#pragma once

#include "ascsim/cpp/libraries/matmul/setters.h"
#include "ascsim/cpp/libraries/matmul/vector/products.h"

namespace AscendC {

template <class A, class B, class C, class Bias = C, const auto& Config = CFG_NORM,
          class Callbacks = MatmulCallBackFunc<>, MATMUL_POLICY_DEFAULT_OF(MatmulPolicy)>
class MatmulClient
    : public ascsim::matmul::Setters<ascsim::matmul::Products, A, B, C, Bias, Config, Callbacks, MATMUL_POLICY> {
    using Result = typename C::T;

public:
    template <class T> void SetWorkspace(const T* start, int) { this->worker.workspace = (char*)start; }
    template <class T> void SetWorkspace(GlobalTensor<T>& tensor) {
        this->worker.workspace = ascsim::matmul::Place(tensor).start;
    }
    void SetLocalWorkspace(const LocalTensor<uint8_t>& scratch) { this->worker.scratch = scratch; }

    // The server takes these from each request.
    void SetSubBlockIdx(uint8_t) {}
    void SetBatchNum(int32_t, int32_t) {}
    uint8_t GetSubBlockIdx() { return ascsim::sub_block_idx; }

    template <bool IsSync = true> bool Iterate(bool adds_to_last = false) {
        return this->worker.iterate(IsSync, adds_to_last);
    }
    template <bool IsSync = true, class T> bool Iterate(bool, const LocalTensor<T>&) {
        ascsim::fail("no-overload", "a vector core cannot leave a result at CO1", "define `ASCENDC_CUBE_ONLY`");
    }

    template <bool IsSync = true>
    void GetTensorC(const GlobalTensor<Result>& c, uint8_t atomic = 0, bool is_sequential = false) {
        this->worker.store({c, atomic, is_sequential}, IsSync);
    }
    template <bool IsSync = true, bool Pads = false>
    void GetTensorC(const LocalTensor<Result>& c, uint8_t atomic = 0, bool is_sequential = false, uint32_t height = 0,
                    uint32_t width = 0, uint32_t source_gap = 0, uint32_t target_gap = 0) {
        ascsim::matmul::PaddedRows rows = {height, width, source_gap, target_gap};
        this->worker.store_locally({c, atomic, is_sequential}, Pads ? &rows : nullptr);
    }
    template <bool IsSync = true>
    void GetTensorC(const GlobalTensor<Result>& c, const LocalTensor<Result>& copy, uint8_t atomic = 0,
                    bool is_sequential = false) {
        GetTensorC<IsSync>(c, atomic, is_sequential);
        this->worker.copy_to_ub(copy, ascsim::matmul::Place(c).start);
    }
    template <bool IsSync = true> GlobalTensor<Result> GetTensorC(uint8_t = 0, bool = false) {
        return next_in_workspace(this->worker.tile_bytes());
    }
    void AsyncGetTensorC(const LocalTensor<Result>& c) { this->worker.store_locally({c}, nullptr, false); }
    void WaitGetTensorC() { ascsim::set_and_wait(HardEvent::MTE2_V); }

    template <bool IsSync = true>
    void IterateAll(const GlobalTensor<Result>& c, uint8_t atomic = 0, bool is_sequential = false,
                    bool is_awaited_later = false, bool is_skipped = false) {
        is_skipped ? this->worker.skip_product(IsSync)
                   : this->worker.iterate_all({c, atomic, is_sequential}, IsSync, is_awaited_later);
    }
    template <bool IsSync = true>
    void IterateAll(const LocalTensor<Result>& c, uint8_t = 0, bool = false, bool is_awaited_later = false) {
        this->worker.iterate_all({c}, IsSync, is_awaited_later);
    }
    void WaitIterateAll() { this->worker.await_whole(PhyPosIsUB(C::pos)); }

    template <bool IsSync = true, bool IsAwaitedLater = false, class Tensor>
    void IterateBatch(const Tensor& c, uint32_t left, uint32_t right, bool is_sequential, uint32_t left_stride = 0,
                      uint32_t right_stride = 0, uint32_t = 0, bool adds_to_last = false, uint8_t atomic = 0) {
        this->worker.iterate_batch({{c, atomic, is_sequential}, adds_to_last, {left_stride, right_stride}}, left, right,
                                   IsSync, IsAwaitedLater);
    }
    template <bool IsSync = true, bool IsAwaitedLater = false>
    void IterateNBatch(uint32_t count, uint32_t left, uint32_t right, bool is_sequential, uint32_t left_stride = 0,
                       uint32_t right_stride = 0, uint32_t = 0, bool adds_to_last = false, uint8_t atomic = 0) {
        this->worker.iterate_batches(count, {{{}, atomic, is_sequential}, adds_to_last, {left_stride, right_stride}},
                                     left, right, IsSync, IsAwaitedLater);
    }
    void WaitIterateBatch() { this->worker.await_whole(false); }

    template <bool IsSync = true> GlobalTensor<Result> GetBatchTensorC(uint32_t left, uint32_t right, bool = false) {
        return next_in_workspace(this->worker.batch_bytes(Std::max(left, right)));
    }
    template <bool IsSync = true>
    void GetBatchTensorC(const LocalTensor<Result>& c, uint32_t left, uint32_t right, bool = false) {
        this->worker.get_batch(c, left, right);
    }
    template <bool IsSync = true, class... Operands> auto GetBatchC(const Operands&... operands) {
        return GetBatchTensorC<IsSync>(operands...);
    }

private:
    GlobalTensor<Result> next_in_workspace(int64_t bytes) {
        GlobalTensor<Result> tensor;
        tensor.SetGlobalBuffer((Result*)this->worker.next_in_workspace(bytes), bytes / sizeof(Result));
        return tensor;
    }
};

}  // namespace AscendC
