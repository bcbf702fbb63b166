// What the maths library's calls share: their overloads, their scratch space, and the checks of their operands.
#pragma once

#include "ascsim/cpp/libraries/contract.h"
#include "ascsim/cpp/vector/vector.h"

namespace ascsim::maths {

using namespace libraries;
template <class T> using Tensor = const LocalTensor<T>&;

// What becomes of a call whose `dst` is one of its sources. Most pages forbid that, but public operators do it.
enum class InPlace {
    ALLOWED,
    WORKS,  // the vendor's steps read the source before they write `dst`
    FAILS,
};

// Some of the vendor's steps on A2 and A3 keep floats in `dst`. Halves, and the 950, have other room for them.
template <class T>
constexpr InPlace FAILS_FOR_FLOAT_ON_A2 = !IS_950 && std::is_same_v<T, float> ? InPlace::FAILS : InPlace::WORKS;

struct Call {
    const char* name;
    const LocalTensor<uint8_t>* given_scratch;  // null for the overloads that take the stack buffer
    uint32_t count;

    LocalTensor<uint8_t> scratch() const { return given_scratch ? *given_scratch : stack_buffer(); }
    void require(Tensor<uint8_t> scratch, uint64_t bytes) const {
        require_scratch(name, scratch, bytes, Message("Get%sMaxMinTmpSize", name));
    }

    [[noreturn]] void refuse_type() const {
        fail("no-overload", Message("`%s` does not take this element type on this chip, or with this `algo`", name),
             "`Cast` to a type that its page lists");
    }

    // A scalar takes no room.
    template <class T> Used used(const char* operand, Tensor<T> tensor) const { return {operand, tensor, count}; }
    template <class T> Used used(const char* operand, const T&) const { return {operand, LocalTensor<uint8_t>(), 0}; }

    void check_overlap(Used dst, std::initializer_list<Used> sources, InPlace in_place = InPlace::WORKS) const {
        if (in_place == InPlace::FAILS) return require_apart(name, dst, sources);
        require_same_or_apart(name, dst, sources);
        for (const Used& source : sources) {
            if (in_place == InPlace::ALLOWED || source.start != dst.start || !dst.overlaps(source)) continue;
            report("warning", "overlap",
                   Message("the page of `%s` forbids `%s` to be `%s`, though the vendor's present code copes", name,
                           dst.name, source.name),
                   "give each a buffer of its own");
        }
    }

    // Checks that no operand lies in these bytes of the scratch space, and leaves them undefined.
    void overwrite(Tensor<uint8_t> scratch, uint32_t bytes, std::initializer_list<Used> operands) const {
        require_apart(name, {"sharedTmpBuffer", scratch, bytes}, operands);
        overwrite_scratch(scratch, bytes);
    }

    // For a call that needs just so many bytes.
    void use_scratch(uint32_t bytes, std::initializer_list<Used> operands) const {
        LocalTensor<uint8_t> space = scratch();
        require(space, bytes);
        overwrite(space, bytes, operands);
    }

    // For a call that pads its rows, and so may write more than the `advised` bytes of its host function.
    void use_padded_scratch(uint32_t advised, uint32_t written, std::initializer_list<Used> operands) const {
        LocalTensor<uint8_t> space = scratch();
        require(space, advised);
        if (written > space.GetLength()) {
            report("warning", "out-of-bounds",
                   Message("`%s` writes %u bytes of scratch space, which has %u", name, written, space.GetLength()),
                   "size it for a count that is a multiple of 32: a chip overwrites what follows it");
        }
        overwrite(space, written, operands);
    }
};

// A number for each of the two float types.
template <class T> constexpr int by_type(int for_float, int for_half) { return sizeof(T) == 4 ? for_float : for_half; }

// On A2 and A3 a call divides its scratch space into equal parts, and works on as many elements at a time as fit one.
struct Division {
    int parts;
    int written = parts;  // some calls leave the last parts alone
    int element_size = sizeof(float);
    int multiple = 32;  // of a part's elements
    int header = 0;     // bytes before the parts, which are written too
};

class Parts {
    const Call& call_;
    const Division division_;
    LocalTensor<uint8_t> scratch_;

public:
    uint32_t length;  // in elements

    Parts(const Call& call, Division division) : call_(call), division_(division), length(call.count) {
        if (!division.parts) return;
        uint32_t least = division.parts * division.element_size * division.multiple;
        scratch_ = call.scratch();
        call.require(scratch_, division.header + least);
        length = (scratch_.GetLength() - division.header) / least * division.multiple;
    }

    template <class T = float> LocalTensor<T> at(int part) const {
        return scratch_[division_.header + part * length * division_.element_size].template ReinterpretCast<T>();
    }

