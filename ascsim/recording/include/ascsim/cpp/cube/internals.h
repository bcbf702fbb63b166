// Names from inside the vendor's implementation, which real operators and CATLASS call.
#pragma once

#include "ascsim/cpp/cube/convolution.h"
#include "ascsim/cpp/cube/fixpipe.h"
#include "ascsim/cpp/cube/fractal_loads.h"
#include "ascsim/cpp/cube/products.h"

namespace AscendC {

template <class T, class... Rest> void LoadDataImpl(const LocalTensor<T>& dst, const Rest&... rest) {
    LoadData(dst, rest...);
}

template <class T, const IsResetLoad3dConfig& config, class Params>
void LoadDataImpl(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Params& params) {
    LoadData<T, config>(dst, src, params);
}

template <TPosition Dst, TPosition Src, class T, class Params>
void LoadDataImpl(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Params& params) {
    LoadData<Dst, Src>(dst, src, params);
}

template <class... Operands> void MmadImpl(const Operands&... operands) { Mmad(operands...); }
template <class... Operands> void MmadMxImpl(const Operands&... operands) { MmadMx(operands...); }
template <class... Operands> void LoadDataWithSparseCal(const Operands&... operands) {
    LoadDataWithSparse(operands...);
}

template <class T> void Load3DSetPaddingCal(const T value) { SetLoadDataPaddingValue(value); }
inline void Load3DSetFMatrixCal(uint64_t word) { ascsim::cube_unit::set_map(word, FmatrixMode::FMATRIX_LEFT); }
inline void Load3DSetFMatrixBCal(uint64_t word) { ascsim::cube_unit::set_map(word, FmatrixMode::FMATRIX_RIGHT); }

inline void Load3DSetFMatrixCal(uint16_t height, uint16_t width, const uint8_t pads[4]) {
    SetFmatrix(height, width, pads, FmatrixMode::FMATRIX_LEFT);
}

inline void Load3DSetFMatrixBCal(uint16_t height, uint16_t width, const uint8_t pads[4]) {
    SetFmatrix(height, width, pads, FmatrixMode::FMATRIX_RIGHT);
}

template <class T>
void SetFixPipeConfigImpl(const LocalTensor<T>& slopes, const LocalTensor<T>& words, bool clears_unit_flags = false) {
    SetFixPipeConfig(slopes, words, clears_unit_flags);
}

template <class T, bool IsSlopes = false>
void SetFixPipeConfigImpl(const LocalTensor<T>& table, bool clears_unit_flags = false) {
    SetFixPipeConfig<T, IsSlopes>(table, clears_unit_flags);
}

}  // namespace AscendC
