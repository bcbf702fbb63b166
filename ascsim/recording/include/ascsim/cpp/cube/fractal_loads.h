// The 2D loads, which move whole fractals into L1, L0A and L0B, and the fills.
#pragma once

#include "ascsim/cpp/cube/load_params.h"
#include "ascsim/cpp/cube/operands.h"

namespace ascsim::cube_unit {

using AscendC::LoadData2DParams;
using AscendC::LoadData2DParamsV2;

inline Operand switched(const char* name, bool is_on) { return is_on ? option(name, true) : Operand(); }

inline void check_rising(uint8_t address_mode) {
    if (address_mode) has_no_effect("addrMode", "on this path", "load one fractal or square at a time");
}

inline void check_untransposed(bool transposes) {
    if (transposes) has_no_effect("ifTranspose", "from global memory", "transpose on the way from L1 to A2 or B2");
}

inline void load_grid(Route route, Operand dst, Operand src, const LoadData2DParamsV2& grid) {
    if (!IS_950) not_on_this_product("LoadData with LoadData2DParamsV2");
    if (route.from == Hardware::GM) {
        if (route.to != Hardware::L1) no_route("LoadData", route, "load to A1 or B1 first");
        check_sid(grid.sid);
        check_untransposed(grid.ifTranspose);
        issue("set_mte2_src_para", {uint64_t(grid.srcStride)});
        issue("asc_copy_gm2l1",
              {dst, src, grid.mStartPosition, grid.kStartPosition, grid.dstStride, grid.mStep, grid.kStep, 0, 0});
        return;
    }
    const char* left = grid.ifTranspose ? "asc_copy_l12l0a_transpose" : "asc_copy_l12l0a";
    const char* right = grid.ifTranspose ? "asc_copy_l12l0b_transpose" : "asc_copy_l12l0b";
    issue(loads_left("LoadData", route) ? left : right, {dst, src, grid.mStartPosition, grid.kStartPosition, grid.mStep,
                                                         grid.kStep, int16_t(grid.srcStride), grid.dstStride});
}

inline void load_run(Route route, Operand dst, Operand src, const LoadData2DParams& run) {
    const char* name;
    if (route.from != Hardware::GM) {
        name = loads_left("LoadData", route) ? "asc_copy_l12l0a" : "asc_copy_l12l0b";
    } else if (route.to == Hardware::L0A || route.to == Hardware::L0B) {
        name = route.to == Hardware::L0A ? "asc_copy_gm2l0a" : "asc_copy_gm2l0b";
    } else if (route.to == Hardware::L1) {
        name = "asc_copy_gm2l1";
    } else {
        no_route("LoadData", route, "it loads to A1, B1, A2 or B2");
    }
    check_sid(run.sid);
    if (route.to != Hardware::L1) check_rising(run.addrMode);
    if (route.from == Hardware::GM) check_untransposed(run.ifTranspose);
    issue(name, {dst, src, run.startIndex, run.repeatTimes, run.srcStride, run.dstGap,
                 switched("enable_addr_decrement", run.addrMode && route.to == Hardware::L1),
                 switched("transpose", run.ifTranspose && route.from != Hardware::GM)});
}

// The 950 has no runs. The vendor's code makes a grid with a column for each repeat, which is not always the same.
template <class T> void load_run_as_grid(Route route, T* dst, T* src, const LoadData2DParams& run) {
    bool is_from_gm = route.from == Hardware::GM,
         is_one_by_one = run.ifTranspose && route.is(Hardware::L1, Hardware::L0B);
    const char* help = "use LoadData2DParamsV2 on the 950";
    check_rising(run.addrMode);
    if (run.startIndex && is_one_by_one) {
        has_no_effect("startIndex", "on the 950 when it transposes to B2", help);
    } else if (run.startIndex && run.srcStride != 1) {
        differs_from_page("on the 950 the vendor's code multiplies `startIndex` by `srcStride`, as ascsim does", help);
    }
    if (is_from_gm && run.srcStride != 1) {
        differs_from_page("on the 950 the vendor's code loads `srcStride` fractals in each repeat, as ascsim does",
                          help);
    }
    LoadData2DParamsV2 grid(0, run.startIndex, is_from_gm ? uint8_t(run.srcStride) : 1, run.repeatTimes,
                            int16_t(run.srcStride), run.dstGap + 1, run.ifTranspose, run.sid);
    if (!is_one_by_one) return load_grid(route, dst, src, grid);
    grid.kStep = 1;
    for (int i = 0; i < run.repeatTimes; ++i) {
        grid.kStartPosition = i;
        load_grid(route, dst + i * grid.dstStride * AscendC::BYTE_PER_FRACTAL / sizeof(T), src, grid);
    }
}

template <class Dst, class Src> void load(const Dst& dst, const Src& src, LoadData2DParams run) {
    using T = typename Src::PrimType;
    if (!runs_on_cube()) return;
    if constexpr (IS_950) {
        load_run_as_grid(route_of(dst, src), pointer_of(dst), pointer_of(src), run);
    } else {
        if (bits_of<T> == 4 && std::exchange(run.ifTranspose, false)) {
            has_no_effect("ifTranspose", "on 4-bit matrices", "use LoadDataWithTranspose");
        }
        using Moved = std::conditional_t<AscendC::SupportType<T, int16_t, uint16_t>(), half, T>;
        load_run(route_of(dst, src), (Moved*)pointer_of(dst), (Moved*)pointer_of(src), run);
    }
}

template <class Dst, class Src> void load(const Dst& dst, const Src& src, const LoadData2DParamsV2& grid) {
    if (runs_on_cube()) load_grid(route_of(dst, src), matrix_of(dst), matrix_of(src), grid);
}

// `squares` counts as the chip's own instruction does.
inline void load_squares(Route route, Operand dst, Operand src, bool is_4_bit,
                         const AscendC::LoadData2dTransposeParamsV2& squares) {
    bool is_left = loads_left("LoadDataWithTranspose", route);
    check_rising(squares.addrMode);
    if (IS_950) {
        if (is_left) no_route("LoadDataWithTranspose", route, "use LoadData with LoadData2DParamsV2 and `ifTranspose`");
        issue("asc_copy_l12l0b_trans", {dst, src, squares.startIndex, squares.repeatTimes, squares.srcStride,
                                        squares.dstGap, squares.dstFracGap, squares.srcFracGap});
    } else {
        const char* right = is_4_bit ? "load_cbuf_to_cb_transpose_s4" : "asc_copy_l12l0b_trans";
        issue(is_left ? "asc_copy_l12l0a_trans" : right,
              {dst, src, squares.startIndex, squares.repeatTimes, squares.srcStride, squares.dstGap, false,
               squares.dstFracGap});
    }
}

inline void fill(Hardware memory, Operand dst, Operand value, uint64_t runs, uint64_t blocks, uint64_t gap) {
    if (memory != Hardware::L1 && memory != Hardware::L0A && memory != Hardware::L0B) {
        fail("no-overload", Message("this call fills L1, L0A or L0B, found %s", space_name(memory)),
             "fill UB with `Duplicate`");
    }
    if ((runs | blocks | gap) > INT16_MAX) {
        fail("range", Message("`repeatTimes`, `blockNum` and `dstGap` must be 0 to 32767, found %lu, %lu and %lu", runs,
                              blocks, gap));
    }
    const char* name = memory == Hardware::L1    ? "asc_fill_l1"
                       : memory == Hardware::L0A ? "asc_fill_l0a"
                                                 : "asc_fill_l0b";
    issue(name, {dst, value, config("asc_fill_value_config", runs | blocks << 16 | gap << 32)});
}

}  // namespace ascsim::cube_unit

