// PTO's calls. Each message has all that its operands hold, so `tile_calls.py` needs no memory of earlier ones.
#include <algorithm>
#include <cstring>

#include "ascsim/pto/operands.h"
#include "runtime.h"

namespace ascsim {

const Operand no_operand;
const char* operand_names;

namespace {

constexpr int64_t DYNAMIC = -1;

template <class State>
State& state_of(const Operand& operand) {
    return *static_cast<State*>(const_cast<void*>(operand.object));
}

// An object keeps the name that it had in the first call that took it.
void take_name(Object* object, const char*& names) {
    if (!names) return;
    if (object && !object->source_name && *names && *names != ',') object->source_name = names;
    names = strchr(names, ',');
    names += names != nullptr;
}

Object* object_of(const Operand& operand) {
    switch (operand.kind) {
        case Operand::TILE: return &state_of<TileState>(operand);
        case Operand::VIEW: return &state_of<ViewState>(operand);
        case Operand::FIFO: return &state_of<FifoState>(operand);
        default: return nullptr;
    }
}

void put_object(const char* kind, const Object& object) {
    const char* name = object.source_name ? object.source_name : kind;
    put(kind), put(std::string(name, strcspn(name, ",")).c_str());
    put(object.moved.is_set ? (const char*)&object - core->stack : int64_t(0));  // tells an array's elements apart
}

template <class T>
void put_list(const T* numbers, size_t count) {
    put(count);
    for (size_t i = 0; i < count; ++i) put(numbers[i]);
}

void put_tile(const TileState& tile) {
    const TileKind& kind = *tile.kind;
    put_object("tile", tile);
    put(kind.element), put(kind.layout), put(kind.location), put(kind.fractal), put(kind.compact), put(kind.pad);
    put(kind.is_dynamic), put(tile.site), put(tile.address), put(tile.k_aligned);
    put(tile.valid_rows), put(tile.valid_cols);
    put_list(tile.extents, tile.rank);
    if (tile.rank == 2) return;
    const Convolution& c = tile.convolution;
    uint16_t fields[] = {c.fmap_h,        c.fmap_w,      c.filter_h,    c.filter_w,     c.dilation_h,
                         c.dilation_w,    c.stride_h,    c.stride_w,    c.channel_size, c.transpose,
                         c.repeat_stride, c.repeat_time, c.repeat_mode, c.dst_stride,   c.dst_mposition};
    put_list(fields, std::size(fields)), put_list(c.pad_list, 4), put(c.pad_value);
}

void put_operand(const Operand& operand) {
    if (operand.kind == Operand::TILE) {
        put_tile(state_of<TileState>(operand));
    } else if (operand.kind == Operand::VIEW) {
        const ViewState& view = state_of<ViewState>(operand);
        put_object("view", view), put(view.element), put(view.layout_number), put(offset_of(view.pointer));
        put_list(view.extents, 5), put_list(view.steps, 5);
    } else if (operand.kind == Operand::FIFO) {
        const FifoState& fifo = state_of<FifoState>(operand);
        put_object("fifo", fifo), put(fifo.number), put(fifo.site), put(offset_of(fifo.ring));
        put_list(fifo.settings, std::size(fifo.settings));
    } else if (operand.kind == Operand::ENUM && operand.type) {
        put("enum"), put(operand.type), put(operand.bits);
    } else if (operand.kind == Operand::NUMBER || operand.kind == Operand::ENUM) {
        put("number"), put(operand.type ? operand.type : "int64_t"), put(operand.bits);
    } else if (operand.kind == Operand::POINTER) {
        put("pointer"), put(offset_of(operand.object));
    } else if (operand.kind == Operand::WORDS) {
        put("words"), put_list(&state_of<uint32_t>(operand), operand.bits);
    } else if (operand.kind == Operand::COUNTS) {
        put("counts");
    } else if (operand.kind == Operand::TYPE) {
        put("type"), put(operand.type);
    } else if (operand.kind == Operand::LIST) {
        for (size_t i = 0; i < operand.bits; ++i) put_operand((&state_of<Operand>(operand))[i]);
    }
}

void begin_call(const char* name, int moves) {
    enter();
    int here = site();
    begin_message("tile");
    put(here), put(name), put(moves);
}

}  // namespace

TileState::TileState(const TileKind& kind, int rank, const int64_t* given)
    : kind(&kind), rank(rank), valid_rows(given[0]), valid_cols(given[1]) {
    std::copy_n(given, rank, extents);
}

void TileState::move_to(uint64_t to) {
    address = to;
    pointer = pointer_at(kind->space, to % (SLOT_SIZE / 2));
}

ViewState::ViewState(const char* element, int layout, const volatile void* pointer, const int64_t* shape,
                     const int64_t* stride)
    : element(element), layout_number(layout), pointer(const_cast<void*>(pointer)) {
    std::copy_n(shape, 5, extents), std::copy_n(stride, 5, steps);
}

FifoState::FifoState(const volatile void* ring, std::initializer_list<uint32_t> given) : ring(const_cast<void*>(ring)) {
    enter();
    number = core->fifos++, site = ascsim::site();
    std::copy(given.begin(), given.end(), settings);
}

void fill_in(int64_t* numbers, int count, const int64_t* fixed, std::initializer_list<int64_t> given) {
    size_t open = std::count(fixed, fixed + count, DYNAMIC);
    if (given.size() && given.size() != open && given.size() != size_t(count))
        fail("constraint", "a shape or a stride takes a number for each dimension, or for each DYNAMIC one");
    const int64_t* next = given.begin();
    for (int i = 0; i < count; ++i) {
        numbers[i] = fixed[i] != DYNAMIC ? fixed[i] : given.size() ? *next : 1;
        next += given.size() && (fixed[i] == DYNAMIC || given.size() != open);
    }
}

int next_event(int from_pipe, int to_pipe) {
    enter();
    return core->events[{from_pipe, to_pipe}]++ % 8;
}

void assign(TileState& tile, uint64_t address) {
    const char* names = std::exchange(operand_names, nullptr);
    take_name(&tile, names);
    tile.moved = {}, tile.site = site();
    tile.move_to(address);
}

void assign(ViewState& view, const volatile void* pointer) {
    const char* names = std::exchange(operand_names, nullptr);
    take_name(&view, names);
    view.moved = {}, view.pointer = const_cast<void*>(pointer);
}

void issue(const char* name, std::initializer_list<Operand> operands) {
    begin_call(name, -1);
    for (const Operand& operand : operands) put_operand(operand);
    send_without_waiting();
}

void issue(const TileInstruction& instruction, std::initializer_list<Operand> options,
           std::initializer_list<const Operand*> operands) {
    const char* names = std::exchange(operand_names, nullptr);
    const Operand *moving = nullptr, *counts = nullptr;
    int at = 0;
    for (const Operand* operand : operands) {
        take_name(object_of(*operand), names);
        if (operand->kind == Operand::EVENT) state_of<EventState>(*operand).wait(state_of<EventState>(*operand));
        if (operand->kind == Operand::COUNTS) counts = operand;
        if (at == instruction.moves && (operand->kind == Operand::TILE || operand->kind == Operand::VIEW)) moving = operand;
        bool is_nowhere = operand->kind == Operand::TILE && !state_of<TileState>(*operand).pointer;
        if (is_nowhere && operand != moving && !(instruction.needs_no_address >> at & 1))
            fail("constraint", "a tile is used before TASSIGN has given it an address");
        if (is_nowhere) state_of<TileState>(*operand).site = site();
        ++at;
    }
    if (moving) object_of(*moving)->moved.is_set = true;
    const Operand& first = **operands.begin();
    char* ring = first.kind == Operand::FIFO ? static_cast<char*>(state_of<FifoState>(first).ring) : nullptr;
    if (moving && moving->kind == Operand::VIEW) state_of<ViewState>(*moving).pointer = ring;

    begin_call(instruction.name, moving ? instruction.moves : -1);
    for (const Operand* operand : operands) put_operand(*operand);
    put("options");
    for (const Operand& option : options) put_operand(option);
    if (counts) std::copy_n(send_and_wait().begin(), 4, &state_of<uint16_t>(*counts));
    else if (!moving) send_without_waiting();
    else if (moving->kind == Operand::TILE) state_of<TileState>(*moving).move_to(send_and_wait()[0]);
    else state_of<ViewState>(*moving).pointer = ring + send_and_wait()[0];
}

}  // namespace ascsim
