// The logical positions of tensors, and the memories that they lie in.
#pragma once

#include "ascsim/cpp/framework/constants.h"

namespace AscendC {

enum class TPosition : uint8_t {
    GM,
    A1,
    A2,
    B1,
    B2,
    C1,
    C2,
    CO1,
    CO2,
    VECIN,
    VECOUT,
    VECCALC,
    LCM = VECCALC,
    SPM,
    SHM = SPM,
    TSCM,
    C2PIPE2GM,
    C2PIPE2LOCAL,
    MAX,
};
using QuePosition = TPosition;

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

constexpr Hardware GetPhyType(TPosition position) {
    switch (position) {
        case TPosition::GM:
        case TPosition::CO2:
            return Hardware::GM;
        case TPosition::A1:
        case TPosition::B1:
        case TPosition::C1:
        case TPosition::SPM:
        case TPosition::TSCM:
            return Hardware::L1;
        case TPosition::A2:
            return Hardware::L0A;
        case TPosition::B2:
            return Hardware::L0B;
        case TPosition::C2:
            return Hardware::BIAS;
        case TPosition::CO1:
            return Hardware::L0C;
        case TPosition::C2PIPE2GM:
            return Hardware::FIXBUF;
        default:
            return Hardware::UB;
    }
}

constexpr TPosition GetDefaultPosition(Hardware memory) {
    constexpr TPosition positions[] = {TPosition::GM, TPosition::VECCALC, TPosition::A1, TPosition::A2,
                                       TPosition::B2, TPosition::CO1,     TPosition::C2, TPosition::C2PIPE2GM};
    return positions[int(memory)];
}

// Where the buffers of a queue from `source` to `target` lie.
constexpr TPosition GetPosition(TPosition source, TPosition target) {
    return GetPhyType(target) == Hardware::GM ? source : target;
}

// Where the data of a TQue at this position comes from, or where it goes.
constexpr TPosition GetBufferLogicPos(TPosition position, bool is_source) {
    switch (position) {
        case TPosition::VECOUT:
        case TPosition::CO1:
        case TPosition::CO2:
            return is_source ? position : TPosition::GM;
        case TPosition::A2:
        case TPosition::B2:
        case TPosition::C2:
        case TPosition::C2PIPE2GM:
            return is_source ? TPosition::A1 : position;
        case TPosition::VECCALC:
            return position;
        default:
            return is_source ? TPosition::GM : position;
    }
}

}  // namespace AscendC

namespace ascsim {

// The name that `pointer_at` and `buffer_at` know an on-chip memory by.
constexpr const char* space_name(AscendC::Hardware memory) {
    constexpr const char* names[] = {"GM", "UB", "L1", "L0A", "L0B", "L0C", "BT", "FB"};
    return names[int(memory)];
}

constexpr uint32_t size_of(AscendC::Hardware memory) {
    constexpr uint32_t kib_on_a2[] = {0, 192, 512, 64, 64, 128, 1, 2}, kib_on_950[] = {0, 256, 512, 64, 64, 256, 4, 4};
    return (IS_950 ? kib_on_950 : kib_on_a2)[int(memory)] * 1024;
}

}  // namespace ascsim
