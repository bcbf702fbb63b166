// The copies that change a matrix's layout: into NZ, back to rows, and out of L0C.
#pragma once

#include "ascsim/cpp/copies/blocks.h"
#include "ascsim/cpp/copies/matrix_params.h"
#include "ascsim/cpp/cube/results.h"
#include "ascsim/cpp/framework/pipe.h"

namespace ascsim::copies {

using AscendC::Nd2NzParams;

constexpr uint32_t MOST_BURSTS = 4095;
constexpr uint32_t PANEL = 16;  // the columns of a fractal in L0C, whatever their type

inline uint32_t smaller(uint32_t a, uint32_t b) { return a < b ? a : b; }

// `instruction` tells whether the source's lines are rows or columns.
template <class T>
void load_nz_to_l1(const char* instruction, T* dst, T* src, const Nd2NzParams& shape, bool small_c0) {
    // These instructions have no 64-bit form, and on A2 and A3 none for uint16_t.
    using Bits = std::conditional_t<std::is_same_v<Carrier<T>, uint16_t>, int16_t, Carrier<T>>;
    using Element = std::conditional_t<sizeof(T) == 8, T, Bits>;
    if (!shape.ndNum || !shape.nValue || !shape.dValue) return;
    if constexpr (IS_950) {
        uint64_t matrix_stride = uint16_t(shape.dstNzMatrixStride * sizeof(T) / BLOCK);
        issue("asc_set_gm2l1_nz_para", {shape.ndNum | uint64_t(shape.dstNzNStride) << 16 |
                                        uint64_t(shape.dstNzC0Stride) << 32 | matrix_stride << 48});
        uint64_t src_matrix_stride = shape.ndNum > 1 ? shape.srcNdMatrixStride * sizeof(T) : 0;
        issue(instruction, {(Element*)dst, (Element*)src, shape.srcDValue * sizeof(T), 0, shape.nValue, shape.dValue,
                            src_matrix_stride, small_c0});
    } else {
        issue(instruction,
              {(Element*)dst, (Element*)src, shape.ndNum, shape.nValue, shape.dValue, shape.srcNdMatrixStride,
               shape.srcDValue, shape.dstNzC0Stride, shape.dstNzNStride, shape.dstNzMatrixStride});
    }
}

// No instruction does this: the API copies one panel of columns at a time.
template <class T> void load_nz_to_ub(T* dst, T* src, const Nd2NzParams& shape) {
    constexpr uint32_t blocks = !IS_950 && std::is_same_v<T, float> ? 2 : 1, width = blocks * BLOCK / sizeof(T);
    uint32_t rows = shape.nValue, columns = shape.dValue, line = shape.srcDValue;
    if (!shape.ndNum || !rows || !columns) return;
    if (shape.ndNum > 1 || shape.srcNdMatrixStride || shape.dstNzMatrixStride || shape.dstNzNStride != blocks ||
        (rows > 255 && line != columns)) {
        not_simulated("this copy to NZ in UB, on which the vendor's page and code disagree",
                      Message("copy one matrix, with matrix strides of 0 and a `dstNzNStride` of %u; past 255 rows, "
                              "`srcDValue` must be `dValue`",
                              blocks));
    }
    if (blocks > 1) {
        report("note", "disputed", "floats go to UB in panels of 16 columns, as in the vendor's code; its page says 8");
    } else if (columns % width) {
        report("note", "disputed",
               "the last panel is filled up as by DataCopyPad, as in the vendor's code; its page says "
               "with zeros");
    }
    for (uint32_t column = 0; column < columns; column += width) {
        uint32_t length = smaller(width, columns - column) * sizeof(T);
        T* panel = dst + column / width * shape.dstNzC0Stride * (BLOCK / sizeof(T));
        for (uint32_t row = 0; row < rows; row += MOST_BURSTS) {
            DataCopyExtParams bursts(smaller(MOST_BURSTS, rows - row), length, line * sizeof(T) - length,
                                     blocks - whole_blocks(length) / BLOCK, 0);
            load_padded(Hardware::UB, carried(panel + row * width), carried(src + row * line + column), bursts, {});
        }
    }
}

// The vector pipe lays the matrix out in the stack buffer, from where it goes to L1 in one piece.
template <class T> void pass_nz_to_l1(T* dst, T* src, const Nd2NzParams& shape) {
    uint32_t rows = shape.nValue, panels = shape.dValue * sizeof(T) / BLOCK, width = BLOCK / sizeof(T);
    if (shape.ndNum != 1 || !rows || !panels || shape.dValue % width) {
        fail("constraint", "from UB to L1, DataCopy takes one matrix whose rows are whole blocks",
             "set `ndNum` to 1, and `dValue` to a multiple of 32 bytes");
    }
    if (shape.srcDValue != shape.dValue || shape.dstNzNStride != 1 || (panels > 1 && shape.dstNzC0Stride != rows)) {
        not_simulated("a copy from UB to NZ in L1 with gaps, which the vendor's page has and its code ignores",
                      "set `srcDValue` to `dValue`, `dstNzC0Stride` to `nValue`, and `dstNzNStride` to 1");
    }
    AscendC::LocalTensor<T> stack;
    AscendC::PopStackBuffer<T, AscendC::TPosition::LCM>(stack);
    T* laid_out = pointer_of(stack);
    for (uint32_t panel = 0; panel < panels; ++panel) {
        for (uint32_t row = 0; row < rows; row += MOST_BURSTS) {
            copy_blocks({Hardware::UB, Hardware::UB}, laid_out + (panel * rows + row) * width,
                        src + (row * panels + panel) * width,
                        DataCopyParams(smaller(MOST_BURSTS, rows - row), 1, panels - 1, 0));
        }
    }
    set_and_wait(AscendC::HardEvent::V_MTE3);
    copy_blocks({Hardware::UB, Hardware::L1}, dst, laid_out, DataCopyParams(1, panels * rows, 0, 0));
}

// The `bursts` go to global memory, from where the cube core loads a matrix of that `shape`.
template <class T> void stage_nz_for_l1(T* dst, T* src, const DataCopyExtParams& bursts, const Nd2NzParams& shape) {
    if (shape.ndNum != 1) fail("constraint", "from UB to L1, a copy takes one matrix", "set `ndNum` to 1");
    if (!has_bytes(bursts) || !shape.nValue) return;
    uint64_t written = (bursts.blockCount - 1) * uint64_t(bursts.blockLen + bursts.dstStride) + bursts.blockLen;
    uint64_t read = ((shape.nValue - 1) * uint64_t(shape.srcDValue) + shape.dValue) * sizeof(T);
    T* staged = reinterpret_cast<T*>(room_on_the_way_to_l1(written > read ? written : read));
    kfc::ExpectingUndefined unused_parts;
    store_padded(Hardware::UB, carried(staged), carried(src), bursts);
    kfc::load_through_server([=] { load_nz_to_l1("asc_copy_gm2l1_nd2nz", dst, staged, shape, false); });
}

template <class T> void store_rows(T* dst, T* src, const AscendC::Nz2NdParamsFull& shape) {
    uint32_t rows = shape.nValue, columns = shape.dValue, line = shape.dstDStride;
    if (columns % PANEL && !IS_950) {
        report("warning", "alignment", Message("`dValue` should be a multiple of 16, found %u", columns),
               "copy the last columns with DataCopyPad");
    }
    // The vendor's code steps from row to row by the blocks that it copies, which need not be those of a panel.
    if (sizeof(T) == 1 || (columns % PANEL && sizeof(T) > (IS_950 ? 4 : 2))) {
        not_simulated("this copy from NZ to ND, on whose source the vendor's page and code disagree",
                      "use a type of at least 16 bits, and a `dValue` that is a multiple of 16");
    }
    for (uint32_t matrix = 0; matrix < shape.ndNum; ++matrix) {
        for (uint32_t column = 0; column < columns; column += PANEL) {
            uint32_t length = smaller(PANEL, columns - column) * sizeof(T);
            T* panel = src + matrix * shape.srcNdMatrixStride * PANEL * PANEL + column * shape.srcNStride;
            T* target = dst + matrix * shape.dstNdMatrixStride + column;
            for (uint32_t row = 0; row < rows; row += MOST_BURSTS) {
                DataCopyExtParams bursts(smaller(MOST_BURSTS, rows - row), length,
                                         (PANEL * sizeof(T) - whole_blocks(length)) / BLOCK, line * sizeof(T) - length,
                                         0);
                store_padded(Hardware::UB, carried(target + row * line), carried(panel + row * PANEL), bursts);
            }
        }
    }
}

template <class Dst, class U>
void store_result(const Dst& dst, const AscendC::LocalTensor<U>& src, const AscendC::DataCopyCO12DstParams& how) {
    Route route = route_of(dst, src);
    if (!route.is(Hardware::L0C, Hardware::GM) && !route.is(Hardware::L0C, Hardware::L1)) {
        no_route("DataCopy with DataCopyCO12DstParams", route, "it copies from CO1 to L1 or to global memory");
    }
    if (!runs_on_cube()) return;
    cube_unit::check_sid(how.sid);
    bool counts_blocks = IS_950 && !how.nz2ndEn;  // where the instruction counts elements
    uint32_t stride = counts_blocks ? how.dstStride * BLOCK / sizeof(typename Dst::PrimType) : how.dstStride;
    cube_unit::ResultCopy copy{how.nSize,    how.mSize, how.srcStride, stride,          false,
                               how.quantPre, 0,         how.unitFlag,  how.channelSplit};
    auto layout = how.nz2ndEn ? AscendC::CO2Layout::ROW_MAJOR : AscendC::CO2Layout::NZ;
    cube_unit::issue_store(pointer_of(dst), pointer_of(src), {copy, route.to, layout, how.reluPre});
}

}  // namespace ascsim::copies

