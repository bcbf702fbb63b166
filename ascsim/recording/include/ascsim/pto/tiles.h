// Tile and ConvTile. They refuse nothing that the assembler can refuse at their `.tile` lines.
#pragma once

#include "ascsim/arrays.h"
#include "ascsim/pto/views.h"

namespace ascsim {

constexpr const char* tile_layout(pto::BLayout outer, pto::SLayout inner) {
    constexpr const char* names[2][3] = {{"ND", "ZZ", "ZN"}, {"DN", "NZ", "NN"}};
    return names[int(outer)][int(inner)];
}

template <class Element> struct TypedTile : TileState {
    using DType = Element;
    using TileDType = Element*;
    using TileState::TileState;

    TileDType& data() { return reinterpret_cast<TileDType&>(pointer); }
    const TileDType& data() const { return reinterpret_cast<const TileDType&>(pointer); }
};

inline constexpr pto::BLayout LEFT_LAYOUT = IS_950 ? pto::BLayout::ColMajor : pto::BLayout::RowMajor;

}  // namespace ascsim

namespace pto {

template <TileType Location, class Element, int RowCount, int ColCount, BLayout Outer = BLayout::RowMajor,
          int RowsValid = RowCount, int ColsValid = ColCount, SLayout Inner = SLayout::NoneBox, int FractalBytes = 512,
          auto Pad = PadValue::Null, CompactMode Mode = CompactMode::Null>
struct Tile : ::ascsim::TypedTile<Element> {
    static constexpr TileType Loc = Location;
    static constexpr int Rows = RowCount, Cols = ColCount, Numel = Rows * Cols;
    static constexpr int ValidRow = RowsValid, ValidCol = ColsValid;
    static constexpr BLayout BFractal = Outer;
    static constexpr SLayout SFractal = Inner;
    static constexpr int SFractalSize = FractalBytes;
    static constexpr auto PadVal = Pad;
    static constexpr CompactMode Compact = Mode;
    static constexpr bool isRowMajor = Outer == BLayout::RowMajor, isBoxedLayout = Inner != SLayout::NoneBox;
    static constexpr bool isInnerRowMajor = Inner == SLayout::RowMajor, isInnerColMajor = Inner == SLayout::ColMajor;
    static constexpr int RowStride = isRowMajor ? Cols : 1, ColStride = isRowMajor ? 1 : Rows;

private:
    static constexpr int across = FractalBytes == 1024 ? 16 : FractalBytes == 32 ? 2 : 32 / sizeof(Element);
    static constexpr bool has_boxes = isBoxedLayout || FractalBytes != 512;
    static constexpr int64_t size[2] = {Rows, Cols};
    static constexpr ::ascsim::TileKind description = {int(Loc),
                                                       ::ascsim::space_of(Loc),
                                                       ::ascsim::type_name<Element>(),
                                                       ::ascsim::tile_layout(Outer, Inner),
                                                       FractalBytes,
                                                       int(Mode),
                                                       uint64_t(Pad),
                                                       ValidRow == DYNAMIC,
                                                       ValidCol == DYNAMIC};

public:
    static constexpr int InnerRows = !has_boxes ? 1 : isInnerRowMajor ? 16 : across;
    static constexpr int InnerCols = !has_boxes ? 1 : isInnerRowMajor ? across : 16;
    static constexpr int InnerNumel = InnerRows * InnerCols;

