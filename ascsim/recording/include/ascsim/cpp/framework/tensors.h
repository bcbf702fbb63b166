// LocalTensor and GlobalTensor.
#pragma once

#include "ascsim/cpp/framework/buffers.h"
#include "ascsim/cpp/framework/shapes.h"
#include "ascsim/cpp/framework/traits.h"
#include "ascsim/scalars.h"

namespace ascsim {

// The address may be that of an optional tensor that is not there.
inline void bypass_l2(const void* address, bool loads, bool stores) {
    if (is_in_global_memory(address)) issue("bypass_l2", {(uint8_t*)address, loads, stores});
}

// Both take the address of the byte that holds the element.
template <class T> T load_element(const T* at, uint64_t index) {
    if constexpr (bits_of<T> == 4) {
        return T{uint8_t(at->bits >> index % 2 * 4 & 0xF)};
    } else {
        return *at;
    }
}

template <class T, class Value> void store_element(T* at, uint64_t index, Value value) {
    if constexpr (bits_of<T> == 4) {
        int shift = index % 2 * 4;
        at->bits = (at->bits & (0xF0 >> shift)) | (T{value}.bits & 0xF) << shift;
    } else {
        *at = static_cast<T>(value);
    }
}

}  // namespace ascsim

namespace AscendC {

template <class T> class LocalTensor : public ascsim::Shaped<T> {
public:
    using PrimType = PrimT<T>;

    LocalTensor() = default;
    explicit LocalTensor(const TBuffAddr& address) : address_(address) {}
    LocalTensor(TPosition position, uint32_t address, uint32_t count)
        : address_{bytes(count), address, nullptr, uint8_t(position)} {}
    // These two are for a TensorTrait, which tells the position.
    template <class Trait = T, TPosition Position = Trait::tPos>
    LocalTensor(uint32_t address) : LocalTensor(Position, address, Trait::LiteLayoutType::size) {}
    template <class Layout>
    LocalTensor(uint32_t address, const Layout& layout) : LocalTensor(T::tPos, address, layout.GetSize()) {}

    // `dst = a + b`: the operators return an object whose `Process(dst)` makes the call.
    template <class Expression> auto operator=(const Expression& expression) -> decltype(expression.Process(*this)) {
        return expression.Process(*this);
    }

    ascsim::LocalAddress GetPhyAddr(uint32_t offset = 0) const { return ascsim::used_address(address_, bytes(offset)); }
    int32_t GetPosition() const { return address_.logicPos; }
    TBufHandle GetBufferHandle() const { return address_.bufferHandle; }
    uint32_t GetSize() const { return uint64_t(address_.dataLen) * 8 / ascsim::bits_of<PrimType>; }
    uint32_t GetLength() const { return address_.dataLen; }
    void SetSize(uint32_t count) { address_.dataLen = bytes(count); }
    void SetBufferLen(uint32_t length) { address_.dataLen = length; }
    void SetAddr(const TBuffAddr& address) { address_ = address; }
    void InitBuffer(uint32_t address, uint32_t count) {
        address_ = {bytes(count), address, nullptr, address_.logicPos};
    }
    template <class U> void SetAddrWithOffset(LocalTensor<U>& from, uint32_t offset) {
        address_ = from.address_;
        address_.bufferAddr += offset * sizeof(PrimT<U>);
    }

    void SetUserTag(TTagType tag) { owner().usertag = tag; }
    TTagType GetUserTag() const { return owner().usertag; }

    template <class U> LocalTensor<U> ReinterpretCast() const { return LocalTensor<U>(address_); }

    LocalTensor operator[](uint32_t offset) const {
        LocalTensor rest = *this;
        rest.address_.bufferAddr += bytes(offset);
        rest.address_.dataLen -= bytes(offset) < address_.dataLen ? bytes(offset) : address_.dataLen;
        return rest;
    }

    PrimType GetValue(uint32_t index) const {
        return is_out_of_reach() ? PrimType{} : ascsim::load_element(element(index), index);
    }
    template <class Value> void SetValue(uint32_t index, Value value) const {
        if (!is_out_of_reach()) ascsim::store_element(element(index), index, value);
    }
    PrimType& operator()(uint32_t index) const {
        PrimType* at = element(index);
        ascsim::expect_access(at);
        return *at;
    }

    TBuffAddr address_;

private:
    static uint32_t bytes(uint32_t count) { return ascsim::bytes_of<PrimType>(count); }
    PrimType* element(uint32_t index) const { return static_cast<PrimType*>(GetPhyAddr(index)); }

    // A cube core has no UB: there the API reads zeros, and drops stores.
    bool is_out_of_reach() const {
        return GetPhyType(TPosition(address_.logicPos)) == Hardware::UB && !ascsim::runs_on_vector();
    }

    TBufType& owner() const {
        if (!address_.bufferHandle) ascsim::fail("constraint", "only a tensor of a queue or a `TBuf` has a user tag");
        return *reinterpret_cast<TBufType*>(address_.bufferHandle);
    }
};

template <class T> class GlobalTensor : public ascsim::Shaped<T> {
public:
    using PrimType = PrimT<T>;

    void SetGlobalBuffer(PrimType* start, uint64_t count) { address_ = start, bufferSize_ = count, has_size_ = true; }
    void SetGlobalBuffer(PrimType* start) { address_ = start; }
    void SetAddr(uint64_t offset) { address_ = GetPhyAddr(offset); }

    const PrimType* GetPhyAddr() const { return address_; }
    PrimType* GetPhyAddr(uint64_t offset) const {
        if constexpr (ascsim::bits_of<PrimType> == 4) offset /= 2;
        return address_ + offset;
    }

    uint64_t GetSize() const {
        if (!has_size_) {
            ascsim::report("warning", "undefined", "`GetSize` of a `GlobalTensor` that was given no size",
                           "pass the number of elements to `SetGlobalBuffer`; ascsim goes on with 0");
        }
        return bufferSize_;
    }

    GlobalTensor operator[](uint64_t offset) const {
        GlobalTensor rest = *this;
        rest.SetAddr(offset);
        return rest;
    }

    template <class U> GlobalTensor<U> ReinterpretCast() const {
        GlobalTensor<U> cast;
        cast.address_ = reinterpret_cast<PrimT<U>*>(address_);
        cast.bufferSize_ = bufferSize_ * ascsim::bits_of<PrimType> / ascsim::bits_of<PrimT<U>>;
        cast.cacheMode_ = cacheMode_, cast.has_size_ = has_size_;
        return cast;
    }

    PrimType GetValue(uint64_t index) const { return ascsim::load_element(GetPhyAddr(index), index); }
    void SetValue(uint64_t index, PrimType value) const { ascsim::store_element(GetPhyAddr(index), index, value); }
    PrimType& operator()(uint64_t index) const {
        ascsim::expect_access(address_ + index);
        return address_[index];
    }

    // A hint for the L2 cache, which has no effect on values.
    template <CacheRwMode which = CacheRwMode::RW> void SetL2CacheHint(CacheMode mode) {
        bool is_disabled = mode == CacheMode::CACHE_MODE_DISABLE;
        if (is_disabled || cacheMode_ == CacheMode::CACHE_MODE_DISABLE) {
            ascsim::bypass_l2(address_, is_disabled && which != CacheRwMode::WRITE,
                              is_disabled && which != CacheRwMode::READ);
        }
        cacheMode_ = mode;
    }

    PrimType* address_ = nullptr;
    uint64_t bufferSize_ = 0;
    CacheMode cacheMode_ = CacheMode::CACHE_MODE_NORMAL;
    bool has_size_ = false;
};

}  // namespace AscendC

namespace ascsim {

template <class T> AscendC::Hardware memory_of(const AscendC::LocalTensor<T>& tensor) {
    return AscendC::GetPhyType(AscendC::TPosition(tensor.GetPosition()));
}

// The operand for a tensor. Every call of the API gets its pointers here.
template <class T> AscendC::PrimT<T>* pointer_of(const AscendC::LocalTensor<T>& tensor) {
    return static_cast<AscendC::PrimT<T>*>(tensor.GetPhyAddr());
}

template <class T> AscendC::PrimT<T>* pointer_of(const AscendC::GlobalTensor<T>& tensor) { return tensor.address_; }

}  // namespace ascsim
