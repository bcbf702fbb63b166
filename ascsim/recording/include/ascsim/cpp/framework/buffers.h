// The on-chip buffers that tensors lie in, and their names in the trace.
#pragma once

#include "ascsim/arrays.h"
#include "ascsim/cpp/framework/events.h"
#include "ascsim/cpp/framework/positions.h"

namespace AscendC {

using TBufHandle = uint8_t*;  // points at a TBufType
using TTagType = int32_t;

enum class TBufState : uint8_t { FREE, OCCUPIED, ENQUE, DEQUE };

// One buffer of a queue, or that of a TBuf.
struct TBufType {
    TBufState state = TBufState::FREE;
    HardEvent freeBufEvt = HardEvent::MAX;
    TEventID enQueEvtID = INVALID_TEVENTID, freeBufEvtID = INVALID_TEVENTID;
    MutexID bufId = 0, bufIdAlt = 0;
    uint32_t address = 0, dataLen = 0;
    TTagType usertag = -1;

    const char* name = "";   // of its queue or TBuf
    void* buffer = nullptr;  // the start of its named buffer
    bool is_freed = false;   // by FreeTensor, and not allocated since
    uint8_t channel = 0;     // of a TSCM buffer that has been handed to the Matmul library's server
};

struct TBuffAddr {
    uint32_t dataLen = 0;  // in bytes
    uint32_t bufferAddr = 0;
    TBufHandle bufferHandle = nullptr;
    uint8_t logicPos = uint8_t(TPosition::MAX);
    void* buffer = nullptr;  // the start of the named buffer that it lies in, if it has one
};

}  // namespace AscendC

namespace ascsim {

constexpr int MOST_BUFFERS = 64;  // of one pipe or pool

struct Extent {
    uint64_t address = 0;
    uint32_t bytes = 0;
};

// Takes whole blocks at `next`, and moves it on.
inline Extent take_bytes(uint64_t& next, uint32_t bytes) {
    bytes = AscendC::AlignUp(bytes, AscendC::ONE_BLK_SIZE);
    return {std::exchange(next, next + bytes), bytes};
}

struct NextName {
    const char* name;
};

// The rewriter calls this just before an allocation, with the name that the source has for it.
inline void name_next_buffer(const char* name) { per_core<NextName>().name = name; }

inline const char* take_buffer_name(const char* otherwise) {
    const char* name = std::exchange(per_core<NextName>().name, nullptr);
    return name ? name : otherwise;
}

// Declares a buffer of the trace, and returns its start. One that is empty or does not fit has only raw addresses.
inline void* named_buffer(AscendC::Hardware memory, const char* name, uint64_t address, uint64_t bytes) {
    if (memory == AscendC::Hardware::GM) fail("constraint", Message("`%s` needs a position on the chip", name));
    // The vendor's pipe gives out more of FB than the scales have: the rest is for parameters that are not modelled.
    if (memory == AscendC::Hardware::FIXBUF && address + bytes <= (IS_950 ? 16 : 7) * 1024) {
        uint64_t room = address < size_of(memory) ? size_of(memory) - address : 0;
        if (!room) return nullptr;
        if (bytes > room) bytes = room;
    }
    if (address + bytes > size_of(memory)) {
        report("error", "out-of-bounds",
               Message("`%s` ends at byte %lu of %s, which has %u", name, address + bytes, space_name(memory),
                       size_of(memory)),
               "use smaller tiles or fewer buffers, or reuse memory with a `TBufPool`");
        return nullptr;
    }
    return bytes && address % 32 == 0 ? buffer_at(space_name(memory), name, address, bytes) : nullptr;
}

// The trace tells a queue's buffers apart by their `number`.
inline void place_buffer(AscendC::TBufType& buffer, AscendC::TPosition position, const char* name, Extent extent,
                         int number = -1) {
    buffer = {};
    buffer.name = name, buffer.address = extent.address, buffer.dataLen = extent.bytes;
    Message numbered("%s_%d", name, number);
    buffer.buffer =
        named_buffer(AscendC::GetPhyType(position), number < 0 ? name : numbered.text, extent.address, extent.bytes);
}

inline AscendC::TBuffAddr address_in(AscendC::TBufType& buffer, AscendC::TPosition position) {
    return {buffer.dataLen, buffer.address, AscendC::TBufHandle(&buffer), uint8_t(position), buffer.buffer};
}

// What `LocalTensor::GetPhyAddr` returns: the device's integer, which keeps its named buffer when cast to a pointer.
class LocalAddress {
public:
    LocalAddress(AscendC::Hardware memory, void* buffer, uint64_t address)
        : memory_(memory), buffer_(buffer), address_(address) {}

    operator uint64_t() const { return address_; }
    template <class T> explicit operator T*() const { return static_cast<T*>(pointer_in(space_name(memory_))); }

    void* pointer_in(const char* space) const {
        if (!buffer_ || __builtin_strcmp(space, space_name(memory_))) return pointer_at(space, address_);
        return static_cast<char*>(buffer_) + int64_t(address_ - address_of(buffer_));
    }

    LocalAddress& operator=(uint64_t address) { return *this = LocalAddress(memory_, nullptr, address); }
    LocalAddress& operator+=(uint64_t bytes) { return address_ += bytes, *this; }
    LocalAddress& operator-=(uint64_t bytes) { return address_ -= bytes, *this; }
    template <class I, std::enable_if_t<std::is_integral_v<I>, int> = 0> LocalAddress operator+(I bytes) const {
        return LocalAddress(*this) += bytes;
    }

private:
    AscendC::Hardware memory_;
    void* buffer_;
    uint64_t address_;
};

inline uint64_t printable(LocalAddress address) { return address; }

// Every use of a local tensor's data passes here. The race check tells whether a use after FreeTensor does harm.
inline LocalAddress used_address(const AscendC::TBuffAddr& at, uint32_t bytes = 0) {
    auto* owner = reinterpret_cast<const AscendC::TBufType*>(at.bufferHandle);
    if (owner && owner->is_freed && owner->buffer == at.buffer) {
        report("warning", "constraint", Message("this tensor of `%s` is used after `FreeTensor`", owner->name),
               "free it after its last use: the queue's next tensor may overwrite it at any time");
    }
    return {AscendC::GetPhyType(AscendC::TPosition(at.logicPos)), at.buffer, uint32_t(at.bufferAddr + bytes)};
}

}  // namespace ascsim
