// Loads and stores at any element's address.
#pragma once

#include "ascsim/cpp/reg/aligned.h"

namespace ascsim::reg {

constexpr Operand tag(PostLiteral post) {
    return post == PostLiteral::POST_MODE_UPDATE ? member("POST_UPDATE") : Operand();
}

// Calls `transfer(register, count)` for each register of whole elements.
template <class T, class R, class Transfer> void in_shares(const Wholes<R>& wholes, uint32_t count, Transfer transfer) {
    uint32_t first = share_of_first<T>(count);
    transfer(wholes[0], first);
    transfer(wholes[1], count - first);
}

}  // namespace ascsim::reg

namespace AscendC::Reg {

template <class T> void LoadUnAlignPre(UnalignRegForLoad& state, T* src) {
    ascsim::issue("vldas", {state, ascsim::reg::lanes_at(src)});
}

template <class T> void LoadUnAlignPre(UnalignRegForLoad& state, T* src, const AddrReg& offset) {
    ascsim::issue("vlda", {state, ascsim::reg::lanes_at(src), offset});
}

template <class T = DefaultType, class R> void LoadUnAlign(R& dst, UnalignRegForLoad& state, T* src) {
    ascsim::issue("vldus", {dst, state, ascsim::reg::lanes_at(src)});
}

template <class T = DefaultType, PostLiteral Post = PostLiteral::POST_MODE_UPDATE, class R>
void LoadUnAlign(R& dst, UnalignRegForLoad& state, T*& src, uint32_t stride) {
    using namespace ascsim::reg;
    static_assert(Post == PostLiteral::POST_MODE_UPDATE, "LoadUnAlign with a stride always moves its pointer");
    auto load = [&](auto& into, uint32_t count) {
        ascsim::issue("vldus", {into, state, lanes_at(step<Post>(src, count)), count, tag(Post)});
    };
    if constexpr (is_pair<R>) {
        Wholes<R> wholes(dst, Unread{});
        in_shares<T>(wholes, stride, load);
        wholes.write_back();
    } else {
        load(dst, stride);
    }
}

// For 64-bit elements too, the vendor's call counts `increment` in 32-bit words.
template <class T = DefaultType, class R>
void LoadUnAlign(R& dst, UnalignRegForLoad& state, T*& src, AddrReg& offset, uint32_t increment) {
    using Counted = std::conditional_t<sizeof(T) == 8, uint32_t, ascsim::reg::Lane<T>>;
    ascsim::issue("vldu", {ascsim::reg::as<Counted>(dst), state, offset, (Counted*)src, increment});
}

template <class T = DefaultType, PostLiteral Post = PostLiteral::POST_MODE_UPDATE, class R>
void StoreUnAlign(T*& dst, const R& src, UnalignRegForStore& state, uint32_t stride) {
    using namespace ascsim::reg;
    auto store = [&](const auto& from, uint32_t count) {
        ascsim::issue("vstus", {state, count, from, lanes_at(dst), tag(Post)});
        step<Post>(dst, count);
    };
    if constexpr (is_pair<R>)
        in_shares<T>(Wholes<R>(src), stride, store);
    else
        store(src, stride);
}

template <class T, PostLiteral Post = PostLiteral::POST_MODE_UPDATE>
void StoreUnAlignPost(T*& dst, UnalignRegForStore& state, int32_t stride) {
    ascsim::issue("vstas", {state, ascsim::reg::lanes_at(dst), stride, ascsim::reg::tag(Post)});
    ascsim::reg::step<Post>(dst, stride);
}

template <class T = DefaultType, PostLiteral Post = PostLiteral::POST_MODE_UPDATE, class R>
void StoreUnAlign(T*& dst, const R& src, UnalignRegForStore& state, AddrReg& offset) {
    ascsim::issue("vstu", {state, offset, src, ascsim::reg::lanes_at(dst), ascsim::reg::tag(Post)});
}

template <class T> void StoreUnAlignPost(T*& dst, UnalignRegForStore& state, const AddrReg& offset) {
    ascsim::issue("vsta", {state, ascsim::reg::lanes_at(dst), offset});
}

// The lanes that the last `Squeeze` kept. The AR register says how far the stream has come.
template <class T = DefaultType, PostLiteral Post = PostLiteral::POST_MODE_UPDATE, class R>
void StoreUnAlign(T* dst, const R& src, UnalignRegForStore& state) {
    ascsim::issue("vstur", {state, src, ascsim::reg::lanes_at(dst), ascsim::reg::tag(Post)});
}

template <class T> void StoreUnAlignPost(T* dst, UnalignRegForStore& state) {
    ascsim::issue("vstar", {state, ascsim::reg::lanes_at(dst)});
}

// One bit for each lane of T.
template <class T> void StoreUnAlign(T*& dst, const MaskReg& src, UnalignRegForStore& state) {
    static_assert(SupportBytes<T, 2, 4>(), "a mask is stored unaligned for elements of 16 or 32 bits");
    using Word = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;
    T* at = ascsim::reg::step_bytes<PostLiteral::POST_MODE_UPDATE>(dst, VECTOR_REG_WIDTH / sizeof(T) / 8);
    ascsim::issue("pstu", {state, src, (Word*)at});
}

template <class T = DefaultType, class R> void Load(R& dst, T* src) {
    using namespace ascsim::reg;
    static_assert(!is_pair<R>, "Load takes a tensor of one register");
    using Loaded = std::conditional_t<sizeof(T) == 8, int64_t, Lane<T>>;
    ascsim::issue("asc_load", {as<Loaded>(dst), (Loaded*)src});
}

template <class T = DefaultType, class R>
void Store(T* dst, const R& src, uint32_t count = VECTOR_REG_WIDTH / sizeof(T)) {
    UnalignRegForStore tail{ascsim::Named{"tail"}};
    StoreUnAlign(dst, src, tail, count);
    StoreUnAlignPost(dst, tail, 0);
}

}  // namespace AscendC::Reg
