// Aligned loads and stores of registers and masks.
#pragma once

#include "ascsim/cpp/reg/halves.h"

namespace ascsim::reg {

// The builtins' names for the members of LoadDist and StoreDist.
// clang-format off
constexpr const char* LOADS[] = {
    "NORM", "BRC_B8", "BRC_B16", "BRC_B32", "", "", "US_B8", "US_B16", "DS_B8", "DS_B16", "BDINTLV", "DINTLV_B8",
    "DINTLV_B16", "UNPK_B8", "UNPK_B16", "BLK", "E2B_B16", "E2B_B32", "UNPK_B32", "DINTLV_B32", "UNPK4_B8",
    "SPLT4CHN_B8", "SPLT2CHN_B8", "SPLT2CHN_B16",
};
constexpr const char* STORES[] = {
    "NORM_B8", "NORM_B16", "NORM_B32", "ONEPT_B8", "ONEPT_B16", "ONEPT_B32", "PK_B16", "PK_B32", "INTLV_B8",
    "INTLV_B16", "PK_B64", "INTLV_B32", "PK4_B32", "MRG4CHN_B8", "MRG2CHN_B8", "MRG2CHN_B16",
};
// clang-format on
constexpr Operand tag(LoadDist dist) { return member(LOADS[int(dist)]); }
constexpr Operand tag(StoreDist dist, size_t width) {
    return member(dist == StoreDist::DIST_NORM ? by_width(width, STORES[0], STORES[1], STORES[2]) : STORES[int(dist)]);
}
constexpr Operand load_tag(MaskDist dist) {
    return member(dist == MaskDist::DIST_NORM ? "NORM" : dist == MaskDist::DIST_US ? "US" : "DS");
}
constexpr Operand store_tag(MaskDist dist) { return member(dist == MaskDist::DIST_NORM ? "NORM" : "PK"); }

// Returns where a call with a post mode works. The pointer moves here, so the program need not wait for the
// interpreter.
template <PostLiteral Post, class T> T* step_bytes(T*& pointer, int64_t bytes) {
    T* moved = reinterpret_cast<T*>(reinterpret_cast<char*>(pointer) + bytes);
    return Post == PostLiteral::POST_MODE_UPDATE ? std::exchange(pointer, moved) : moved;
}
template <PostLiteral Post, class T> T* step(T*& pointer, int64_t count) {
    return step_bytes<Post>(pointer, count * int64_t(sizeof(T)));
}

// Of a count for a tensor of two registers, what falls to the first register of whole elements.
template <class T> constexpr uint32_t share_of_first(uint32_t count) {
    return count < AscendC::VECTOR_REG_WIDTH / sizeof(T) ? count : AscendC::VECTOR_REG_WIDTH / sizeof(T);
}

// `second` is where a tensor of two registers goes on.
template <StoreDist Dist, class T, class R> void store_pair(T* first, T* second, const R& src, const MaskReg& mask) {
    using Half = HalfOf<R>;
    Wholes<R> wholes(src);
    WholeMasks<R> masks(mask);
    for (int each : {0, 1}) {
        issue("vsts",
              {as<Half>(wholes[each]), (Half*)(each ? second : first), 0, tag(Dist, sizeof(Half)), masks[each]});
    }
}

// `offset` is 0 or an address register.
template <StoreDist Dist, class T, class R, class... More>
void store(T* dst, Operand offset, const MaskReg& mask, const R& src, const More&... more) {
    static_assert(!is_pair<R>, "this store takes a tensor of one register");
    const char* name = offset.kind == Operand::REGISTER ? "vst" : "vsts";
    if constexpr (is_wide<R>) {
        issue(name,
              {as<uint32_t>(src), as<uint32_t>(more)..., (uint32_t*)dst, offset, tag(Dist, 4), WholeMasks<R>(mask)[0]});
    } else {
        issue(name, {src, more..., lanes_at(dst), offset, tag(Dist, sizeof(T)), mask});
    }
}

}  // namespace ascsim::reg

