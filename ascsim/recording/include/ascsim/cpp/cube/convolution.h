// The 3D loads, and the calls that set their registers.
#pragma once

#include "ascsim/cpp/cube/convolution_params.h"
#include "ascsim/cpp/cube/operands.h"

namespace ascsim::cube_unit {

// On the 950 the API keeps this word to itself, and each `LoadData` adds the result's stride and sets the register.
struct KeptRepeat {
    uint64_t word;
    bool is_set;
};

inline uint64_t repeat_word(const AscendC::LoadDataRepeatParam& repeat) {
    if (repeat.repeatMode > 1) fail("range", Message("`repeatMode` must be 0 or 1, found %d", repeat.repeatMode));
    uint64_t stride = IS_950 ? repeat.dstStride : 0;
    return repeat.repeatStride | repeat.repeatTime << 16 | repeat.repeatMode << 24 | stride << 32;
}

inline void set_kept_repeat(uint32_t result_rows) {
    KeptRepeat& kept = per_core<KeptRepeat>();
    if (!kept.is_set) {
        report("warning", "constraint", "on the 950 this load copies nothing until `SetLoadDataRepeat` has been called",
               "call `SetLoadDataRepeat({0, 1, 0})` first; `SetLoadDataRepeatWithStride` is for `LoadDataWithStride`");
    }
    uint64_t stride = kept.word >> 32 ? 0 : AscendC::DivCeil(result_rows, AscendC::BLOCK_CUBE);
    issue("set_l3d_rpt", {kept.word | stride << 32});
}

inline void set_map(uint64_t word, AscendC::FmatrixMode mode) {
    if (runs_on_cube()) issue(mode == AscendC::FmatrixMode::FMATRIX_LEFT ? "set_fmatrix" : "set_fmatrix_b", {word});
}

inline uint64_t pads_word(const uint8_t pads[4]) {
    return pads[0] | pads[1] << 8 | pads[2] << 16 | uint64_t(pads[3]) << 24;
}

inline void set_padding_value(uint64_t bits, size_t size) {
    if (IS_950 && bits > UINT16_MAX) {
        differs_from_page("on the 950 the vendor's code keeps only the low 16 bits of a padding value, as ascsim does",
                          "give all 32 bits to the builtin `set_padding`, and turn `isSetPadding` off");
        bits &= UINT16_MAX;
    }
    issue("set_padding", {size == 1 ? bits * 0x101 : bits});
}

template <class Tensor, class U>
void unroll(const Tensor& dst, const Tensor& src, const AscendC::LoadData3DParamsV2<U>& how) {
    issue(loads_left("LoadData", route_of(dst, src)) ? "asc_copy_l12l0a" : "asc_copy_l12l0b",
          {pointer_of(dst), pointer_of(src), how.kExtension, how.mExtension, how.kStartPt, how.mStartPt, how.strideW,
           how.strideH, how.filterW, how.filterH, how.dilationFilterW, how.dilationFilterH, how.filterSizeW,
           how.filterSizeH, how.enTranspose, how.fMatrixCtrl, how.channelSize});
}

}  // namespace ascsim::cube_unit

namespace AscendC {

inline void SetFmatrix(uint16_t height, uint16_t width, const uint8_t pads[4], const FmatrixMode& mode) {
    ascsim::cube_unit::set_map(width | uint64_t(height) << 16 | ascsim::cube_unit::pads_word(pads) << 32, mode);
}

template <class T> void SetLoadDataPaddingValue(const T value) {
    if (ascsim::runs_on_cube())
        ascsim::cube_unit::set_padding_value(ascsim::cube_unit::bit_pattern(value), sizeof value);
}

inline void SetLoadDataBoundary(uint32_t address) {
    if (ascsim::runs_on_cube()) ascsim::issue("asc_set_l13d_size", {address});
}

inline void SetLoadDataRepeat(const LoadDataRepeatParam& repeat) {
    if (!ascsim::runs_on_cube()) return;
    uint64_t word = ascsim::cube_unit::repeat_word(repeat);
    if (ascsim::IS_950) ascsim::per_core<ascsim::cube_unit::KeptRepeat>() = {word, true};
    if (!ascsim::IS_950 || repeat.dstStride) ascsim::issue("set_l3d_rpt", {word});
}

inline void SetLoadDataRepeatWithStride(const LoadDataRepeatParamWithStride& repeat) {
    if (!ascsim::IS_950) ascsim::not_on_this_product("SetLoadDataRepeatWithStride");
    if (ascsim::runs_on_cube()) ascsim::issue("set_l3d_rpt", {ascsim::cube_unit::repeat_word(repeat)});
}

// Takes the repeats and the result's stride from the register, as every 3D load does on A2 and A3.
template <class T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG, class U = PrimT<T>>
void LoadDataWithStride(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<U>& params) {
    if (!ascsim::runs_on_cube()) return;
    if (config.isSetFMatrix) SetFmatrix(params.l1H, params.l1W, params.padList, FmatrixMode::FMATRIX_LEFT);
    if (config.isSetPadding) SetLoadDataPaddingValue(params.padValue);
    bool is_empty = config.isSetFMatrix && !params.fMatrixCtrl && !(params.l1H && params.l1W);
    if (!is_empty) ascsim::cube_unit::unroll(dst, src, params);
}

template <class T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG, class U = PrimT<T>>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<U>& params) {
    if (!ascsim::runs_on_cube()) return;
    if (ascsim::IS_950) ascsim::cube_unit::set_kept_repeat(params.enTranspose ? params.kExtension : params.mExtension);
    LoadDataWithStride<T, config>(dst, src, params);
}

// The older spellings for bfloat16, which do not name the type.
template <const IsResetLoad3dConfig& config, class T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<bfloat16_t>& params) {
    LoadData<T, config>(dst, src, params);
}

template <const IsResetLoad3dConfig& config, class T>
void LoadDataWithStride(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                        const LoadData3DParamsV2<bfloat16_t>& params) {
    LoadDataWithStride<T, config>(dst, src, params);
}

template <class T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2Pro& params) {
    if (!ascsim::runs_on_cube()) return;
    uint16_t part[4];
    uint8_t filter[8], no_pads[4] = {};
    __builtin_memcpy(part, &params.extConfig, sizeof part);
    __builtin_memcpy(filter, &params.filterConfig, sizeof filter);
    LoadData3DParamsV2<int> unpacked(no_pads, 0, 0, params.channelSize, part[0], part[1], part[2], part[3], filter[0],
                                     filter[1], filter[2], filter[3], filter[4], filter[5], params.enTranspose, false,
                                     0, params.filterSizeW, params.filterSizeH, params.fMatrixCtrl);
    ascsim::cube_unit::unroll(dst, src, unpacked);
}

template <class T, const IsResetLoad3dConfig& = IS_RESER_LOAD3D_DEFAULT_CONFIG, class U = PrimT<T>>
void LoadData(const LocalTensor<T>&, const LocalTensor<T>&, const LoadData3DParamsV1<U>&) {
    ascsim::cube_unit::only_on_other_chips("LoadData with LoadData3DParamsV1", "use LoadData3DParamsV2");
}

}  // namespace AscendC
