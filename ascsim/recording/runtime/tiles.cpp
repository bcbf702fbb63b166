// PTO's tiles, views and fifos as operands. Each is described whole, so Python needs no memory of earlier calls.
#include <algorithm>
#include <cstring>
#include <string_view>

#include "ascsim/pto/operands.h"
#include "runtime.h"

namespace ascsim {

const TileOperand no_operand;
const char* operand_names;

namespace {

constexpr int64_t DYNAMIC = -1;

struct TileCounters {
    int fifos;
    int events[16][16];  // for each pair of pipes
};

template <class State> State& state_of(const Operand& operand) {
    return *static_cast<State*>(const_cast<void*>(operand.object));
}

// An object keeps the name that it had in the first call that took it.
void take_name(Object* object, const char*& names) {
    if (!names) return;
    if (object && !object->source_name && *names && *names != ',') object->source_name = names;
    names = strchr(names, ',');
    if (names) ++names;
}

void describe_object(const char* kind, const Object& object) {
    const char* name = object.source_name ? object.source_name : kind;
    describe(kind), describe(std::string(name, strcspn(name, ",")).c_str());
    describe(object.moved.is_set ? (const char*)&object - core->stack : int64_t(0));  // tells an array's elements apart
}

template <class T> void describe_list(const T* numbers, size_t count) {
    describe(count);
    for (size_t i = 0; i < count; ++i) describe(numbers[i]);
}

void describe_tile(const Operand& operand) {
    const TileState& tile = state_of<TileState>(operand);
    const TileKind& kind = *tile.kind;
    describe_object("tile", tile);
    describe(kind.element), describe(kind.layout);
    describe(kind.location), describe(kind.fractal), describe(kind.compact), describe(kind.pad);
    describe(kind.has_dynamic_rows), describe(kind.has_dynamic_cols);
    describe(tile.site), describe(tile.address), describe(tile.k_aligned);
    describe(tile.fixed_rows == DYNAMIC ? tile.RowMaskInternal : unsigned(tile.fixed_rows));
    describe(tile.fixed_cols == DYNAMIC ? tile.ColMaskInternal : unsigned(tile.fixed_cols));
    describe_list(tile.extents, tile.rank);
    if (tile.rank == 2) return;
    const Convolution& c = tile.convolution;
    uint16_t fields[] = {c.fmap_h,        c.fmap_w,      c.filter_h,    c.filter_w,     c.dilation_h,
                         c.dilation_w,    c.stride_h,    c.stride_w,    c.channel_size, c.transpose,
                         c.repeat_stride, c.repeat_time, c.repeat_mode, c.dst_stride,   c.dst_mposition};
    describe_list(fields, std::size(fields)), describe_list(c.pad_list, 4), describe(c.pad_value);
}

void describe_view(const Operand& operand) {
    const ViewState& view = state_of<ViewState>(operand);
    describe_object("view", view), describe(view.element), describe(view.layout_number);
    describe_pointer(view.pointer);
    describe_list(view.extents, 5), describe_list(view.steps, 5);
}

void describe_fifo(const Operand& operand) {
    const FifoState& fifo = state_of<FifoState>(operand);
    describe_object("fifo", fifo), describe(fifo.number), describe(fifo.site);
    describe_pointer(fifo.ring, true);
    describe_list(fifo.settings, std::size(fifo.settings));
}

void move_tile(const Operand& operand, uint64_t address) { state_of<TileState>(operand).move_to(address); }
void move_view(const Operand& operand, uint64_t bytes) { (char*&)state_of<ViewState>(operand).pointer += bytes; }

constexpr Operand::Methods TILE = {describe_tile, move_tile}, VIEW = {describe_view, move_view},
                           FIFO = {describe_fifo, nullptr};

Operand object_operand(const void* state, const Operand::Methods& methods) {
    Operand operand(Operand::OBJECT, nullptr, 0, state);
    operand.methods = &methods;
    return operand;
}

Object* object_of(const Operand& operand) {
    if (operand.methods == &TILE) return &state_of<TileState>(operand);
    if (operand.methods == &VIEW) return &state_of<ViewState>(operand);
    return operand.methods == &FIFO ? &state_of<FifoState>(operand) : nullptr;
}

// The call tells where it has put the tile, or how far from the start of the fifo's ring the view lies.
void expect_move(Operand& operand, const Operand& first) {
    operand.variable = object_of(operand);
    object_of(operand)->moved.is_set = true;
    if (operand.methods == &VIEW) {
        state_of<ViewState>(operand).pointer = first.methods == &FIFO ? state_of<FifoState>(first).ring : nullptr;
    }
}

// Adds the options for what the program has set in `prod` or `cons`, where the call heeds it, and counts the tile.
void add_fifo_options(std::string_view call, std::vector<Operand>& operands) {
    bool has_tile = operands[1].methods == &TILE, is_free = call == "TFREE";
    if (call == "TPUSH" && !has_tile) return;
    FifoEnd& end = state_of<FifoState>(operands[0]).end(call == "TPUSH" || call == "TALLOC");
    int offset = end.entryOffset - end.implied_offset;
    if (end.tileIndex != end.implied_index) operands.push_back(option("index", end.tileIndex));
    if (offset && has_tile) operands.push_back(option("offset", offset));
    if (!end.waits && (has_tile || call == "TALLOC")) operands.push_back(option("waits", false));
    if (!end.signals && (has_tile || is_free)) operands.push_back(option("signals", false));
    if (!is_free) ++end.tileIndex;
    end.implied_index = end.tileIndex;
}

void check_address(TileState& tile, bool needs_address) {
    if (tile.pointer) return;
    if (needs_address) fail("constraint", "a tile is used before TASSIGN has given it an address");
    tile.site = site();
}

}  // namespace

TileState::TileState(const TileKind& kind, int rank, const int64_t* given)
    : kind(&kind), rank(rank), RowMaskInternal(given[0]), ColMaskInternal(given[1]) {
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

FifoState::FifoState(const volatile void* ring, std::initializer_list<uint32_t> given, FifoEnd& producer,
                     FifoEnd& consumer)
    : ring(const_cast<void*>(ring)),
      producer_at((char*)&producer - (char*)this),
      consumer_at((char*)&consumer - (char*)this) {
    number = per_core<TileCounters>().fifos++, site = ascsim::site();
    std::copy(given.begin(), given.end(), settings);
}

Operand TileState::as_operand() const { return object_operand(this, TILE); }
Operand ViewState::as_operand() const { return object_operand(this, VIEW); }
Operand FifoState::as_operand() const { return object_operand(this, FIFO); }

void fill_in(int64_t* numbers, int count, const int64_t* fixed, std::initializer_list<int64_t> given) {
    size_t open = std::count(fixed, fixed + count, DYNAMIC);
    if (given.size() && given.size() != open && given.size() != size_t(count)) {
        fail("constraint", "a shape or a stride takes a number for each dimension, or for each DYNAMIC one");
    }
    const int64_t* next = given.begin();
    for (int i = 0; i < count; ++i) {
        numbers[i] = fixed[i] != DYNAMIC ? fixed[i] : given.size() ? *next : 1;
        if (given.size() && (fixed[i] == DYNAMIC || given.size() != open)) ++next;
    }
}

int next_event(int from_pipe, int to_pipe) { return per_core<TileCounters>().events[from_pipe][to_pipe]++ % 8; }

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

void issue_on_tiles(const TileInstruction& instruction, std::initializer_list<Operand> template_arguments,
                    std::initializer_list<const TileOperand*> given) {
    const char* names = std::exchange(operand_names, nullptr);
    std::vector<Operand> operands;
    std::vector<std::vector<Operand>> lists;
    for (const TileOperand* each : given) {
        int at = operands.size();
        Operand& operand = operands.emplace_back(each->operand);
        take_name(object_of(operand), names);
        if (each->event) each->event->wait(*each->event);
        if (each->words) lists.emplace_back(each->words, each->words + operand.bits);
        if (uint16_t* counts = each->counts) {
            lists.push_back({updated(counts[0]), updated(counts[1]), updated(counts[2]), updated(counts[3])});
        }
        if (each->words || each->counts) operand = {Operand::LIST, nullptr, lists.back().size(), lists.back().data()};
        bool is_moved = at == instruction.moves && (operand.methods == &TILE || operand.methods == &VIEW);
        if (operand.methods == &TILE) {
            check_address(state_of<TileState>(operand), !is_moved && !(instruction.needs_no_address >> at & 1));
        }
        if (is_moved) expect_move(operand, operands[0]);
    }
    for (const Operand& argument : template_arguments) {
        bool is_list = argument.kind == Operand::LIST;
        for (size_t i = 0; i < (is_list ? argument.bits : 1); ++i) {
            operands.push_back(option("", is_list ? ((const Operand*)argument.object)[i] : argument));
        }
    }
    if (operands[0].methods == &FIFO) add_fifo_options(instruction.name, operands);
    issue(instruction.name, operands.data(), operands.size());
}

}  // namespace ascsim
