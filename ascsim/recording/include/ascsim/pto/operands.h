// What PTO's objects hold, without their templates. `runtime/tiles.cpp` describes them as operands.
#pragma once

#include "ascsim/calls.h"

namespace ascsim {

// Set while the trace's own tile or view is where an instruction has moved it. A copy is not that one.
struct Moved {
    bool is_set = false;
    Moved() = default;
    Moved(const Moved&) {}
    void operator=(const Moved&) { is_set = false; }
};

struct Object {
    const char* source_name = nullptr;  // ends at a comma
    Moved moved;
};

struct TileKind {
    int location;
    const char *space, *element, *layout;
    int fractal, compact = 0;
    uint64_t pad = 0;
    bool has_dynamic_rows = false, has_dynamic_cols = false;
};

struct Convolution {
    uint16_t fmap_h = 0, fmap_w = 0, filter_h = 1, filter_w = 1, dilation_h = 1, dilation_w = 1;
    uint16_t stride_h = 1, stride_w = 1, channel_size = 0, transpose = 0;
    uint16_t repeat_stride = 0, repeat_time = 1, repeat_mode = 0, dst_stride = 0, dst_mposition = 0;
    uint8_t pad_list[4] = {};
    uint32_t pad_value = 0;
};

// PTO's constructors leave a tile's address unset, so its compiler does not copy it. Kernels count on that: they change
// a placed tile's valid region by `tile = Tile(rows, columns)`.
struct TilePlace {
    TilePlace() = default;
    TilePlace(const TilePlace&) = default;
    void operator=(const TilePlace& other) {
        if (other.pointer) pointer = other.pointer, address = other.address, site = other.site;
    }

    void* pointer = nullptr;  // null until it has an address
    uint64_t address = 0;
    int site = 0;  // of its TASSIGN
};

struct TileState : Object, TilePlace {
    TileState(const TileKind& kind, int rank, const int64_t* extents);
    void move_to(uint64_t address);
    Operand as_operand() const;

    const TileKind* kind;
    int rank;  // 2, except in a convolution tile
    int64_t extents[6];
    // The valid region, under PTO's names since kernels set them. A side that the type fixes ignores them.
    unsigned RowMaskInternal, ColMaskInternal;
    int fixed_rows = -1, fixed_cols = -1;
    bool k_aligned = false;
    Convolution convolution;
};

struct ViewState : Object {
    ViewState(const char* element, int layout, const volatile void* pointer, const int64_t* shape,
              const int64_t* stride);
    Operand as_operand() const;

    const char* element;
    int layout_number;
    void* pointer;
    int64_t extents[5], steps[5];
};

// What a program may set at one end of a fifo. Whatever it changes becomes an option of the next call.
struct FifoEnd {
    uint32_t tileIndex = 0, subTileIndex = 0;
    int entryOffset = 0;
    bool waits = true, signals = true;

    uint32_t implied_index = 0;  // what the trace takes without an option
    int implied_offset = 0;
};

struct FifoState : Object {
    FifoState(const volatile void* ring, std::initializer_list<uint32_t> settings, FifoEnd& producer,
              FifoEnd& consumer);
    Operand as_operand() const;
    FifoEnd& end(bool produces) { return *(FifoEnd*)((char*)this + (produces ? producer_at : consumer_at)); }

    void* ring;
    int number;  // among those of its core
    int site;
    uint32_t settings[8];                // those of a `.fifo` line, in their order
    ptrdiff_t producer_at, consumer_at;  // from `this`, so that a copy has its own
};

struct EventState {
    void (*wait)(const EventState&);
    int token;
};

int next_event(int from_pipe, int to_pipe);

// What a tile instruction takes: any operand, or an event that it waits for first.
struct TileOperand {
    Operand operand;
    const EventState* event = nullptr;
    const uint32_t* words = nullptr;  // an array of `operand.bits` of them
    uint16_t* counts = nullptr;       // four that the call sets

    constexpr TileOperand() = default;
    TileOperand(const EventState& event) : event(&event) {}
    TileOperand(const TileState* tile) : operand(tile ? tile->as_operand() : Operand()) {}
    TileOperand(std::nullptr_t) {}
    template <size_t Length> TileOperand(const uint32_t (&words)[Length]) : words(words) { operand.bits = Length; }
    template <class T, class = decltype(T::mrgSortList0)> TileOperand(T& list) : counts(&list.mrgSortList0) {}

    template <class T, std::enable_if_t<!std::is_pointer_v<T> && !std::is_array_v<T>, int> = 0,
              std::enable_if_t<std::is_constructible_v<Operand, const T&>, int> = 0>
    TileOperand(const T& value) : operand(value) {}
};

struct TileInstruction {
    const char* name;
    int moves = -1;                 // the operand that it gives another address
    unsigned needs_no_address = 0;  // a bit for each operand that may be a tile without one
};

extern const TileOperand no_operand;
extern const char* operand_names;  // `building/dialects/pto.py` sets them before each call, as "dst,src"

// A template argument that is a list stands for its items.
void issue_on_tiles(const TileInstruction& instruction, std::initializer_list<Operand> template_arguments,
                    std::initializer_list<const TileOperand*> operands);
void assign(TileState& tile, uint64_t address);
void assign(ViewState& view, const volatile void* pointer);

}  // namespace ascsim