namespace AscendC::Reg {

template <class T = DefaultType, LoadDist Dist = LoadDist::DIST_NORM, class R> void LoadAlign(R& dst, T* src) {
    using namespace ascsim::reg;
    if constexpr (is_pair<R>) {
        using Half = HalfOf<R>;
        constexpr LoadDist planes = is_wide<R> ? LoadDist::DIST_DINTLV_B32 : LoadDist::DIST_DINTLV_B16;
        ascsim::issue("vlds", {as<Half>(dst), as<Half>(dst, 1), (Half*)src, 0, tag(planes)});
    } else {
        ascsim::issue("vlds", {dst, lanes_at(src), 0, tag(Dist)});
    }
}

template <class T = DefaultType, PostLiteral Post, LoadDist Dist = LoadDist::DIST_NORM, class R>
void LoadAlign(R& dst, T*& src, int32_t stride) {
    LoadAlign<T, Dist>(dst, ascsim::reg::step<Post>(src, stride));
}

template <class T = DefaultType, LoadDist Dist = LoadDist::DIST_NORM, class R>
void LoadAlign(R& dst, T* src, const AddrReg& offset) {
    static_assert(!ascsim::reg::is_pair<R>, "a load with an address register takes a tensor of one register");
    ascsim::issue("vld", {dst, ascsim::reg::lanes_at(src), offset, ascsim::reg::tag(Dist)});
}

template <class T = DefaultType, LoadDist Dist, class R> void LoadAlign(R& dst0, R& dst1, T* src) {
    ascsim::issue("vlds", {dst0, dst1, ascsim::reg::lanes_at(src), 0, ascsim::reg::tag(Dist)});
}

template <class T = DefaultType, PostLiteral Post, LoadDist Dist, class R>
void LoadAlign(R& dst0, R& dst1, T*& src, int32_t stride) {
    LoadAlign<T, Dist>(dst0, dst1, ascsim::reg::step<Post>(src, stride));
}

template <class T = DefaultType, LoadDist Dist, class R>
void LoadAlign(R& dst0, R& dst1, T* src, const AddrReg& offset) {
    ascsim::issue("vld", {dst0, dst1, ascsim::reg::lanes_at(src), offset, ascsim::reg::tag(Dist)});
}

template <class T = DefaultType, StoreDist Dist = StoreDist::DIST_NORM, class R>
void StoreAlign(T* dst, const R& src, const MaskReg& mask) {
    using namespace ascsim::reg;
    if constexpr (is_pair<R>)
        store_pair<Dist>(dst, dst + VECTOR_REG_WIDTH / sizeof(T), src, mask);
    else
        store<Dist>(dst, 0, mask, src);
}

template <class T = DefaultType, PostLiteral Post, StoreDist Dist = StoreDist::DIST_NORM, class R>
void StoreAlign(T*& dst, const R& src, int32_t stride, const MaskReg& mask) {
    using namespace ascsim::reg;
    if constexpr (is_pair<R>) {
        int32_t share = share_of_first<T>(stride);
        T* first = step<Post>(dst, share);
        store_pair<Dist>(first, step<Post>(dst, stride - share), src, mask);
    } else {
        store<Dist>(step<Post>(dst, stride), 0, mask, src);
    }
}

template <class T = DefaultType, StoreDist Dist = StoreDist::DIST_NORM, class R>
void StoreAlign(T* dst, const R& src, const AddrReg& offset, const MaskReg& mask) {
    ascsim::reg::store<Dist>(dst, offset, mask, src);
}

template <class T = DefaultType, StoreDist Dist, class R>
void StoreAlign(T* dst, const R& src0, const R& src1, const MaskReg& mask) {
    ascsim::reg::store<Dist>(dst, 0, mask, src0, src1);
}

template <class T = DefaultType, StoreDist Dist, class R>
void StoreAlign(T* dst, const R& src0, const R& src1, const AddrReg& offset, const MaskReg& mask) {
    ascsim::reg::store<Dist>(dst, offset, mask, src0, src1);
}

// Eight blocks, `blockStride` blocks apart.

template <class T = DefaultType, DataCopyMode, class R>
void LoadAlign(R& dst, T* src, uint32_t blockStride, const MaskReg& mask) {
    ascsim::issue("vsldb", {dst, ascsim::reg::lanes_at(src), int32_t(blockStride << 16), mask});
}

template <class T = DefaultType, DataCopyMode Mode, PostLiteral Post, class R>
void LoadAlign(R& dst, T*& src, uint32_t blockStride, uint32_t repeatStride, const MaskReg& mask) {
    LoadAlign<T, Mode>(dst, ascsim::reg::step_bytes<Post>(src, uint16_t(repeatStride) * ONE_BLOCK_SIZE), blockStride,
                       mask);
}

template <class T = DefaultType, DataCopyMode, class R>
void StoreAlign(T* dst, const R& src, uint32_t blockStride, const MaskReg& mask) {
    ascsim::issue("vsstb", {src, ascsim::reg::lanes_at(dst), int32_t(blockStride << 16), mask});
}

template <class T = DefaultType, DataCopyMode Mode, PostLiteral Post, class R>
void StoreAlign(T*& dst, const R& src, uint32_t blockStride, uint32_t repeatStride, const MaskReg& mask) {
    StoreAlign<T, Mode>(ascsim::reg::step_bytes<Post>(dst, uint16_t(repeatStride) * ONE_BLOCK_SIZE), src, blockStride,
                        mask);
}

// Masks. Their offsets count bytes.

template <class T, MaskDist Dist = MaskDist::DIST_NORM> void LoadAlign(MaskReg& dst, T* src) {
    ascsim::issue("plds", {dst, (uint32_t*)src, 0, ascsim::reg::load_tag(Dist)});
}

template <class T, MaskDist Dist = MaskDist::DIST_NORM> void LoadAlign(MaskReg& dst, T* src, const AddrReg& offset) {
    ascsim::issue("pld", {dst, (uint32_t*)src, offset, ascsim::reg::load_tag(Dist)});
}

template <class T, PostLiteral Post, MaskDist Dist = MaskDist::DIST_NORM>
void LoadAlign(MaskReg& dst, T*& src, int32_t offset) {
    LoadAlign<T, Dist>(dst, ascsim::reg::step_bytes<Post>(src, offset));
}

template <class T, MaskDist Dist = MaskDist::DIST_NORM> void StoreAlign(T* dst, const MaskReg& src) {
    ascsim::issue("psts", {src, (uint32_t*)dst, 0, ascsim::reg::store_tag(Dist)});
}

template <class T, MaskDist Dist = MaskDist::DIST_NORM>
void StoreAlign(T* dst, const MaskReg& src, const AddrReg& offset) {
    ascsim::issue("pst", {src, (uint32_t*)dst, offset, ascsim::reg::store_tag(Dist)});
}

template <class T, PostLiteral Post, MaskDist Dist = MaskDist::DIST_NORM>
void StoreAlign(T*& dst, const MaskReg& src, int32_t offset) {
    StoreAlign<T, Dist>(ascsim::reg::step_bytes<Post>(dst, offset), src);
}

}  // namespace AscendC::Reg
