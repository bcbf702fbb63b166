// `Fixpipe`, and the calls that set the fixpipe's registers.
#pragma once

#include "ascsim/cpp/cube/results.h"

namespace ascsim::cube_unit {

// Each `prepare` sets the registers of a layout, and returns the copy that these parameters describe.
inline Store prepare(const AscendC::FixpipeParamsV220& params, const AscendC::FixpipeConfig& config, Hardware target) {
    if (IS_950 && config.format == CO2Layout::COLUMN_MAJOR) {
        fail("no-overload", "FixpipeParamsV220 cannot describe a copy to columns", "use FixpipeParamsArch3510");
    }
    if (IS_950 && (config.format == CO2Layout::NZ ? params.nSize > AscendC::BLOCK_CUBE : params.ndNum > 1)) {
        differs_from_page(
            "on the 950 the vendor's code passes these strides on unconverted, as ascsim does: `dstStride` "
            "of NZ counts elements, and `srcNdStride` rows",
            "use FixpipeParamsArch3510 on the 950");
    }
    Store store = fitted_to_target({params, target, config.format});
    if (store.layout == CO2Layout::ROW_MAJOR) set_batch(params.ndNum, params.srcNdStride, params.dstNdStride);
    return store;
}

template <CO2Layout Layout>
Store prepare(const AscendC::FixpipeParamsArch3510<Layout>& params, const AscendC::FixpipeConfig& config,
              Hardware target) {
    if (!IS_950) not_on_this_product("Fixpipe with FixpipeParamsArch3510 or FixpipeParamsC310");
    if (target != Hardware::GM && config.isToUB != (target == Hardware::UB)) {
        fail("constraint",
             Message("the target lies in %s, but `isToUB` sends the result to that address of %s", space_name(target),
                     config.isToUB ? "UB" : "L1"),
             "pass a FixpipeConfig whose second member says where the target lies");
    }
    if (params.preReluMode != AscendC::ReluMode::NO_RELU ||
        params.preClipReluMode != AscendC::ClipReluMode::NOCLIP_RELU) {
        not_simulated("`preReluMode` and `preClipReluMode`, which the vendor's code reads only on other chips",
                      "use `reluEn`");
    }
    if (target == Hardware::UB && params.dualDstCtl && params.reluEn) {
        report("warning", "constraint", "the vendor rules out `reluEn` in a copy to both vector cores",
               "copy to one core at a time, or apply `Relu` there");
    }
    const auto& batch = params.params;
    if constexpr (Layout == CO2Layout::ROW_MAJOR) set_batch(batch.ndNum, batch.srcNdStride, batch.dstNdStride);
    if constexpr (Layout == CO2Layout::COLUMN_MAJOR) {
        set_batch(batch.dnNum, batch.srcNzMatrixStride, batch.dstDnMatrixStride);
        issue("asc_set_l0c2gm_channel_para", {uint64_t(batch.srcNzC0Stride) << 48});
    }
    return fitted_to_target({params, target, Layout, params.reluEn, params.dualDstCtl, params.subBlockId});
}

template <class Dst, class Src, class Params>
void fixpipe(const Dst& dst, const Src& src, const Params& params, const AscendC::FixpipeConfig& config,
             const uint64_t* words = nullptr) {
    if (!runs_on_cube()) return;
    Route route = route_of(dst, src);
    bool has_target = route.to == Hardware::GM || route.to == Hardware::L1 || (IS_950 && route.to == Hardware::UB);
    if (route.from != Hardware::L0C || !has_target) {
        no_route("Fixpipe", route, "it copies from CO1 to global memory or L1, and on the 950 to UB");
    }
    Store store = prepare(params, config, route.to);
    if (words) return store_with_words(pointer_of(dst), pointer_of(src), words, store);
    store_whole(pointer_of(dst), pointer_of(src), store);
}

template <class Dst, class Src, class S>
void fixpipe_in_bursts(const Dst& dst, const Src& src, const AscendC::FixpipeParams<S>& bursts,
                       const uint64_t* words = nullptr) {
    using namespace AscendC;
    const Nz2NdParams& batch = bursts.nz2ndParams;
    if (batch.nz2ndEn && !batch.originalNSize) {
        fail("range", "with `nz2ndEn`, `originalNSize` must not be 0", "set it to the number of columns");
    }
    uint16_t rows = bursts.burstLen / 2, columns = batch.nz2ndEn ? batch.originalNSize : bursts.cburstNum * BLOCK_CUBE;
    uint32_t burst_in_target = batch.nz2ndEn ? 0 : bursts.burstLen * sizeof(typename Dst::PrimType) / sizeof(float);
    FixpipeParamsV220 params(columns, rows, AlignUp(rows, BLOCK_CUBE) + bursts.srcStride * BLOCK_CUBE,
                             burst_in_target + bursts.dstStride, bursts.reluEn, bursts.quantParams.quantPre,
                             bursts.quantParams.deqScalar, batch.ndNum, batch.srcNdStride, batch.dstNdStride,
                             bursts.unitFlag);
    bool needs_words = scaling_of(params.quantPre) == Scaling::BY_COLUMN;
    fixpipe(dst, src, params, batch.nz2ndEn ? CFG_ROW_MAJOR : CFG_NZ, needs_words ? words : nullptr);
}

inline void set_tables(uint32_t slopes, uint32_t words, bool clears_unit_flags) {
    if (runs_on_cube()) issue("asc_set_l0c2gm_config", {slopes / 64, words / 128, clears_unit_flags});
}

}  // namespace ascsim::cube_unit

