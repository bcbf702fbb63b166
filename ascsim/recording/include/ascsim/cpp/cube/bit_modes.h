// The 950's "bit mode" parameters, which hold the words of an instruction, and the calls that take them.
#pragma once

#include "ascsim/cpp/cube/convolution.h"
#include "ascsim/cpp/cube/fractal_loads.h"
#include "ascsim/cpp/cube/products.h"

namespace ascsim::cube_unit {

class Words {
public:
    void SetConfig0(uint64_t word) { words_[0] = word; }
    void SetConfig1(uint64_t word) { words_[1] = word; }
    uint64_t GetConfig0() const { return words_[0]; }
    uint64_t GetConfig1() const { return words_[1]; }

protected:
    // The second word has bits 64 to 127.
    uint64_t get(int first, int width) const { return words_[first / 64] >> first % 64 & ~(~uint64_t(0) << width); }
    void set(int first, int width, uint64_t value) {
        words_[first / 64] ^= ((get(first, width) ^ value) & ~(~uint64_t(0) << width)) << first % 64;
    }

private:
    uint64_t words_[2] = {};
};

}  // namespace ascsim::cube_unit

namespace AscendC {

#define ASCSIM_FIELD(Name, Type, first, width)           \
    Type Get##Name() const { return get(first, width); } \
    void Set##Name(Type value) { set(first, width, value); }

struct Load2DBitModeParam : ascsim::cube_unit::Words {
    ASCSIM_FIELD(MStartPosition, uint32_t, 0, 16)
    ASCSIM_FIELD(KStartPosition, uint32_t, 16, 16)
    ASCSIM_FIELD(MStep, uint16_t, 32, 8)
    ASCSIM_FIELD(KStep, uint16_t, 40, 8)
    ASCSIM_FIELD(SrcStride, int32_t, 64, 16)
    ASCSIM_FIELD(DstStride, uint16_t, 80, 16)
    uint64_t GetIfTranspose() const { return transposes_; }
    void SetIfTranspose(bool transposes) { transposes_ = transposes; }

    Load2DBitModeParam() {}
    Load2DBitModeParam(const LoadData2DParamsV2& grid) : transposes_(grid.ifTranspose) {
        SetMStartPosition(grid.mStartPosition), SetKStartPosition(grid.kStartPosition);
        SetMStep(grid.mStep), SetKStep(grid.kStep);
        SetSrcStride(grid.srcStride), SetDstStride(grid.dstStride);
    }

private:
    bool transposes_ = false;
};

struct Load3DBitModeParam : ascsim::cube_unit::Words {
    ASCSIM_FIELD(KExtension, uint16_t, 0, 16)
    ASCSIM_FIELD(MExtension, uint16_t, 16, 16)
    ASCSIM_FIELD(KStartPt, uint16_t, 32, 16)
    ASCSIM_FIELD(MStartPt, uint16_t, 48, 16)
    ASCSIM_FIELD(StrideW, uint8_t, 64, 6)
    ASCSIM_FIELD(StrideH, uint8_t, 70, 6)
    ASCSIM_FIELD(FilterW, uint8_t, 76, 8)
    ASCSIM_FIELD(FilterH, uint8_t, 84, 8)
    ASCSIM_FIELD(DilationFilterW, uint8_t, 92, 8)
    ASCSIM_FIELD(DilationFilterH, uint8_t, 100, 8)
    ASCSIM_FIELD(FilterSizeW, bool, 108, 1)
    ASCSIM_FIELD(FilterSizeH, bool, 109, 1)
    ASCSIM_FIELD(Transpose, bool, 110, 1)
    ASCSIM_FIELD(FMatrixCtrl, bool, 111, 1)
    ASCSIM_FIELD(ChannelSize, uint16_t, 112, 16)

    Load3DBitModeParam() {}
    template <class T> Load3DBitModeParam(const LoadData3DParamsV2<T>& from) {
        SetKExtension(from.kExtension), SetMExtension(from.mExtension);
        SetKStartPt(from.kStartPt), SetMStartPt(from.mStartPt);
        SetStrideW(from.strideW), SetStrideH(from.strideH);
        SetFilterW(from.filterW), SetFilterH(from.filterH);
        SetDilationFilterW(from.dilationFilterW), SetDilationFilterH(from.dilationFilterH);
        SetFilterSizeW(from.filterSizeW), SetFilterSizeH(from.filterSizeH);
        SetTranspose(from.enTranspose), SetFMatrixCtrl(from.fMatrixCtrl), SetChannelSize(from.channelSize);
    }
};

// The vendor puts the height first, though the register has the width there, and leaves the pads out when it converts.
struct SetFMatrixBitModeParams : ascsim::cube_unit::Words {
    void SetL1H(uint16_t height) { set(0, 16, height), has_sides_ = true; }
    void SetL1W(uint16_t width) { set(16, 16, width), has_sides_ = true; }
    void SetPadList(const uint8_t pads[4]) { set(32, 32, ascsim::cube_unit::pads_word(pads)), lacks_pads_ = false; }

