// Operations on one value, and the limits of each type.
#pragma once

#include <limits>

#include "ascsim/cpp/framework/tensors.h"

namespace ascsim {

// The formats that only have codes. hifloat8 has a prefix that tells the width of its exponent.
inline float value_of(hifloat8_t number) {
    int code = number.bits & 0x7F, width = code >= 32 ? (code >> 5) + 1 : code >> 4,
        fraction_bits = width > 2 ? 5 - width : 3;
    if (!code) return number.bits ? __builtin_nanf("") : 0;
    int leading = width ? 1 << (width - 1) : 1, field = code >> fraction_bits;
    int exponent = width ? (leading + field % leading) * (field & leading ? -1 : 1) : 0;
    float value = __builtin_ldexpf((1 << fraction_bits) + code % (1 << fraction_bits), exponent - fraction_bits);
    if (code < 8) value = __builtin_ldexpf(1, code - 23);
    if (code == 0x6F) value = __builtin_inff();
    return number.bits & 0x80 ? -value : value;
}

inline float value_of(fp4x2_e1m2_t number) { return (number.bits & 7) * (number.bits & 8 ? -0.25f : 0.25f); }

inline float value_of(fp4x2_e2m1_t number) {
    constexpr float magnitudes[] = {0, 0.5, 1, 1.5, 2, 3, 4, 6};
    return magnitudes[number.bits & 7] * (number.bits & 8 ? -1 : 1);
}

template <class Bits, int Exponent, int Mantissa, bool HasInfinity>
constexpr float value_of(Float<Bits, Exponent, Mantissa, HasInfinity> number) {
    return number;
}

}  // namespace ascsim

namespace AscendC {

template <int Bit> int64_t GetBitCount(uint64_t value) { return __builtin_popcountll(Bit ? value : ~value); }
template <int Bit> int64_t GetSFFValue(uint64_t value) { return __builtin_ffsll(Bit ? value : ~value) - 1; }
inline int64_t CountLeadingZero(uint64_t value) { return value ? __builtin_clzll(value) : 64; }
inline int64_t CountBitsCntSameAsSignBit(int64_t value) {
    return value == 0 || value == -1 ? -1 : __builtin_clrsbll(value);
}
template <int Bit> int64_t ScalarGetCountOfValue(uint64_t value) { return GetBitCount<Bit>(value); }
template <int Bit> int64_t ScalarGetSFFValue(uint64_t value) { return GetSFFValue<Bit>(value); }
inline int64_t ScalarCountLeadingZero(uint64_t value) { return CountLeadingZero(value); }

// For a division by a multiplication: n / divisor is ((n * magic >> bits) + n) >> shift.
template <class T> void GetUintDivMagicAndShift(T& magic, T& shift, T divisor) {
    if (!divisor) ascsim::fail("range", "the divisor must not be 0");
    using Wide = unsigned __int128;
    shift = 64 - CountLeadingZero(divisor - 1);
    magic = (((Wide(1) << shift) - divisor) << 8 * sizeof(T)) / divisor + 1;
}

template <class From, class To> To GetScalarBitcodeValue(From value) {
    To bits{};
    __builtin_memcpy(static_cast<void*>(&bits), &value, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
    return bits;
}
template <class T> uint64_t GetScalarBitcodeValue(T value) { return GetScalarBitcodeValue<T, uint64_t>(value); }

template <class From, class To, RoundMode Mode> To ScalarCast(From value) {
    if constexpr (std::is_same_v<To, half>) {
        static_assert(Mode == RoundMode::CAST_ODD, "a scalar becomes a half only with CAST_ODD");
        return ascsim::ask<half>("conv_f322f16o", {float(value)});
    } else {
        static_assert(std::is_same_v<To, int32_t> && Mode >= RoundMode::CAST_RINT && Mode <= RoundMode::CAST_ROUND,
                      "a scalar becomes a half, or an int32_t with CAST_RINT, CAST_FLOOR, CAST_CEIL or CAST_ROUND");
        constexpr const char* calls[] = {"", "conv_f322s32r", "conv_f322s32f", "conv_f322s32c", "conv_f322s32a"};
        return ascsim::ask<int64_t>(calls[int(Mode)], {float(value)});
    }
}

template <class T> auto ToFloat(const T& value) -> decltype(ascsim::value_of(value)) { return ascsim::value_of(value); }
inline bfloat16_t ToBfloat16(float value) { return value; }

template <class From, class To, RoundMode Mode> To Cast(From value) { return ScalarCast<From, To, Mode>(value); }
template <class From, class To = float> auto Cast(From value) -> decltype(To(ToFloat(value))) { return ToFloat(value); }
inline bfloat16_t Cast(float value) { return value; }

// Each limit also has a form that fills a tensor.
#define ASCSIM_LIMIT(Name, standard, half_bits, bfloat_bits)                       \
    static constexpr T Name() {                                                    \
        return limit<half_bits, bfloat_bits>([](auto of) { return of.standard; }); \
    }                                                                              \
    static void Name(const LocalTensor<T>& tensor, uint32_t count) { Duplicate(tensor, Name(), count); }

template <class T> class NumericLimits {
    template <uint16_t Half, uint16_t Bfloat, class Standard> static constexpr T limit(Standard standard) {
        if constexpr (std::is_arithmetic_v<T>) {
            return standard(std::numeric_limits<T>());
        } else {
            static_assert(SupportType<T, half, bfloat16_t>(), "this type has no NumericLimits");
            T value{};
            value.bits = std::is_same_v<T, half> ? Half : Bfloat;
            return value;
        }
    }

public:
    ASCSIM_LIMIT(Max, max(), 0x7BFF, 0x7F7F)
    ASCSIM_LIMIT(Lowest, lowest(), 0xFBFF, 0xFF7F)
    ASCSIM_LIMIT(Min, min(), 0x0400, 0x0080)
    ASCSIM_LIMIT(Infinity, infinity(), 0x7C00, 0x7F80)
    ASCSIM_LIMIT(NegativeInfinity, infinity() * -1, 0xFC00, 0xFF80)
    ASCSIM_LIMIT(QuietNaN, quiet_NaN(), 0x7E00, 0x7FC0)
    ASCSIM_LIMIT(SignalingNaN, signaling_NaN(), 0x7D00, 0x7FA0)
    ASCSIM_LIMIT(DeNormMin, denorm_min(), 0x0001, 0x0001)
};
#undef ASCSIM_LIMIT

}  // namespace AscendC