namespace AscendC {

// A workspace in L1 holds a quantisation word for each column.
#define ASCSIM_FIXPIPES(Dst, Params)                                                             \
    template <class T, class U, const FixpipeConfig& config = CFG_ROW_MAJOR>                     \
    void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src, const Params& params) {           \
        ascsim::cube_unit::fixpipe(dst, src, params, config);                                    \
    }                                                                                            \
    template <class T, class U, const FixpipeConfig& config = CFG_ROW_MAJOR, class S = uint64_t> \
    void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src, const LocalTensor<S>& workspace,  \
                 const Params& params) {                                                         \
        ascsim::cube_unit::fixpipe(dst, src, params, config, ascsim::pointer_of(workspace));     \
    }
#define ASCSIM_BURST_FIXPIPES(Dst)                                                                        \
    template <class T, class U, class S = PrimT<U>>                                                       \
    void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src, const FixpipeParams<S>& params) {          \
        ascsim::cube_unit::fixpipe_in_bursts(dst, src, params);                                           \
    }                                                                                                     \
    template <class T, class U, class S, class V = PrimT<U>>                                              \
    void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src, const LocalTensor<S>& workspace,           \
                 const FixpipeParams<V>& params) {                                                        \
        ascsim::cube_unit::fixpipe_in_bursts(dst, src, params, (uint64_t*)ascsim::pointer_of(workspace)); \
    }
ASCSIM_FIXPIPES(GlobalTensor, FixpipeParamsV220)
ASCSIM_FIXPIPES(LocalTensor, FixpipeParamsV220)
ASCSIM_FIXPIPES(GlobalTensor, FixpipeParamsArch3510<config.format>)
ASCSIM_FIXPIPES(LocalTensor, FixpipeParamsArch3510<config.format>)
#if __NPU_ARCH__ == 2201
ASCSIM_BURST_FIXPIPES(GlobalTensor)
ASCSIM_BURST_FIXPIPES(LocalTensor)
#endif
#undef ASCSIM_FIXPIPES
#undef ASCSIM_BURST_FIXPIPES

template <class T>
void SetFixPipeConfig(const LocalTensor<T>& slopes, const LocalTensor<T>& words, bool clears_unit_flags = false) {
    ascsim::cube_unit::set_tables(slopes.GetPhyAddr(), words.GetPhyAddr(), clears_unit_flags);
}

// Kernels also pass a tensor of L0C, only to clear the unit flags. The register has 8 bits for each address.
template <class T, bool IsSlopes = false>
void SetFixPipeConfig(const LocalTensor<T>& table, bool clears_unit_flags = false) {
    uint32_t address = table.GetPhyAddr();
    ascsim::cube_unit::set_tables(IsSlopes ? address % (256 * 64) : 0, IsSlopes ? 0 : address % (256 * 128),
                                  clears_unit_flags);
}

inline void SetFixpipeNz2ndFlag(uint16_t matrices, uint16_t src_stride,
                                std::conditional_t<ascsim::IS_950, uint32_t, uint16_t> dst_stride) {
    if (ascsim::runs_on_cube()) ascsim::cube_unit::set_batch(matrices, src_stride, dst_stride);
}

inline void SetFixpipePreQuantFlag(uint64_t word) {
    if (ascsim::runs_on_cube()) ascsim::issue("asc_set_l0c_copy_prequant", {word});
}

inline void SetFixPipeClipRelu(uint64_t) { ascsim::cube_unit::only_on_other_chips("SetFixPipeClipRelu"); }

template <class T> void SetFixPipeAddr(const LocalTensor<T>&, uint16_t) {
    ascsim::cube_unit::only_on_other_chips("SetFixPipeAddr");
}

}  // namespace AscendC
