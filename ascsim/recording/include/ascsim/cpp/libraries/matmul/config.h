// `MatmulConfig`, and the calls that make one. As for the vendor, these names are global.
#pragma once

#include <stdint.h>

constexpr uint32_t SHARED_CO1_BUFFER_SIZE = 64 * 1024;

enum class CubeFormat { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, COLUMN_MAJOR, ROW_MAJOR = ND };
enum class LayoutMode { NONE, BSNGD, SBNGD, BNGS1S2, NORMAL };
enum class BatchMode { NONE, BATCH_LESS_THAN_L1, BATCH_LARGE_THAN_L1, SINGLE_LARGE_THAN_L1 };
enum BatchOutMode { SINGLE_BATCH, MULTI_BATCH, DYNAMIC };
#ifndef ASCC_STRUCT_ITERATEORDER
#define ASCC_STRUCT_ITERATEORDER
enum class IterateOrder { ORDER_M, ORDER_N, UNDEF };
#endif
enum class ScheduleType { INNER_PRODUCT, OUTER_PRODUCT };
enum class MatmulConfigMode { CONFIG_NORM, CONFIG_MDL, CONFIG_SPECIALMDL, CONFIG_IBSHARE };

enum IterateMode : uint8_t {
    ITERATE_MODE_NORMAL = 1,
    ITERATE_MODE_ALL = 2,
    ITERATE_MODE_BATCH = 4,
    ITERATE_MODE_N_BATCH = 8,
    ITERATE_MODE_DEFAULT = 0xFF,
};

// Only other chips decompress.
enum class DecompressionMode {
    DECOMP_NONE,
    DECOMP_2bitTo8bit,
    DECOMP_3bitTo8bit,
    DECOMP_4bitTo8bit,
    DECOMP_16bitTo64bit,
    DECOMP_1bitTo8bit,
    DECOMP_1bitTo4bit,
    DECOMP_2bitTo4bit,
    DECOMP_3bitTo4bit,
};

// Kernels also fill it with braces, so the order and the defaults are the vendor's.
struct MatmulConfig {
    bool doNorm = false, doBasicBlock = false, doMultiDataLoad = false;
    uint32_t basicM = 0, basicN = 0, basicK = 0;
    bool intrinsicsCheck = false, isNBatch = false, enVecND2NZ = false, doSpecialBasicBlock = false;
    uint32_t doMTE2Preload = 0;
    uint32_t singleCoreM = 0, singleCoreN = 0, singleCoreK = 0, stepM = 0, stepN = 0, baseMN = 0, singleCoreMN = 0;
    bool enUnitFlag = true;
    bool isPerTensor = false, hasAntiQuantOffset = false, doIBShareNorm = false, doSpecialMDL = false;
    bool enableInit = true;
    BatchMode batchMode = BatchMode::NONE;
    bool enableEnd = true, enableGetTensorC = true, enableSetOrgShape = true, enableSetBias = true;
    bool enableSetTail = true, enableQuantVector = true, enableSetDefineData = true;
    uint8_t iterateMode = ITERATE_MODE_DEFAULT;
    bool enableReuse = true, enableUBReuse = false, enableL1CacheUB = false, intraBlockPartSum = false;
    IterateOrder iterateOrder = IterateOrder::UNDEF;
    ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
    bool enableDoubleCache = false, isBiasBatch = true, enableStaticPadZeros = false, isPartialOutput = false;
    bool enableMixDualMaster = false, isA2B2Shared = false, isEnableChannelSplit = false;
    bool enableKdimReorderLoad = false, isCO1Shared = false;
    uint32_t sharedCO1BufferSize = SHARED_CO1_BUFFER_SIZE;
    BatchOutMode bmmOutMode = SINGLE_BATCH;
    bool enableL1BankConflictOptimise = false, enableRelu = false;
    DecompressionMode decompMode = DecompressionMode::DECOMP_NONE;
};

