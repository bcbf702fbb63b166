// What tiling code asks about the chip. It is the chip that is simulated, whichever one the program names.
#pragma once

#include <cstdint>

#include "acl/acl_rt.h"
#include "ascsim/cpp/framework/positions.h"

enum class NpuArch : uint32_t {
    DAV_1001 = 1001,
    DAV_2002 = 2002,
    DAV_2201 = 2201,
    DAV_3002 = 3002,
    DAV_3003 = 3003,
    DAV_3113 = 3113,
    DAV_3510 = 3510,
    DAV_5102 = 5102,
    DAV_RESV = 0xFFFF,
};

namespace fe {
class PlatFormInfos;
}

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };
enum class SocVersion {
    ASCEND910,
    ASCEND910B,  // A2 and A3 both give this
    ASCEND310P,
    ASCEND310B,
    ASCEND950,
    ASCEND910_95 = ASCEND950,
    ASCEND910_55,
    ASCEND910_93 = 12,
    KIRINX90 = 20,
    KIRIN9030,
    RESERVED_VERSION = 99999,
};

class PlatformAscendC {
public:
    explicit PlatformAscendC(fe::PlatFormInfos*) {}

    SocVersion GetSocVersion() const { return ascsim::IS_950 ? SocVersion::ASCEND950 : SocVersion::ASCEND910B; }
    NpuArch GetCurNpuArch() const { return NpuArch(__NPU_ARCH__); }
    uint32_t GetVecRegLen() const { return ascsim::IS_950 ? 256 : 0; }

    uint32_t GetCoreNum() const { return GetCoreNumAiv(); }
    uint32_t GetCoreNumAic() const { return attribute(ACL_DEV_ATTR_CUBE_CORE_NUM); }
    uint32_t GetCoreNumAiv() const { return attribute(ACL_DEV_ATTR_VECTOR_CORE_NUM); }
    uint32_t GetCoreNumVector() const { return 0; }  // only older chips have such cores

    // The blocks that give each of so many slices a vector core; 0 if the chip has too few.
    uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const {
        if (!cube_cores || cube_cores > vector_cores) return slices;
        uint32_t per_block = vector_cores / cube_cores, blocks = (slices + per_block - 1) / per_block;
        return per_block == 2 && blocks > cube_cores ? 0 : blocks;
    }
    uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const {
        return CalcTschNumBlocks(slices, cube_cores, vector_cores);
    }

    uint32_t GetLibApiWorkSpaceSize() const { return AscendC::RESERVED_WORKSPACE; }
    uint32_t GetResCubeGroupWorkSpaceSize() const { return ascsim::IS_950 ? -1 : 1 << 20; }
    uint32_t GetResGroupBarrierWorkSpaceSize() const { return ascsim::IS_950 ? -1 : 1 << 20; }

    void ReserveLocalMemory(ReservedSize size) { reserved_ = 8192 << int(size); }
    void GetCoreMemSize(const CoreMemType& memory, uint64_t& size) const { size = size_of(memory); }
    void GetCoreMemBw(const CoreMemType&, uint64_t&) const { ascsim::not_simulated("`GetCoreMemBw`"); }

private:
    static uint64_t attribute(aclrtDevAttr which) {
        int64_t value = 0;
        aclrtGetDeviceInfo(0, which, &value);
        return value;
    }

    uint64_t size_of(CoreMemType memory) const {
        using AscendC::Hardware;
        constexpr uint32_t for_messages = ascsim::IS_950 ? 0 : 256;  // between cube and vector cores
        switch (memory) {
            case CoreMemType::L0_A:
                return ascsim::size_of(Hardware::L0A);
            case CoreMemType::L0_B:
                return ascsim::size_of(Hardware::L0B);
            case CoreMemType::L0_C:
                return ascsim::size_of(Hardware::L0C);
            case CoreMemType::L1:
                return ascsim::size_of(Hardware::L1) - for_messages;
            case CoreMemType::UB:
                return AscendC::TOTAL_UB_SIZE - for_messages - reserved_;
            case CoreMemType::FB:
                return ascsim::size_of(Hardware::FIXBUF);
            case CoreMemType::BT:
                return ascsim::size_of(Hardware::BIAS);
            case CoreMemType::L2:
                return attribute(ACL_DEV_ATTR_L2_CACHE_SIZE);
            case CoreMemType::HBM:
                return attribute(ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE);
            default:
                return 0;
        }
    }

    uint32_t reserved_ = 0;
};

struct PlatformAscendCManager {
    static PlatformAscendC* GetInstance(const char* = nullptr) {
        static PlatformAscendC platform(nullptr);
        return &platform;
    }
};

}  // namespace platform_ascendc