namespace AscendC {

template <class T, bool small_c0 = false>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Nd2NzParams& shape) {
    using namespace ascsim::copies;
    using ascsim::pointer_of;
    static_assert(ascsim::IS_950 || !small_c0, "only the 950 has enableSmallC0");
    if (end_of(dst) == Hardware::L1) {
        auto *to = pointer_of(dst), *from = pointer_of(src);
        load_on_cube(dst, [=] { load_nz_to_l1("asc_copy_gm2l1_nd2nz", to, from, shape, small_c0); });
    } else if (end_of(dst) == Hardware::UB && !small_c0) {
        if (ascsim::runs_on_vector()) load_nz_to_ub(pointer_of(dst), pointer_of(src), shape);
    } else {
        no_route("this DataCopy with Nd2NzParams", route_of(dst, src));
    }
}

template <class T, bool small_c0 = false>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Dn2NzParams& shape) {
    using namespace ascsim::copies;
    if (!ascsim::IS_950) ascsim::not_on_this_product("DataCopy with Dn2NzParams");
    if (end_of(dst) != Hardware::L1) no_route("DataCopy with Dn2NzParams", route_of(dst, src));
    if (!ascsim::runs_on_cube()) return;
    Nd2NzParams same(shape.dnNum, shape.nValue, shape.dValue, shape.srcDnMatrixStride, shape.srcDValue,
                     shape.dstNzC0Stride, shape.dstNzNStride, shape.dstNzMatrixStride);
    load_nz_to_l1("asc_copy_gm2l1_dn2nz", ascsim::pointer_of(dst), ascsim::pointer_of(src), same, small_c0);
}