// The operands of `GetMMConfig`.
struct MatmulShapeParams {
    uint32_t singleCoreM, singleCoreN, singleCoreK, basicM, basicN, basicK;
};
struct MatmulQuantParams {
    bool isPerTensor, hasAntiQuantOffset;
};
struct MatmulBatchParams {
    bool isNBatch;
    BatchMode batchMode;
    bool isBiasBatch = true;
    BatchOutMode bmmOutMode = SINGLE_BATCH;
};
struct MatmulFuncParams {
    bool intrinsicsCheck, enVecND2NZ, enableDoubleCache, enableL1CacheUB;
    uint32_t doMTE2Preload;
    IterateOrder iterateOrder;
    ScheduleType scheduleType;
    bool enableReuse = true, enableUBReuse, isPartialOutput = false, isA2B2Shared = false;
    bool isEnableChannelSplit = false, enableKdimReorderLoad = false, enableL1BankConflictOptimise = false;
    bool enableRelu = false;
    DecompressionMode decompMode = DecompressionMode::DECOMP_NONE;
};
struct MatmulBiasParams {
    bool enableSetBias = true;
};

namespace ascsim::matmul {

// What the calls that make a configuration share. `scheme` is the member that names theirs.
constexpr MatmulConfig config_of(bool MatmulConfig::* scheme, bool has_long_rows, bool has_batch_loop,
                                 bool vector_lays_out, bool has_unit_flags) {
    MatmulConfig config;
    config.*scheme = config.enableUBReuse = true;
    config.intrinsicsCheck = has_long_rows, config.isNBatch = has_batch_loop;
    config.enVecND2NZ = vector_lays_out, config.enUnitFlag = has_unit_flags;
    return config;
}

constexpr void apply(MatmulConfig& to, const MatmulShapeParams& shape) {
    to.singleCoreM = shape.singleCoreM, to.singleCoreN = shape.singleCoreN, to.singleCoreK = shape.singleCoreK;
    to.basicM = shape.basicM, to.basicN = shape.basicN, to.basicK = shape.basicK;
}
constexpr void apply(MatmulConfig& to, const MatmulQuantParams& quant) {
    to.isPerTensor = quant.isPerTensor, to.hasAntiQuantOffset = quant.hasAntiQuantOffset;
}
constexpr void apply(MatmulConfig& to, const MatmulBatchParams& batch) {
    to.isNBatch = batch.isNBatch, to.batchMode = batch.batchMode;
    to.isBiasBatch = batch.isBiasBatch, to.bmmOutMode = batch.bmmOutMode;
}
constexpr void apply(MatmulConfig& to, const MatmulBiasParams& bias) { to.enableSetBias = bias.enableSetBias; }
constexpr void apply(MatmulConfig& to, const MatmulFuncParams& from) {
    to.intrinsicsCheck = from.intrinsicsCheck, to.enVecND2NZ = from.enVecND2NZ;
    to.enableDoubleCache = from.enableDoubleCache, to.enableL1CacheUB = from.enableL1CacheUB;
    to.doMTE2Preload = from.doMTE2Preload, to.iterateOrder = from.iterateOrder, to.scheduleType = from.scheduleType;
    to.enableReuse = from.enableReuse, to.enableUBReuse = from.enableUBReuse;
    to.isPartialOutput = from.isPartialOutput, to.isA2B2Shared = from.isA2B2Shared;
    to.isEnableChannelSplit = from.isEnableChannelSplit, to.enableKdimReorderLoad = from.enableKdimReorderLoad;
    to.enableL1BankConflictOptimise = from.enableL1BankConflictOptimise;
    to.enableRelu = from.enableRelu, to.decompMode = from.decompMode;
}

}  // namespace ascsim::matmul

