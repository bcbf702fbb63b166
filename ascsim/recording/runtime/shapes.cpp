// A call's shape is its site, its name and what its operands are; it is sent once in a launch. Each call is then the
// number of its variant, with the operands' values and offsets. `spelling/variants.py` says what a variant is.
#include <algorithm>
#include <string_view>

#include "runtime.h"

namespace ascsim {
namespace {

// Writing a shape's text would take most of the time of a call, so a shape is looked up by a key of 64-bit words.
// A word is the address of a constant string, or a number with its top bit set, or says what the next words hold.
constexpr uint64_t TOP_BIT = uint64_t(1) << 63, NEGATIVE_NUMBER = 1, OTHER_STRING = 2;

struct Shapes {
    std::unordered_map<std::string, Shape> by_text;
    std::unordered_map<std::string, Shape*> by_key;
    std::vector<int64_t> numbers, masked;
    std::unordered_set<uint64_t> functions;  // by their digests
    Shape* last = nullptr;
};
Shapes& shapes() { return lasting<Shapes>(); }

uint64_t shape_key[1 << 13];  // of the call that is being described
uint64_t* key_end;

inline uint64_t* add_words(size_t count) {
    if (count > size_t(std::end(shape_key) - key_end)) fail("limit", "a call has too many operands");
    return std::exchange(key_end, key_end + count);
}

std::string text_of_shape() {
    std::string text;
    for (const uint64_t* word = shape_key; word < key_end; ++word) {
        if (word > shape_key) text += '\t';
        if (*word == OTHER_STRING) {
            std::string_view string(reinterpret_cast<const char*>(word + 1));
            text += string, word += string.size() / sizeof *word + 1;
        } else if (*word == NEGATIVE_NUMBER) {
            text += std::to_string(int64_t(*++word));
        } else if (*word & TOP_BIT) {
            text += std::to_string(*word - TOP_BIT);
        } else {
            text += reinterpret_cast<const char*>(*word);
        }
    }
    return text;
}

Shape& look_up_shape() {
    Shapes& all = shapes();
    auto [known, is_new_key] = all.by_key.try_emplace(bytes_at(shape_key, (key_end - shape_key) * sizeof *key_end));
    if (is_new_key) {
        auto [entry, is_new] = all.by_text.try_emplace(text_of_shape(), Shape{int(all.by_text.size())});
        if (is_new) begin_message("shape"), put(entry->first.c_str()), end_message();
        known->second = &entry->second;
    }
    known->second->key.assign(shape_key, key_end);
    return *known->second;
}

bool is_being_described(const Shape* shape) {
    size_t size = (key_end - shape_key) * sizeof *key_end;
    return shape && shape->key.size() * sizeof *key_end == size && !__real_memcmp(shape->key.data(), shape_key, size);
}

// In a loop, it is mostly one of the two shapes that have last followed the one before.
Shape& shape_of_call() {
    Shape*& last = shapes().last;
    if (!last) return *(last = &look_up_shape());
    auto& [likely, other] = last->followers;
    if (!is_being_described(likely)) {
        std::swap(likely, other);
        if (!is_being_described(likely)) likely = &look_up_shape();
    }
    return *(last = likely);
}

const std::vector<int64_t>& masked_numbers(const Shape& shape) {
    Shapes& all = shapes();
    all.masked.resize(shape.masks.size());
    for (size_t i = 0; i < shape.masks.size(); ++i) all.masked[i] = all.numbers[i] & shape.masks[i];
    return all.masked;
}

bool is_of_last_variant(const Shape& shape) {
    if (!shape.last_variant) return false;
    const int64_t *numbers = shapes().numbers.data(), *masked = shape.last_variant->first.data();
    for (int64_t mask : shape.masks) {
        if ((*numbers++ & mask) != *masked++) return false;
    }
    return true;
}

void ask_for_variant(Shape& shape) {
    begin_message("variant"), put(shape.number);
    for (int64_t number : shapes().numbers) put(number);
    end_message();
    std::vector<uint64_t> answer = receive();
    std::vector<int64_t> masks(answer.begin() + 3, answer.end());
    if (masks != shape.masks) shape.masks = masks, shape.variants.clear();
    shape.may_order_cores = answer[1];
    shape.may_write_any_ub |= !answer[2];
    shape.last_variant = &*shape.variants.insert_or_assign(masked_numbers(shape), answer[0]).first;
}

uint32_t variant_of_call(Shape& shape) {
    if (!is_of_last_variant(shape)) {
        auto known = shape.variants.find(masked_numbers(shape));
        if (known == shape.variants.end()) {
            ask_for_variant(shape);
        } else {
            shape.last_variant = &*known;
        }
    }
    return shape.last_variant->second;
}

// The constants of the module that the last one came from.
uintptr_t first_constant, constants_size;

__attribute__((noinline)) void describe_other(const char* word) {
    for (const Module& each : modules()) {
        if (uintptr_t(word) < each.start || uintptr_t(word) >= each.first_writable) continue;
        first_constant = each.start, constants_size = each.first_writable - each.start;
        return describe(word);
    }
    size_t length = std::string_view(word).size(), count = length / sizeof *key_end + 1;
    uint64_t* words = add_words(1 + count);
    words[0] = OTHER_STRING, words[count] = 0;
    __real_memcpy(words + 1, word, length);
}

void add_call(uint32_t variant, const int64_t* numbers, size_t count) {
    put_call(variant, numbers, count);
    ++core->function.calls;
    core->function.digest = mixed(core->function.digest, variant);
}

std::vector<int64_t> steps_between(const Pass& one, const Pass& next) {
    std::vector<int64_t> steps = next.numbers;
    for (size_t i = 0; i < steps.size(); ++i) steps[i] = uint64_t(steps[i]) - one.numbers[i];
    return steps;
}

bool grow_evenly(const Pass& first, const Pass& second, const Pass& third) {
    return first.variants == second.variants && second.variants == third.variants &&
           steps_between(first, second) == steps_between(second, third);
}

}  // namespace

void begin_call(int site, const char* name) {
    key_end = shape_key;
    shapes().numbers.clear();
    describe(core->vector_function_depth > 0), describe(site), describe(name);
}

void describe(const char* word) {
    if (uintptr_t(word) - first_constant >= constants_size) return describe_other(word);
    *add_words(1) = uintptr_t(word);
}

void describe(int64_t number) {
    if (number < 0) *add_words(1) = NEGATIVE_NUMBER;
    *add_words(1) = TOP_BIT | number;
}

std::vector<int64_t>& numbers_of_call() { return shapes().numbers; }

Shape& end_call() {
    Shape& shape = shape_of_call();
    uint32_t variant = variant_of_call(shape);
    const std::vector<int64_t>& numbers = shapes().numbers;
    add_call(variant, numbers.data(), numbers.size());
    RunningFunction& function = core->function;
    if (std::exchange(shape.last_function, function.number) != function.number) shape.passes = 0;
    function.most_passes = std::max(function.most_passes, ++shape.passes);
    if (!core->even_passes.empty()) {
        Pass& pass = core->even_passes.back();
        pass.variants.push_back(variant), pass.widths.push_back(numbers.size());
        pass.numbers.insert(pass.numbers.end(), numbers.begin(), numbers.end());
    }
    return shape;
}

// Calls of one variant agree in the low bits, or all bits, of a number. So do all that go on in the same steps.
int64_t end_even_pass(int64_t left) {
    constexpr int64_t FEWEST_LEFT = 4, MOST_ADDED = 4096;
    std::vector<Pass>& passes = core->even_passes;
    if (left < FEWEST_LEFT) return passes.clear(), 0;
    if (passes.size() < 3 || !grow_evenly(passes[0], passes[1], passes[2])) {
        if (passes.size() == 3) passes.erase(passes.begin());
        return passes.emplace_back(), 0;
    }
    Pass last = std::move(passes[2]);
    std::vector<int64_t> steps = steps_between(passes[1], last);
    passes.clear();
    int64_t added = std::min(left, MOST_ADDED);
    for (int64_t pass = 0; pass < added; ++pass) {
        for (size_t i = 0; i < steps.size(); ++i) last.numbers[i] += steps[i];
        const int64_t* numbers = last.numbers.data();
        for (size_t i = 0; i < last.variants.size(); numbers += last.widths[i++]) {
            add_call(last.variants[i], numbers, last.widths[i]);
        }
    }
    return added;
}

bool is_new_function() { return shapes().functions.insert(core->function.digest).second; }

void forget_shapes() { shapes() = {}; }

}  // namespace ascsim
