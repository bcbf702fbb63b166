// Two more ways to hand out on-chip memory: TBufPool for phases that share it, and LocalMemAllocator without a TPipe.
#pragma once

#include "ascsim/cpp/framework/arena.h"

namespace AscendC {

template <TPosition Position, uint32_t Buffers = 4> class TBufPool {
public:
    static constexpr TPosition poolPos = Position;
    static constexpr int32_t bufSize = Buffers;

    ~TBufPool() { arena.drain(); }

    template <class Queue> bool InitBuffer(Queue& queue, uint8_t count, uint32_t bytes) {
        arena.give_to_queue(queue, count, [&](int) { return arena.take(bytes); });
        return check_count();
    }

    template <TPosition At> bool InitBuffer(TBuf<At>& buffer, uint32_t bytes) {
        arena.give_to_buffer(buffer, arena.take(bytes));
        return check_count();
    }

    template <class Pool> bool InitBufPool(Pool& pool, uint32_t bytes) {
        return pool.arena.assign(arena.take(bytes), arena.free_mutexes), true;
    }

    template <class Pool, class Other> bool InitBufPool(Pool& pool, uint32_t bytes, Other& shared) {
        return pool.arena.share(bytes, shared.arena), true;
    }

    void Reset() { arena.reset(Position); }

    ascsim::PoolArena arena;

private:
    bool check_count() const {
        if (arena.count > bufSize) {
            ascsim::report("error", "limit",
                           ascsim::Message("this pool has room for %d buffers, not %d", bufSize, arena.count),
                           "raise the second template argument of `TBufPool`");
        }
        return true;
    }
};

// Makes a class of the program's own a pool, which then writes its own `InitBuffer`.
#define EXTERN_IMPL_BUFPOOL(Pool, position, buffers_at_most)                                                     \
public:                                                                                                          \
    static constexpr ::AscendC::TPosition poolPos = position;                                                    \
    static constexpr int32_t bufSize = buffers_at_most;                                                          \
    ~Pool() { Reset(); }                                                                                         \
    void Init() { arena = {}; }                                                                                  \
    void Reset() { arena.reset(poolPos); }                                                                       \
    ::AscendC::TBufHandle GetBufHandle(uint8_t index) { return ::AscendC::TBufHandle(arena.buffers() + index); } \
    uint32_t GetCurAddr() const { return arena.next; }                                                           \
    void SetCurAddr(uint32_t address) { arena.next = address; }                                                  \
    uint8_t GetCurBufSize() const { return arena.count; }                                                        \
    void SetCurBufSize(uint8_t count) { arena.count = count; }                                                   \
    ::ascsim::PoolArena arena

// It does not round sizes up: a tensor starts where the last one ends.
template <Hardware Memory = Hardware::UB> class LocalMemAllocator {
public:
    LocalMemAllocator() {
        if (Memory == Hardware::UB && !ascsim::on_cube_core) next_ = ascsim::end_of_arrays("UB");
    }

    uint32_t GetCurAddr() const { return next_; }

    template <TPosition Position, class T> LocalTensor<T> Alloc(uint32_t count) {
        static_assert(GetPhyType(Position) == Memory, "this position does not lie in the allocator's memory");
        LocalTensor<T> tensor(Position, next_, count);
        const char* name = ascsim::take_buffer_name("tensor");
        // Where the last block is not full, a copy may fill it.
        tensor.address_.buffer = ascsim::named_buffer(Memory, name, next_, AlignUp(tensor.GetLength(), ONE_BLK_SIZE));
        next_ += tensor.GetLength();
        return tensor;
    }
    template <TPosition Position, class T, uint32_t Count> LocalTensor<T> Alloc() { return Alloc<Position, T>(Count); }
    template <class T> LocalTensor<T> Alloc(uint32_t count) { return Alloc<GetDefaultPosition(Memory), T>(count); }
    template <class T, uint32_t Count> LocalTensor<T> Alloc() { return Alloc<T>(Count); }

    // These two are for a TensorTrait.
    template <class Trait> LocalTensor<Trait> Alloc() { return Alloc<Trait::tPos, Trait>(Trait::LiteLayoutType::size); }
    template <class Trait, class Layout, class = decltype(&Layout::GetSize)>
    LocalTensor<Trait> Alloc(const Layout& layout) {
        return Alloc<Trait::tPos, Trait>(layout.GetSize());
    }

private:
    uint32_t next_ = 0;
};

}  // namespace AscendC