constexpr MatmulConfig GetNormalConfig(bool has_long_rows = false, bool has_batch_loop = false,
                                       bool vector_lays_out = false, BatchMode batches = BatchMode::BATCH_LESS_THAN_L1,
                                       bool reuses_messages = true, IterateOrder order = IterateOrder::UNDEF,
                                       ScheduleType schedule = ScheduleType::INNER_PRODUCT, bool has_unit_flags = true,
                                       bool is_dual_master = false, BatchOutMode batch_output = SINGLE_BATCH) {
    MatmulConfig config = ascsim::matmul::config_of(&MatmulConfig::doNorm, has_long_rows, has_batch_loop,
                                                    vector_lays_out, has_unit_flags);
    config.batchMode = batches, config.enableReuse = reuses_messages, config.iterateOrder = order;
    config.scheduleType = schedule, config.enableMixDualMaster = is_dual_master, config.bmmOutMode = batch_output;
    return config;
}

constexpr MatmulConfig GetMDLConfig(bool has_long_rows = false, bool has_batch_loop = false, uint32_t preload = 0,
                                    bool vector_lays_out = false, bool is_per_tensor = false, bool has_offset = false,
                                    bool has_unit_flags = false, bool reuses_messages = true, bool reuses_ub = true,
                                    bool caches_in_ub = false, bool is_dual_master = false, bool reorders_k = false,
                                    bool avoids_bank_conflicts = false) {
    MatmulConfig config = ascsim::matmul::config_of(&MatmulConfig::doMultiDataLoad, has_long_rows, has_batch_loop,
                                                    vector_lays_out, has_unit_flags);
    config.doMTE2Preload = preload, config.isPerTensor = is_per_tensor, config.hasAntiQuantOffset = has_offset;
    config.enableReuse = reuses_messages, config.enableUBReuse = reuses_ub, config.enableL1CacheUB = caches_in_ub;
    config.enableMixDualMaster = is_dual_master, config.enableKdimReorderLoad = reorders_k;
    config.enableL1BankConflictOptimise = avoids_bank_conflicts;
    return config;
}

constexpr MatmulConfig GetSpecialMDLConfig(bool has_long_rows = false, bool has_batch_loop = false,
                                           uint32_t preload = 0, bool vector_lays_out = false,
                                           bool is_per_tensor = false, bool has_offset = false) {
    MatmulConfig config =
        GetMDLConfig(has_long_rows, has_batch_loop, preload, vector_lays_out, is_per_tensor, has_offset);
    config.doMultiDataLoad = false, config.doSpecialMDL = true;
    return config;
}

constexpr MatmulConfig GetBasicConfig(uint32_t base_m, uint32_t base_n, uint32_t base_k, bool has_long_rows = false,
                                      bool has_batch_loop = false, BatchMode batches = BatchMode::BATCH_LESS_THAN_L1) {
    MatmulConfig config =
        ascsim::matmul::config_of(&MatmulConfig::doBasicBlock, has_long_rows, has_batch_loop, false, false);
    config.basicM = base_m, config.basicN = base_n, config.basicK = base_k, config.batchMode = batches;
    return config;
}

constexpr MatmulConfig GetIBShareNormConfig(bool has_long_rows = false, bool has_batch_loop = false,
                                            bool vector_lays_out = false,
                                            BatchMode batches = BatchMode::BATCH_LESS_THAN_L1,
                                            bool has_double_cache = false, bool has_unit_flags = true) {
    MatmulConfig config = ascsim::matmul::config_of(&MatmulConfig::doIBShareNorm, has_long_rows, has_batch_loop,
                                                    vector_lays_out, has_unit_flags);
    config.batchMode = batches, config.enableDoubleCache = has_double_cache;
    return config;
}

inline constexpr MatmulConfig CFG_NORM = GetNormalConfig(), CFG_MDL = GetMDLConfig(),
                              MM_CFG_BB = GetBasicConfig(128, 128, 128), CFG_IBSHARE_NORM = GetIBShareNormConfig();

template <MatmulConfigMode Mode, class... Params> constexpr MatmulConfig GetMMConfig(const Params&... params) {
    constexpr MatmulConfig by_mode[] = {CFG_NORM, CFG_MDL, GetSpecialMDLConfig(), CFG_IBSHARE_NORM};
    MatmulConfig config = by_mode[int(Mode)];
    (ascsim::matmul::apply(config, params), ...);
    return config;
}