    Tile() : ::ascsim::TypedTile<Element>(description, 2, size) {
        this->fixed_rows = ValidRow, this->fixed_cols = ValidCol;
    }
    Tile(unsigned rows, unsigned cols) : Tile() { SetValidShape(rows, cols); }
    Tile(unsigned count) : Tile() {
        static_assert((ValidRow == DYNAMIC) != (ValidCol == DYNAMIC), "one side of the valid region must be DYNAMIC");
        (ValidRow == DYNAMIC ? this->RowMaskInternal : this->ColMaskInternal) = count;
    }

#define ASCSIM_SIDE(Side)                                                                                     \
    template <int N = Valid##Side, std::enable_if_t<N != DYNAMIC, int> = 0>                                   \
    static constexpr unsigned GetValid##Side() {                                                              \
        return N;                                                                                             \
    }                                                                                                         \
    template <int N = Valid##Side, std::enable_if_t<N == DYNAMIC, int> = 0> unsigned GetValid##Side() const { \
        return this->Side##MaskInternal;                                                                      \
    }                                                                                                         \
    void SetValid##Side(unsigned count) {                                                                     \
        static_assert(Valid##Side == DYNAMIC, "only a DYNAMIC side of the valid region can be set");          \
        this->moved = {}, this->Side##MaskInternal = count;                                                   \
    }
    ASCSIM_SIDE(Row)
    ASCSIM_SIDE(Col)
#undef ASCSIM_SIDE
    void SetValidShape(unsigned rows, unsigned cols) { SetValidRow(rows), SetValidCol(cols); }

    Element GetValue(uint32_t offset) { return this->data()[offset]; }
    void SetValue(uint32_t offset, Element value) { this->data()[offset] = value; }
    bool GetKAligned() const { return this->k_aligned; }
    void SetKAligned(bool is_aligned) { this->moved = {}, this->k_aligned = is_aligned; }

    void SetMadTF32Mode(RoundMode ties = RoundMode::CAST_ROUND) {
        ::ascsim::issue("asc_enable_hf32");
        ::ascsim::issue("asc_enable_hf32_trans", {int(ties) - int(RoundMode::CAST_RINT)});
    }
    void ResetMadMode() { ::ascsim::issue("asc_set_fp32_mode"); }
};

#define ASCSIM_TILES(Name, Location, outer, Inner, bytes)                                                             \
    template <class T, int Rows, int Cols, int ValidRows = Rows, int ValidCols = Cols>                                \
    using Name = Tile<TileType::Location, T, Rows, Cols, outer, ValidRows, ValidCols, SLayout::Inner, bytes>;         \
    template <class T, int Rows, int Cols, int ValidRows = Rows, int ValidCols = Cols>                                \
    using Name##Compact = Tile<TileType::Location, T, Rows, Cols, outer, ValidRows, ValidCols, SLayout::Inner, bytes, \
                               PadValue::Null, CompactMode::Normal>;
ASCSIM_TILES(TileLeft, Left, ::ascsim::LEFT_LAYOUT, RowMajor, 512)
ASCSIM_TILES(TileRight, Right, BLayout::RowMajor, ColMajor, 512)
ASCSIM_TILES(TileAcc, Acc, BLayout::ColMajor, RowMajor, 1024)
ASCSIM_TILES(TileLeftScale, ScaleLeft, BLayout::RowMajor, RowMajor, 32)
ASCSIM_TILES(TileRightScale, ScaleRight, BLayout::ColMajor, ColMajor, 32)
#undef ASCSIM_TILES

template <int... Extents> struct ConvTileShape {
    static constexpr int totalDimCount = sizeof...(Extents), dynamicDimCount = (0 + ... + (Extents == DYNAMIC));
    static constexpr int64_t staticShape[6] = {Extents...};
};

template <TileType Location, class Element, int Size, Layout L, class Shape>
struct ConvTile : ::ascsim::TypedTile<Element> {
    using ShapeType = Shape;
    static constexpr TileType Loc = Location;
    static constexpr Layout layout = L;
    static constexpr int bufferSize = Size, totalDimCount = Shape::totalDimCount;
    static constexpr auto& staticShape = Shape::staticShape;

