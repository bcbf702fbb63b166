// Template tiling keys: a kernel's template arguments, packed into its tiling key.
#pragma once

#include <cstdio>
#include <initializer_list>

#include "ascsim/cpp/operator/kernel_types.h"

#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8

#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2

#define ASCENDC_TPL_INPUT(index) (100000000 + (index))
#define ASCENDC_TPL_OUTPUT(index) (900000000 + (index))

constexpr uint64_t INVALID_TILING_KEY = UINT64_MAX;

namespace ascsim {

// One template argument's bits in the key. An integer is packed as its place among those declared, all else as it is.
struct KeyField {
    int bits;
    const char* name = nullptr;  // of an integer
    uint64_t (*place_of)(uint64_t) = nullptr;
};

// `declared` is `UI_LIST` and values; or `UI_RANGE` or `UI_MIX`, a count, so many pairs of bounds, and then values.
inline uint64_t place_among(std::initializer_list<uint64_t> declared, uint64_t value) {
    const uint64_t* at = declared.begin();
    uint64_t kind = *at++, ranges = kind == ASCENDC_TPL_UI_LIST ? 0 : *at++, place = 0;
    for (; ranges && at + 1 < declared.end(); --ranges, at += 2) {
        if (at[0] <= value && value <= at[1]) return place + value - at[0];
        place += at[1] - at[0] + 1;
    }
    for (; kind != ASCENDC_TPL_UI_RANGE && at < declared.end(); ++at, ++place) {
        if (*at == value) return place;
    }
    return INVALID_TILING_KEY;
}

template <size_t Count> uint64_t packed_key(const KeyField (&fields)[Count], std::initializer_list<uint64_t> values) {
    uint64_t key = 0;
    int shift = 0;
    for (size_t i = 0; i < Count && i < values.size(); shift += fields[i++].bits) {
        const KeyField& field = fields[i];
        uint64_t bits = field.place_of ? field.place_of(values.begin()[i]) : values.begin()[i];
        if (shift + field.bits > 64) {
            report("error", "range", "the template arguments need more than the 64 bits of a tiling key");
            return INVALID_TILING_KEY;
        }
        if (field.place_of && bits == INVALID_TILING_KEY) {
            char message[200];
            snprintf(message, sizeof message, "`%s` is not declared to take %lu", field.name, values.begin()[i]);
            report("error", "range", message, "add the value to its `ASCENDC_TPL_UINT_DECL`");
            return INVALID_TILING_KEY;
        }
        key |= bits << shift;
    }
    return key;
}

}  // namespace ascsim

#define ASCENDC_TPL_DTYPE_DECL(...) ::ascsim::KeyField{8}
#define ASCENDC_TPL_DATATYPE_DECL(...) ::ascsim::KeyField{8}
#define ASCENDC_TPL_FORMAT_DECL(...) ::ascsim::KeyField{8}
#define ASCENDC_TPL_KERNEL_TYPE_DECL(...) ::ascsim::KeyField{8}
#define ASCENDC_TPL_BOOL_DECL(...) ::ascsim::KeyField{1}
#define ASCENDC_TPL_UINT_DECL(name, bits, ...)                                                    \
    ::ascsim::KeyField {                                                                          \
        bits, #name, [](uint64_t value_) { return ::ascsim::place_among({__VA_ARGS__}, value_); } \
    }

// A source that is built as a kernel alone need not know the names in its declaration.
#ifdef ASCENDC_TPL_KERNEL
#define ASCENDC_TPL_ARGS_DECL(...)
#else
#define ASCENDC_TPL_ARGS_DECL(Operator, ...) static const ::ascsim::KeyField g_tilingDeclareParams[] = {__VA_ARGS__};
#endif

// It lists the instances that the vendor's build compiles. Here the launch names the one that it wants.
#define ASCENDC_TPL_SEL(...)

#define GET_TPL_TILING_KEY(...) ::ascsim::packed_key(g_tilingDeclareParams, {__VA_ARGS__})
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))
