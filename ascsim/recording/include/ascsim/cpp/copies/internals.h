// The vendor's internal copies, which take pointers. They are no part of its API, but real operators call them.
#pragma once

#include "ascsim/cpp/copies/blocks.h"

namespace AscendC {

// The last parameter is a cache hint.
#define ASCSIM_INTERNAL_COPY(from, to)                                                                               \
    template <class T> void DataCopy##from##2##to##Impl(T* dst, T* src, const DataCopyParams& bursts, uint8_t = 0) { \
        using namespace ascsim::copies;                                                                              \
        copy_blocks({Hardware::from, Hardware::to}, carried(dst), carried(src), bursts);                             \
    }
ASCSIM_INTERNAL_COPY(GM, UB)
ASCSIM_INTERNAL_COPY(GM, L1)
ASCSIM_INTERNAL_COPY(UB, GM)
ASCSIM_INTERNAL_COPY(UB, UB)
ASCSIM_INTERNAL_COPY(UB, L1)
ASCSIM_INTERNAL_COPY(L1, GM)
#undef ASCSIM_INTERNAL_COPY

template <class T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPadGm2UBImpl(T* dst, T* src, const DataCopyExtParams& bursts, const DataCopyPadExtParams<T>& pads,
                          uint8_t = 0) {
    using namespace ascsim::copies;
    load_padded(Hardware::UB, carried(dst), carried(src), bursts, padding_of<T>(pads), mode);
}

template <class T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPadGm2UBImpl(T* dst, T* src, const DataCopyParams& bursts, const DataCopyPadParams& pads, uint8_t = 0) {
    using namespace ascsim::copies;
    load_padded(Hardware::UB, carried(dst), carried(src), widened(bursts), padding_of<T>(pads), mode);
}

template <class T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPadUB2GMImpl(T* dst, T* src, const DataCopyExtParams& bursts, uint8_t = 0) {
    using namespace ascsim::copies;
    store_padded(Hardware::UB, carried(dst), carried(src), bursts, mode);
}

template <class T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPadUB2GMImpl(T* dst, T* src, const DataCopyParams& bursts, uint8_t = 0) {
    DataCopyPadUB2GMImpl<T, mode>(dst, src, ascsim::copies::widened(bursts));
}

}  // namespace AscendC