    SetFMatrixBitModeParams() {}
    template <class T> SetFMatrixBitModeParams(const LoadData3DParamsV2<T>& from) {
        SetL1H(from.l1H), SetL1W(from.l1W);
        lacks_pads_ = ascsim::cube_unit::pads_word(from.padList);
    }

    void report_surprises() const {
        using namespace ascsim::cube_unit;
        if (lacks_pads_) has_no_effect("padList", "on SetFMatrixBitModeParams", "call its `SetPadList`");
        if (has_sides_ && get(0, 16) != get(16, 16)) {
            differs_from_page("the vendor's code puts `SetL1H` where the chip reads the width, as ascsim does",
                              "use the `SetFmatrix` that takes the height and the width");
        }
    }

private:
    bool has_sides_ = false, lacks_pads_ = false;
};

struct MmadBitModeParams : ascsim::cube_unit::Words {
    ASCSIM_FIELD(M, uint16_t, 0, 12)
    ASCSIM_FIELD(K, uint16_t, 12, 12)
    ASCSIM_FIELD(N, uint16_t, 24, 12)
    ASCSIM_FIELD(UnitFlag, uint8_t, 55, 2)
    ASCSIM_FIELD(DisableGemv, bool, 61, 1)
    ASCSIM_FIELD(CmatrixSource, bool, 62, 1)
    ASCSIM_FIELD(CmatrixInitVal, bool, 63, 1)

    MmadBitModeParams() {}
    MmadBitModeParams(const MmadParams& from) {
        SetM(from.m), SetK(from.k), SetN(from.n), SetUnitFlag(from.unitFlag), SetDisableGemv(from.disableGemv);
        SetCmatrixSource(from.cmatrixSource), SetCmatrixInitVal(from.cmatrixInitVal);
    }

    MmadParams unpacked() const {
        MmadParams params(GetM(), GetN(), GetK(), GetUnitFlag(), GetCmatrixSource(), GetCmatrixInitVal());
        params.disableGemv = GetDisableGemv();
        return params;
    }
};

#undef ASCSIM_FIELD

template <TPosition Dst, TPosition Src, class T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Load2DBitModeParam& bits) {
    using namespace ascsim;
    if (!runs_on_cube()) return;
    LoadData2DParamsV2 grid(bits.GetMStartPosition(), bits.GetKStartPosition(), bits.GetMStep(), bits.GetKStep(),
                            bits.GetSrcStride(), bits.GetDstStride(), bits.GetIfTranspose(), 0);
    cube_unit::load_grid({Hardware::L1, GetPhyType(Dst)}, pointer_of(dst), pointer_of(src), grid);
}

template <TPosition Dst, TPosition Src, class T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Load3DBitModeParam& bits) {
    using namespace ascsim;
    if (!runs_on_cube()) return;
    bool is_left = cube_unit::loads_left("LoadData", {Hardware::L1, GetPhyType(Dst)});
    issue(is_left ? "img2colv2_cbuf_to_ca" : "img2colv2_cbuf_to_cb",
          {pointer_of(dst), pointer_of(src), bits.GetConfig0(), bits.GetConfig1()});
}

inline void SetFmatrix(const SetFMatrixBitModeParams& bits, const FmatrixMode& mode) {
    if (ascsim::on_cube_core) bits.report_surprises();
    ascsim::cube_unit::set_map(bits.GetConfig0(), mode);
}

// With biases the sum never starts from 0, and it is still `cmatrixSource` that says whether it starts from them.
#define ASCSIM_BIT_MODE_PRODUCTS(Name)                                                                                 \
    template <class T, class U, class S>                                                                               \
    void Name(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<S>& b,                               \
              const MmadBitModeParams& bits) {                                                                         \
        Name(c, a, b, bits.unpacked());                                                                                \
    }                                                                                                                  \
    template <class T, class U, class S, class V>                                                                      \
    void Name(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<S>& b, const LocalTensor<V>& biases, \
              MmadBitModeParams bits) {                                                                                \
        bits.SetCmatrixInitVal(false);                                                                                 \
        bits.GetCmatrixSource() ? Name(c, a, b, biases, bits.unpacked()) : Name(c, a, b, bits.unpacked());             \
    }
ASCSIM_BIT_MODE_PRODUCTS(Mmad)
ASCSIM_BIT_MODE_PRODUCTS(MmadMx)
#undef ASCSIM_BIT_MODE_PRODUCTS

}  // namespace AscendC