    void overwrite(std::initializer_list<Used> operands) const {
        uint32_t each = Std::min(length, call_.count) * division_.element_size;
        if (!each || !division_.written) return;
        if (length <= call_.count)
            return call_.overwrite(scratch_, division_.header + division_.written * each, operands);
        call_.overwrite(scratch_, division_.header + each, operands);
        for (int part = 1; part < division_.written; ++part) call_.overwrite(at<uint8_t>(part), each, operands);
    }
};

// On A2 and A3, every call leaves a full mask in normal mode. The 950's leave the mask as it is.
inline void leave_full_mask() {
    if (!IS_950) SetMaskNorm(), ResetMask();
}

}  // namespace ascsim::maths

#define ASCSIM_UNWRAP(...) __VA_ARGS__

// One overload. Its `BODY` runs on vector cores, and knows `call`.
#define ASCSIM_MATHS_OVERLOAD(NAME, TEMPLATE, PARAMETERS, SCRATCH, COUNT, BODY) \
    template <ASCSIM_UNWRAP TEMPLATE> void NAME PARAMETERS {                    \
        namespace maths = ascsim::maths;                                        \
        [[maybe_unused]] const maths::Call call{#NAME, SCRATCH, COUNT};         \
        if (ascsim::runs_on_vector()) ASCSIM_UNWRAP BODY;                       \
    }

// The overload that ends in a count, and that one with scratch space before the count.
#define ASCSIM_WITH_COUNT(NAME, TEMPLATE, OPERANDS, BODY) \
    ASCSIM_MATHS_OVERLOAD(NAME, TEMPLATE, (ASCSIM_UNWRAP OPERANDS, uint32_t count), nullptr, count, BODY)
#define ASCSIM_COUNTED(NAME, TEMPLATE, OPERANDS, BODY)                                                               \
    ASCSIM_WITH_COUNT(NAME, TEMPLATE, OPERANDS, BODY)                                                                \
    ASCSIM_MATHS_OVERLOAD(NAME, TEMPLATE, (ASCSIM_UNWRAP OPERANDS, const LocalTensor<uint8_t>& tmp, uint32_t count), \
                          &tmp, count, BODY)

// Those two, and the two that work on all of the tensor `WHOLE`.
#define ASCSIM_COUNTED_OR_WHOLE(NAME, TEMPLATE, OPERANDS, WHOLE, BODY)                                     \
    ASCSIM_COUNTED(NAME, TEMPLATE, OPERANDS, BODY)                                                         \
    ASCSIM_MATHS_OVERLOAD(NAME, TEMPLATE, OPERANDS, nullptr, WHOLE.GetSize(), BODY)                        \
    ASCSIM_MATHS_OVERLOAD(NAME, TEMPLATE, (ASCSIM_UNWRAP OPERANDS, const LocalTensor<uint8_t>& tmp), &tmp, \
                          WHOLE.GetSize(), BODY)

// The usual template parameters and operands. `...` is a further template parameter.
#define ASCSIM_REUSING(...) (class T, bool isReuseSource = false, ##__VA_ARGS__)
#define ASCSIM_ONE_SOURCE (const LocalTensor<T>& dst, const LocalTensor<T>& src)
#define ASCSIM_TWO_SOURCES (const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1)
#define ASCSIM_OF_ONE(NAME, BODY, ...) \
    ASCSIM_COUNTED_OR_WHOLE(NAME, ASCSIM_REUSING(__VA_ARGS__), ASCSIM_ONE_SOURCE, src, BODY)

// The vendor declares the 950's calls on every chip. Elsewhere they silently do nothing.
#if __NPU_ARCH__ == 3510
#define ASCSIM_ON_950(...) (__VA_ARGS__)
#else
#define ASCSIM_ON_950(...) (ascsim::not_on_this_product(ascsim::Message("`%s`", call.name)))
#endif

// The template parameter that chooses an algorithm. A2 and A3 have only the default one.
#if __NPU_ARCH__ == 3510
#define ASCSIM_ALGORITHM(Config, DEFAULT) const Config& config = DEFAULT
#else
#define ASCSIM_ALGORITHM(Config, DEFAULT) \
    const Config &config = DEFAULT, std::enable_if_t<config.algo == DEFAULT.algo, int> = 0
#endif

// The configuration of a call of the 950 that has nothing to choose.
#define ASCSIM_REUSE_CONFIG(Name, NAME) \
    struct Name##Config {               \
        bool isReuseSource;             \
    };                                  \
    inline constexpr Name##Config DEFAULT_##NAME##_CONFIG{false};
