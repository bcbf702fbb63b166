// What a kernel's parameters point at besides tensors: workspaces and lists of tensors.
#pragma once

#include "ascsim/cpp/copies/padded.h"
#include "ascsim/cpp/framework/pipe.h"
#include "ascsim/cpu_twin.h"

namespace ascsim {

struct SystemWorkspace {
    uint8_t* start;
};

}  // namespace ascsim

inline uint8_t* GetSysWorkSpacePtr() {
    if (ascsim::is_launched_on_twin()) return ascsim::system_workspace_of_twin();
    return ascsim::per_core<ascsim::SystemWorkspace>().start;
}
inline void SetSysWorkSpacePtr(uint8_t* workspace) { ascsim::per_core<ascsim::SystemWorkspace>().start = workspace; }

namespace ascsim {

// The rewriter calls this at a kernel's start. The parameter that is marked `__kfc_workspace__` moves on to the user's
// part.
template <class Pointer> void split_workspace(Pointer& parameter) {
    if (!parameter || is_launched_on_twin()) return;
    SetSysWorkSpacePtr((uint8_t*)parameter);
    parameter = Pointer((uint8_t*)parameter + AscendC::RESERVED_WORKSPACE);
}

// Fills global memory from the stack buffer, of which it uses no more than `most_bytes`.
template <class T>
void fill_from_stack(AscendC::GlobalTensor<T> output, uint64_t count, AscendC::PrimT<T> value, uint32_t most_bytes) {
    using namespace AscendC;
    LocalTensor<T> stack;
    PopStackBuffer<T, TPosition::VECCALC>(stack);
    uint32_t most = Std::min(stack.GetSize(), uint32_t(most_bytes / sizeof value));
    if (!most) fail("out-of-bounds", "this call needs some free UB, and the pipe's buffers take it all");
    set_and_wait(HardEvent::MTE3_V);  // the vendor's compiler orders the call's own buffer
    Duplicate(stack, value, most);
    set_and_wait(HardEvent::V_MTE3);
    for (uint64_t done = 0; done < count; done += most) {
        uint32_t bytes = Std::min(uint64_t(most), count - done) * sizeof value;
        DataCopyPad(output[done], stack, DataCopyExtParams(1, bytes, 0, 0, 0));
    }
}

}  // namespace ascsim

namespace AscendC {

using ::GetSysWorkSpacePtr, ::SetSysWorkSpacePtr;

inline void SetSysWorkspaceForce(uint8_t* workspace) { SetSysWorkSpacePtr(workspace); }
inline void SetSysWorkspace(uint8_t* workspace) {
    if (!ascsim::per_core<ascsim::SystemWorkspace>().start) SetSysWorkSpacePtr(workspace);
}

// On a device the system's workspace comes first. The CPU twin keeps it apart, so its tests allocate none.
inline uint8_t* GetUserWorkspace(uint8_t* workspace) {
#ifdef ASCENDC_CPU_DEBUG
    return workspace;
#else
    if (ascsim::is_launched_on_twin()) return workspace;
    return (GetSysWorkSpacePtr() ? GetSysWorkSpacePtr() : workspace) + RESERVED_WORKSPACE;
#endif
}

template <class T> void InitOutput(GlobalTensor<T> output, uint32_t count, PrimT<T> value = 0) {
    if (ascsim::runs_on_vector()) ascsim::fill_from_stack(output, count, value, MAX_REPEAT_TIMES * ONE_BLK_SIZE);
}

template <class T> class TensorDesc {
public:
    void SetShapeAddr(uint64_t* shape) { shape_ = shape; }
    uint64_t GetDim() const { return rank_; }
    uint64_t GetIndex() const { return index_; }
    uint64_t GetShape(uint32_t dimension) const { return shape_[dimension]; }
    T* GetDataPtr() const { return data_; }

    GlobalTensor<T> GetDataObj() const {
        uint32_t size = sizeof(T);  // the vendor's gives the tensor its bytes as its size
        for (uint32_t i = 0; i < rank_; ++i) size *= shape_[i];
        GlobalTensor<T> tensor;
        tensor.SetGlobalBuffer(data_, size);
        return tensor;
    }

private:
    friend class ListTensorDesc;
    uint32_t rank_ = 0, index_ = 0;
    uint64_t* shape_ = nullptr;
    T* data_ = nullptr;
};

// A list is 64-bit words: the offset of its pointers in bytes; for each tensor a head and its shape; the pointers.
// A head has the rank in its low half. In the high half the first has the list's length, or each has its number.
class ListTensorDesc {
public:
    ListTensorDesc() = default;
    ListTensorDesc(void* list, uint32_t = -1, uint32_t = -1) { Init(list); }

    void Init(void* list, uint32_t = -1, uint32_t = -1) {
        auto* words = static_cast<const uint64_t*>(list);
        heads_ = words + 1, pointers_ = words + words[0] / sizeof *words;
        uint64_t first = *heads_;
        rank_ = uint32_t(first);
        length_ = first >> 32 ? first >> 32 : (*(pointers_ - (rank_ ? rank_ + 1 : 2)) >> 32) + 1;
    }

    uint32_t GetSize() const { return length_; }

    template <class T> T* GetDataPtr(uint32_t index) const {
        if (index >= length_) {
            ascsim::fail("out-of-bounds", ascsim::Message("a list of %u tensors has no tensor %u", length_, index),
                         "keep the index below `GetSize()`");
        }
        return reinterpret_cast<T*>(pointers_[index]);
    }

    template <class T> void GetDesc(TensorDesc<T>& into, uint32_t index) const {
        into.data_ = GetDataPtr<T>(index), into.rank_ = rank_, into.index_ = index;
        if (rank_ && !into.shape_)
            ascsim::fail("constraint", "`GetDesc` has nowhere to put the shape", "call `SetShapeAddr` first");
        for (uint32_t i = 0; i < rank_; ++i) into.shape_[i] = heads_[index * (rank_ + 1) + 1 + i];
    }

private:
    const uint64_t *heads_ = nullptr, *pointers_ = nullptr;
    uint32_t rank_ = 0, length_ = 0;
};

}  // namespace AscendC
