// LocalTensor and GlobalTensor.
#pragma once

#include "ascsim/arrays.h"
#include "ascsim/cpp/framework/positions.h"
#include "ascsim/cpp/framework/traits.h"

namespace AscendC {

using TBufHandle = uint8_t*;

struct TBuffAddr {
    uint32_t dataLen = 0;  // in bytes
    uint32_t bufferAddr = 0;
    TBufHandle bufferHandle = nullptr;
    uint8_t logicPos = uint8_t(TPosition::MAX);
    void* buffer = nullptr;  // the start of the named buffer that it lies in, if it has one
};

template <class T> class LocalTensor {
public:
    using PrimType = PrimT<T>;

    LocalTensor() = default;
    explicit LocalTensor(const TBuffAddr& address) : address_(address) {}
    LocalTensor(TPosition position, uint32_t address, uint32_t count) {
        address_ = {uint32_t(ascsim::bytes_of<PrimType>(count)), address, nullptr, uint8_t(position)};
    }

    int32_t GetPosition() const { return address_.logicPos; }
    uint32_t GetSize() const { return uint64_t(address_.dataLen) * 8 / ascsim::bits_of<PrimType>; }
    template <class U> LocalTensor<U> ReinterpretCast() const { return LocalTensor<U>(address_); }

    LocalTensor operator[](uint32_t offset) const {
        LocalTensor rest = *this;
        uint32_t bytes = ascsim::bytes_of<PrimType>(offset);
        rest.address_.bufferAddr += bytes;
        rest.address_.dataLen -= bytes < address_.dataLen ? bytes : address_.dataLen;
        return rest;
    }

    TBuffAddr address_;
};

template <class T> class GlobalTensor {
public:
    using PrimType = PrimT<T>;

    void SetGlobalBuffer(PrimType* start, uint64_t count = 0) { address_ = start, bufferSize_ = count; }

    GlobalTensor operator[](uint64_t offset) const {
        GlobalTensor rest = *this;
        rest.address_ = (PrimType*)((char*)address_ + ascsim::bytes_of<PrimType>(offset));
        return rest;
    }

    PrimType* address_ = nullptr;
    uint64_t bufferSize_ = 0;
};

}  // namespace AscendC

namespace ascsim {

template <class T> AscendC::Hardware memory_of(const AscendC::LocalTensor<T>& tensor) {
    return AscendC::GetPhyType(AscendC::TPosition(tensor.GetPosition()));
}

// The operand for a tensor. Every call of the API gets its pointers here.
template <class T> AscendC::PrimT<T>* pointer_of(const AscendC::LocalTensor<T>& tensor) {
    const AscendC::TBuffAddr& at = tensor.address_;
    void* start = at.buffer ? at.buffer : pointer_at(space_name(memory_of(tensor)), 0);
    return (AscendC::PrimT<T>*)((char*)start + (int64_t(at.bufferAddr) - int64_t(address_of(start))));
}

template <class T> AscendC::PrimT<T>* pointer_of(const AscendC::GlobalTensor<T>& tensor) { return tensor.address_; }

}  // namespace ascsim
