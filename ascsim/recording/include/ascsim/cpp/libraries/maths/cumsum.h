// Running sums.
#pragma once

#include "ascsim/cpp/libraries/maths/calls.h"
#include "ascsim/cpp/libraries/maths/cumsum_sizes.h"

namespace AscendC {

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };
struct CumSumConfig {
    bool isLastAxis = true, isReuseSource = false, outputLastRow = false;
    CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};
inline constexpr CumSumConfig defaultCumSumConfig{true, false, true};

struct CumSumInfo {
    uint32_t outter = 0, inner = 0;
};

}  // namespace AscendC

namespace ascsim::maths {

template <const CumSumConfig& config, class T>
void running_sums(const Call& call, Tensor<T> dst, Tensor<T> last_row, Tensor<T> src, CumSumInfo shape) {
    auto [rows, columns] = shape;
    if (!SupportType<T, half, float>()) call.refuse_type();
    if (!rows || !columns) fail("range", "`outter` and `inner` of `CumSum` must not be 0");
    if (columns * sizeof(T) % ONE_BLK_SIZE) {
        fail("alignment", Message("`inner` elements must fill blocks of 32 bytes, but they are %u", columns),
             "pad the rows");
    }
    Used results = call.used("dst", dst), source = call.used("src", src);
    call.check_overlap(results, {source}, InPlace::ALLOWED);
    if (uint32_t bytes = cumsum_bytes(rows, columns, sizeof(T), config.isLastAxis)) {
        LocalTensor<uint8_t> scratch = call.scratch();
        uint32_t least = config.isLastAxis ? cumsum_bytes(CUMSUM_ROWS, columns, sizeof(T), true) : bytes;
        call.require(scratch, least);
        call.overwrite(scratch, Std::min(bytes, scratch.GetLength() / least * least), {results, source});
    }
    bool is_sklansky = IS_950 && config.algorithm == CumSumAlgorithm::CUMSUM_ALGORITHM_SKLANSKY;
    issue("math_cumsum",
          {pointer_of(dst), pointer_of(src), rows, columns, int(config.isLastAxis), option("sklansky", is_sklansky)});
    PipeBarrier<PIPE_V>();
    if (config.outputLastRow) {
        Adds(last_row, dst[(rows - 1) * columns], T(0.0f), columns);
        PipeBarrier<PIPE_V>();
    } else if (!IS_950 && !config.isLastAxis && sizeof(T) == 2) {
        // On this path the vendor's code stays in counter mode.
        SetMaskCount(), SetVectorMask<T, MaskMode::COUNTER>(call.count);
    } else {
        leave_full_mask();
    }
}

}  // namespace ascsim::maths

namespace AscendC {

#define ASCSIM_CUMSUM(SCRATCH, ...)                                                            \
    ASCSIM_MATHS_OVERLOAD(CumSum, (class T, const CumSumConfig& config = defaultCumSumConfig), \
                          (const LocalTensor<T>& dst, const LocalTensor<T>& lastRow,           \
                           const LocalTensor<T>& src, ##__VA_ARGS__, const CumSumInfo& shape), \
                          SCRATCH, (shape.outter * shape.inner),                               \
                          (maths::running_sums<config>(call, dst, lastRow, src, shape)))
ASCSIM_CUMSUM(nullptr)
ASCSIM_CUMSUM(&tmp, const LocalTensor<uint8_t>& tmp)
#undef ASCSIM_CUMSUM

}  // namespace AscendC
