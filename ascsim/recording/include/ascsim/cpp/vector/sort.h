// Sorting and merging records of 8 bytes: a score, and a uint32_t index.
#pragma once

#include "ascsim/cpp/vector/back_end.h"

namespace ascsim::vector_unit {

constexpr int RECORD = 8, SORTED_RUN = 32;  // in bytes, and the records that `Sort32` orders at a time

// Merges the runs that `Sort32` has left in `records`, four at a time, until one is left.
template <class T> void merge_runs(T* records, T* scratch, int total) {
    auto at = [](T* start, int record) { return start + record * (RECORD / sizeof(T)); };
    for (int run = SORTED_RUN; run < total; run *= 4) {
        barrier(PIPE_V);
        issue("asc_copy_ub2ub", {scratch, records, total * RECORD});
        barrier(PIPE_V);
        auto merge = [&](int first, int count, int repeats) {
            int lists = (count + run - 1) / run, lengths[4] = {};
            T* starts[4];
            for (int i = 0; i < 4; ++i) starts[i] = at(scratch, first + (i < lists ? i * run : 0));
            for (int i = 0; i < lists; ++i) lengths[i] = at_most(count - i * run, run);
            issue("asc_mrgsort4", {at(records, first), list_of<4>(starts), repeats, lengths[0], lengths[1], lengths[2],
                                   lengths[3], false, (1 << lists) - 1});
        };
        int groups = total / (4 * run), rest = total % (4 * run);
        if (groups) merge(0, 4 * run, groups);
        if (rest > run) merge(total - rest, rest, 1);
    }
    barrier(PIPE_V);
}

}  // namespace ascsim::vector_unit

namespace AscendC {

// How many elements of T so many records take.
template <class T> constexpr uint32_t GetSortLen(uint32_t count) {
    return count * (vector_unit::RECORD / sizeof(PrimT<T>));
}
template <class T> constexpr uint32_t GetSortOffset(uint32_t position) { return GetSortLen<T>(position); }

template <class T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
            int32_t repeatTime) {
    using ascsim::pointer_of;
    if (!ascsim::runs_on_vector()) return;
    ascsim::issue("asc_bitsort", {pointer_of(dst), pointer_of(scores), pointer_of(indices), repeatTime});
}

template <class T, bool isFullSort>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
          const LocalTensor<T>& scratch, int32_t repeatTime) {
    if (!ascsim::runs_on_vector()) return;
    Sort32(dst, scores, indices, repeatTime);
    if (!isFullSort) return;
    vector_unit::merge_runs(ascsim::pointer_of(dst), ascsim::pointer_of(scratch), repeatTime * vector_unit::SORTED_RUN);
}

template <class T> void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& info) {
    if (!ascsim::runs_on_vector()) return;
    // A list that takes no part may be a tensor that was never set, with any length.
    const LocalTensor<T>* lists[] = {&src.src1, &src.src2, &src.src3, &src.src4};
    PrimT<T>* starts[4];
    uint16_t lengths[4];
    for (int i = 0; i < 4; ++i) {
        bool takes_part = info.validBit >> i & 1;
        starts[i] = ascsim::pointer_of(*lists[takes_part ? i : 0]);
        lengths[i] = takes_part ? info.elementLengths[i] : 0;
    }
    ascsim::issue("asc_mrgsort4", {ascsim::pointer_of(dst), ascsim::list_of<4>(starts), info.repeatTimes, lengths[0],
                                   lengths[1], lengths[2], lengths[3], info.ifExhaustedSuspension, info.validBit});
}

inline void GetMrgSortResult(uint16_t& first, uint16_t& second, uint16_t& third, uint16_t& fourth) {
    if (!ascsim::runs_on_vector()) return;
    uint64_t taken = ascsim::ask<uint64_t>("get_vms4_sr");
    first = taken, second = taken >> 16, third = taken >> 32, fourth = taken >> 48;
}

template <class T, bool isExhaustedSuspension = false>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const uint16_t lengths[4], uint32_t sortedNum[4],
             uint16_t validBit, int32_t repeatTime) {
    MrgSort(dst, src, MrgSort4Info(lengths, isExhaustedSuspension, validBit, repeatTime));
    if (!isExhaustedSuspension || !ascsim::runs_on_vector()) return;
    ascsim::set_and_wait(HardEvent::V_S);  // the call returns what the merge has found
    uint16_t taken[4];
    GetMrgSortResult(taken[0], taken[1], taken[2], taken[3]);
    for (int i = 0; i < 4; ++i) sortedNum[i] = taken[i];
}

// Only older chips sort another layout than plain scores.
template <class T> void Concat(LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>&, int32_t) {
    dst = src;
}

template <class T>
void Extract(const LocalTensor<T>& values, const LocalTensor<uint32_t>& indices, const LocalTensor<T>& records,
             int32_t repeatTime) {
    if (!ascsim::runs_on_vector()) return;
    if (!ascsim::IS_950 && sizeof(PrimT<T>) == 2) {
        bool has_room = indices.GetSize() >= 2u * repeatTime * vector_unit::SORTED_RUN;
        ascsim::report(
            has_room ? "note" : "warning", "disputed",
            "for half, the vendor's `Extract` writes twice as many indices as values; ascsim writes one each",
            "leave room for them at the end of `dstIndex`");
    }
    vector_unit::extract(ascsim::pointer_of(values), ascsim::pointer_of(indices), ascsim::pointer_of(records),
                         repeatTime);
}

#define ASCSIM_OLDER_CHIPS_ONLY(NAME)                                            \
    template <class T = void, class... Operands> void NAME(const Operands&...) { \
        ascsim::not_on_this_product("`" #NAME "`");                              \
    }
ASCSIM_OLDER_CHIPS_ONLY(ProposalConcat)
ASCSIM_OLDER_CHIPS_ONLY(ProposalExtract)
ASCSIM_OLDER_CHIPS_ONLY(RpSort16)
ASCSIM_OLDER_CHIPS_ONLY(VectorPadding)
#undef ASCSIM_OLDER_CHIPS_ONLY

template <class T> void MrgSort4(const LocalTensor<T>&, const MrgSortSrcList<T>&, const MrgSort4Info&) {
    ascsim::not_on_this_product("`MrgSort4`");
}

}  // namespace AscendC