    template <class... Given, ::ascsim::IfNumbers<Given...> = 0>
    ConvTile(Given... given) : ::ascsim::TypedTile<Element>(description, totalDimCount, staticShape) {
        SetDynamicShape(given...);
    }
    template <class... Given> void SetDynamicShape(Given... given) {
        this->moved = {}, ::ascsim::fill_in(this->extents, totalDimCount, staticShape, {int64_t(given)...});
    }
    int64_t GetShape(int dim) const { return unsigned(dim) < totalDimCount ? this->extents[dim] : -1; }

#define ASCSIM_FIELD(Name, field, Type)                        \
    Type Get##Name() const { return this->convolution.field; } \
    void Set##Name(Type value) { changed().field = value; }
#define ASCSIM_SIDES(Name, field, Type) ASCSIM_FIELD(Name##H, field##_h, Type) ASCSIM_FIELD(Name##W, field##_w, Type)
    ASCSIM_SIDES(Fmap, fmap, uint16_t)
    ASCSIM_SIDES(Filter, filter, uint16_t)
    ASCSIM_SIDES(Dilation, dilation, uint8_t)
    ASCSIM_SIDES(Stride, stride, uint8_t)
    ASCSIM_FIELD(ChannelSize, channel_size, uint16_t)
    ASCSIM_FIELD(Transpose, transpose, bool)
    ASCSIM_FIELD(RepeatStride, repeat_stride, uint16_t)
    ASCSIM_FIELD(RepeatTime, repeat_time, uint8_t)
    ASCSIM_FIELD(RepeatMode, repeat_mode, uint8_t)
    ASCSIM_FIELD(DstStride, dst_stride, uint16_t)
    ASCSIM_FIELD(DstMposition, dst_mposition, uint16_t)
#undef ASCSIM_SIDES
#undef ASCSIM_FIELD

    uint8_t GetPadList(uint8_t side) const { return this->convolution.pad_list[side]; }
    void SetPadList(uint8_t side, uint8_t count) { changed().pad_list[side] = count; }
    const uint8_t* GetPadListArray() const { return this->convolution.pad_list; }
    void SetPadListArray(const uint8_t* counts) { __builtin_memcpy(changed().pad_list, counts, 4); }
    Element GetPadValue() const { return reinterpret_cast<const Element&>(this->convolution.pad_value); }
    void SetPadValue(Element value) { changed().pad_value = ::ascsim::Number(value).bits; }

private:
    static constexpr ::ascsim::TileKind description = {int(Loc), ::ascsim::space_of(Loc),
                                                       ::ascsim::type_name<Element>(), ::ascsim::layout_name(L), 512};
    ::ascsim::Convolution& changed() { return this->moved = {}, this->convolution; }
};

template <class T, class = void> struct is_tile : std::false_type {};
template <class T> struct is_tile<T, std::void_t<decltype(T::Loc), decltype(T::Rows)>> : std::true_type {};
template <class T, class = void> struct is_conv_tile : std::false_type {};
template <class T> struct is_conv_tile<T, std::void_t<decltype(T::Loc), decltype(T::bufferSize)>> : std::true_type {};
template <class T> inline constexpr bool is_tile_data_v = is_tile<T>::value;
template <class T> inline constexpr bool is_conv_tile_v = is_conv_tile<T>::value;

template <class T> constexpr TileLayoutCustom GetTileLayoutCustom() {
    using L = TileLayoutCustom;
    constexpr L layouts[2][3] = {{L::ND, L::ZZ, L::ZN}, {L::DN, L::NZ, L::NONE}};
    return T::isBoxedLayout && T::SFractalSize != 512 ? L::NONE : layouts[int(T::BFractal)][int(T::SFractal)];
}

inline uint64_t GetScaleAddr(const volatile void* operand) { return ::ascsim::address_of(operand) / 16; }

inline void TASSIGN(::ascsim::TileState& tile, uint64_t address) { ::ascsim::assign(tile, address); }
template <size_t Address> void TASSIGN(::ascsim::TileState& tile) { ::ascsim::assign(tile, Address); }

}  // namespace pto
