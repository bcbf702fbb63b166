// Random numbers, on the 950.
#pragma once

#include "ascsim/cpp/libraries/maths/calls.h"

namespace AscendC {

constexpr uint16_t PHILOX_KEY_SIZE = 2, PHILOX_COUNTER_SIZE = 4;
using PhiloxKey = uint32_t[PHILOX_KEY_SIZE];
using PhiloxCounter = uint32_t[PHILOX_COUNTER_SIZE];

struct PhiloxRandomParams {
    uint32_t stride, row, column;
};

}  // namespace AscendC

namespace ascsim::maths {

template <int rounds, class T>
void random_rows(const Call& call, Tensor<T> dst, const uint32_t* key, const uint32_t* counter,
                 PhiloxRandomParams shape) {
    static_assert(rounds == 7 || rounds == 10, "PhiloxRandom takes 7 or 10 rounds");
    if (!SupportType<T, int32_t, uint32_t, float>()) call.refuse_type();
    auto joined = [](const uint32_t* words) { return uint64_t(words[1]) << 32 | words[0]; };
    issue("math_philox", {pointer_of(dst), joined(key), joined(counter), joined(counter + 2), shape.row, shape.column,
                          shape.stride, rounds});
}

template <int rounds, class T>
void random_strided(const Call& call, Tensor<T> dst, const uint32_t* key, const uint32_t* counter,
                    PhiloxRandomParams shape) {
    if (shape.stride % PHILOX_COUNTER_SIZE || shape.column % PHILOX_COUNTER_SIZE || shape.stride < shape.column ||
        !call.count) {
        fail("constraint",
             Message("`stride` (%u) and `column` (%u) must be multiples of 4, with `stride` no less than `column`, and "
                     "`row` (%u) and `column` must not be 0",
                     shape.stride, shape.column, shape.row));
    }
    // Short rows that lie apart are gathered by a register of indices, which passes through the stack buffer.
    if (shape.row > 1 && shape.stride > shape.column && shape.column <= 256) {
        call.use_scratch(ONE_REPEAT_BYTE_SIZE, {call.used("dst", dst)});
    }
    random_rows<rounds>(call, dst, key, counter, shape);
}

}  // namespace ascsim::maths

namespace AscendC {

#define ASCSIM_PHILOX(LAST, COUNT, ...)                                                                          \
    ASCSIM_MATHS_OVERLOAD(PhiloxRandom, (uint16_t Rounds = 7, class T),                                          \
                          (const LocalTensor<T>& dst, const PhiloxKey& key, const PhiloxCounter& counter, LAST), \
                          nullptr, COUNT, ASCSIM_ON_950(__VA_ARGS__))
ASCSIM_PHILOX(uint16_t count, count, maths::random_rows<Rounds>(call, dst, key, counter, {0, 1, count}))
ASCSIM_PHILOX(const PhiloxRandomParams& shape, (shape.row * shape.column),
              maths::random_strided<Rounds>(call, dst, key, counter, shape))
#undef ASCSIM_PHILOX

}  // namespace AscendC