template <class T> void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Nd2NzParams& shape) {
    using namespace ascsim::copies;
    Route route = route_of(dst, src);
    if (!route.is(Hardware::UB, Hardware::L1)) no_route("DataCopy with Nd2NzParams", route);
    if (!ascsim::runs_on_vector()) return;
    if (ascsim::IS_950) return pass_nz_to_l1(ascsim::pointer_of(dst), ascsim::pointer_of(src), shape);
    uint32_t bytes = shape.nValue * shape.dValue * sizeof(PrimT<T>) / BLOCK * BLOCK;
    stage_nz_for_l1(ascsim::pointer_of(dst), ascsim::pointer_of(src), DataCopyExtParams(1, bytes, 0, 0, 0), shape);
}

template <class T>
void DataCopyPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& bursts,
                 const Nd2NzParams& shape) {
    using namespace ascsim::copies;
    Route route = route_of(dst, src);
    if (!route.is(Hardware::UB, Hardware::L1)) no_route("DataCopyPad", route);
    if (ascsim::runs_on_vector()) stage_nz_for_l1(ascsim::pointer_of(dst), ascsim::pointer_of(src), bursts, shape);
}

template <class T>
void DataCopyPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& bursts,
                 const Nd2NzParams& shape) {
    DataCopyPad(dst, src, ascsim::copies::widened(bursts), shape);
}

template <class T> void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Nz2NdParamsFull& shape) {
    using namespace ascsim::copies;
    if (end_of(src) != Hardware::UB) no_route("DataCopy with Nz2NdParamsFull", route_of(dst, src));
    if (ascsim::runs_on_vector()) store_rows(ascsim::pointer_of(dst), ascsim::pointer_of(src), shape);
}

template <class T, class U>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyCO12DstParams& how) {
    ascsim::copies::store_result(dst, src, how);
}

template <class T, class U>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyCO12DstParams& how) {
    ascsim::copies::store_result(dst, src, how);
}

}  // namespace AscendC
