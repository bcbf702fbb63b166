// What PTO's objects hold, without their templates, and how a call gets them to `runtime/tiles.cpp`.
#pragma once

#include <initializer_list>

#include "ascsim/calls.h"

namespace ascsim {

template <class Enum> struct EnumName {
    static constexpr const char* value = nullptr;  // a program's own enumerators are plain numbers
};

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
    int fractal, compact;
    uint64_t pad;
    bool is_dynamic;
};

struct Convolution {
    uint16_t fmap_h = 0, fmap_w = 0, filter_h = 1, filter_w = 1, dilation_h = 1, dilation_w = 1;
    uint16_t stride_h = 1, stride_w = 1, channel_size = 0, transpose = 0;
    uint16_t repeat_stride = 0, repeat_time = 1, repeat_mode = 0, dst_stride = 0, dst_mposition = 0;
    uint8_t pad_list[4] = {};
    uint32_t pad_value = 0;
};

struct TileState : Object {
    TileState(const TileKind& kind, int rank, const int64_t* extents);
    void move_to(uint64_t address);

    const TileKind* kind;
    void* pointer = nullptr;  // null until it has an address
    uint64_t address = 0;
    int site = 0;  // of its TASSIGN
    int rank;      // 2, except in a convolution tile
    int64_t extents[6];
    unsigned valid_rows, valid_cols;
    bool k_aligned = false;
    Convolution convolution;
};

struct ViewState : Object {
    ViewState(const char* element, int layout, const volatile void* pointer, const int64_t* shape, const int64_t* stride);

    const char* element;
    int layout_number;
    void* pointer;
    int64_t extents[5], steps[5];
};

struct FifoState : Object {
    FifoState(const volatile void* ring, std::initializer_list<uint32_t> settings);

    void* ring;
    int number;  // among those of its core
    int site;
    uint32_t settings[8];  // those of a `.fifo` line, in their order
};

struct EventState {
    void (*wait)(const EventState&);
    int token;
};
int next_event(int from_pipe, int to_pipe);

struct Operand {
    enum Kind { NONE, TILE, VIEW, FIFO, EVENT, NUMBER, ENUM, POINTER, WORDS, COUNTS, TYPE, LIST } kind = NONE;
    const volatile void* object = nullptr;
    const char* type = nullptr;
    uint64_t bits = 0;  // or the length of WORDS or LIST

    constexpr Operand() = default;
    constexpr Operand(Kind kind, const volatile void* object, const char* type = nullptr, uint64_t bits = 0)
        : kind(kind), object(object), type(type), bits(bits) {}
    Operand(std::nullptr_t) {}
    Operand(const TileState& tile) : Operand(TILE, &tile) {}
    Operand(const TileState* tile) : Operand(tile ? TILE : NONE, tile) {}
    Operand(const ViewState& view) : Operand(VIEW, &view) {}
    Operand(const FifoState& fifo) : Operand(FIFO, &fifo) {}
    Operand(const EventState& event) : Operand(EVENT, &event) {}
    template <size_t Length> Operand(const uint32_t (&words)[Length]) : Operand(WORDS, words, nullptr, Length) {}
    template <class T, class = decltype(T::mrgSortList0)> Operand(T& counts) : Operand(COUNTS, &counts) {}
    template <class T, std::enable_if_t<element_name<T> != nullptr, int> = 0>
    Operand(T value) : Operand(NUMBER, nullptr, element_name<T>, Number(value).bits) {}
    template <class T, std::enable_if_t<std::is_enum_v<T>, int> = 0, class = void>
    constexpr Operand(T value) : Operand(ENUM, nullptr, EnumName<T>::value, uint64_t(value)) {}
};

struct TileInstruction {
    const char* name;
    int moves = -1;                 // the operand that it gives another address
    unsigned needs_no_address = 0;  // a bit for each operand that may be a tile without one
};

extern const Operand no_operand;
extern const char* operand_names;  // `pto.py` sets them before each call, as "dst,src"

void issue(const TileInstruction&, std::initializer_list<Operand> options, std::initializer_list<const Operand*>);
void issue(const char* name, std::initializer_list<Operand> operands = {});
void assign(TileState& tile, uint64_t address);
void assign(ViewState& view, const volatile void* pointer);

}  // namespace ascsim
