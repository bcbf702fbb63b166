// A call's shape is its site, its name and what its operands are; it is sent once in a launch. Each call is then the
// number of its variant, with the operands' values and offsets. `spelling/variants.py` says what a variant is.
#include <charconv>
#include <deque>
#include <string_view>

#include "runtime.h"

namespace ascsim {
namespace {

struct Shapes {
    std::deque<std::string> texts;
    std::unordered_map<std::string_view, Shape> by_text;
    std::vector<int64_t> numbers, key;
};
Shapes& shapes() { return lasting<Shapes>(); }

// Of the call that is being described. A `std::string` would take most of the time of a call.
char shape_text[1 << 16];
char* shape_end;

Shape& shape_of_call() {
    Shapes& all = shapes();
    std::string_view text(shape_text, shape_end - shape_text);
    if (auto known = all.by_text.find(text); known != all.by_text.end()) return known->second;
    const std::string& kept = all.texts.emplace_back(text);
    begin_message("shape"), put(kept.c_str() + 1), end_message();
    return all.by_text.emplace(kept, Shape{int(all.by_text.size())}).first->second;
}

const std::vector<int64_t>& key_in(const Shape& shape) {
    Shapes& all = shapes();
    all.key.resize(shape.masks.size());
    for (size_t i = 0; i < shape.masks.size(); ++i) all.key[i] = all.numbers[i] & shape.masks[i];
    return all.key;
}

uint32_t variant_of_call(Shape& shape) {
    if (auto known = shape.variants.find(key_in(shape)); known != shape.variants.end()) return known->second;
    begin_message("variant"), put(shape.number);
    for (int64_t number : shapes().numbers) put(number);
    end_message();
    std::vector<uint64_t> answer = receive();
    std::vector<int64_t> masks(answer.begin() + 2, answer.end());
    if (masks != shape.masks) shape.masks = masks, shape.variants.clear();
    shape.may_order_cores = answer[1];
    return shape.variants[key_in(shape)] = answer[0];
}

}  // namespace

void begin_call(int site, const char* name) {
    shape_end = shape_text;
    shapes().numbers.clear();
    describe(core->vector_function_depth > 0), describe(site), describe(name);
}

void describe(const char* word) {
    char *at = shape_end, *last = std::end(shape_text) - 1;
    for (*at++ = '\t'; *word && at < last;) *at++ = *word++;
    if (at >= last) fail("limit", "a call has too many operands");
    shape_end = at;
}

void describe(int64_t number) {
    char digits[24];
    *std::to_chars(digits, std::end(digits) - 1, number).ptr = 0;
    describe(digits);
}

std::vector<int64_t>& numbers_of_call() { return shapes().numbers; }

Shape& end_call() {
    Shape& shape = shape_of_call();
    put_call(variant_of_call(shape), shapes().numbers);
    ++core->calls_in_function;
    return shape;
}

void forget_shapes() { shapes().by_text.clear(), shapes().texts.clear(); }

}  // namespace ascsim