namespace AscendC {

#define ASCSIM_2D_LOAD(Src, Params)                                                                        \
    template <class T> void LoadData(const LocalTensor<T>& dst, const Src<T>& src, const Params& params) { \
        ascsim::cube_unit::load(dst, src, params);                                                         \
    }
ASCSIM_2D_LOAD(LocalTensor, LoadData2DParams)
ASCSIM_2D_LOAD(GlobalTensor, LoadData2DParams)
ASCSIM_2D_LOAD(LocalTensor, LoadData2DParamsV2)
ASCSIM_2D_LOAD(GlobalTensor, LoadData2DParamsV2)
#undef ASCSIM_2D_LOAD

// A matrix with its MX scales, which go to a sixteenth of its address in a buffer of their own.
template <class T, class U = T>
void LoadData(const LocalTensor<U>& dst, const LocalTensor<T>& src, const LocalTensor<fp8_e8m0_t>& scales,
              const LoadData2DParamsV2& grid, const LoadData2DMxParams& scale_grid) {
    if (!ascsim::runs_on_cube()) return;
    ascsim::cube_unit::load(dst, src, grid);
    ascsim::issue(
        ascsim::memory_of(dst) == Hardware::L0A ? "asc_copy_l12l0a_mx" : "asc_copy_l12l0b_mx",
        {dst.address_.bufferAddr / 16, ascsim::pointer_of(scales), scale_grid.xStartPosition, scale_grid.yStartPosition,
         scale_grid.xStep, scale_grid.yStep, scale_grid.srcStride, scale_grid.dstStride});
}

template <class T>
void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData2dTransposeParams& run) {
    using namespace ascsim;
    if (!runs_on_cube()) return;
    int unit = IS_950 && sizeof(PrimT<T>) != 2 ? 2 : 1;
    LoadData2dTransposeParamsV2 squares(run.startIndex * unit, run.repeatTimes, run.srcStride * unit, run.dstGap,
                                        run.dstFracGap, 0, run.addrMode);
    cube_unit::load_squares(copies::route_of(dst, src), pointer_of(dst), pointer_of(src), bits_of<PrimT<T>> == 4,
                            squares);
}

template <class T>
void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const LoadData2dTransposeParamsV2& squares) {
    using namespace ascsim;
    if (!runs_on_cube()) return;
    if (!IS_950) not_on_this_product("LoadDataWithTranspose with LoadData2dTransposeParamsV2");
    cube_unit::load_squares(copies::route_of(dst, src), pointer_of(dst), pointer_of(src), bits_of<PrimT<T>> == 4,
                            squares);
}

template <class T = int8_t, class U = uint8_t>
void LoadDataWithSparse(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& indices,
                        const LoadData2DParams& run) {
    using namespace ascsim;
    if (!runs_on_cube()) return;
    issue("asc_copy_l12l0b_sparse",
          {pointer_of(dst), pointer_of(src), (int8_t*)pointer_of(indices), run.startIndex, run.repeatTimes});
}

template <class T, class U = PrimT<T>> void Fill(const LocalTensor<T>& dst, const InitConstValueParams<U>& params) {
    using namespace ascsim;
    if (!runs_on_cube()) return;
    uint32_t word = cube_unit::bit_pattern(params.initValue) * (sizeof(U) == 2 ? 0x10001 : 1);
    Operand value = SupportType<U, half, bfloat16_t>() ? Operand(params.initValue) : Operand(word);
    cube_unit::fill(memory_of(dst), pointer_of(dst), value, params.repeatTimes, params.blockNum, params.dstGap);
}

template <class T, class U = PrimT<T>>
void InitConstValue(const LocalTensor<T>& dst, const InitConstValueParams<U>& params) {
    Fill(dst, params);
}

template <class T> void LoadDataUnzip(const LocalTensor<T>&, const GlobalTensor<T>&) {
    ascsim::cube_unit::only_on_other_chips("LoadDataUnzip");
}

template <class T> void LoadUnzipIndex(const GlobalTensor<T>&, uint32_t) {
    ascsim::cube_unit::only_on_other_chips("LoadUnzipIndex");
}

}  // namespace AscendC
