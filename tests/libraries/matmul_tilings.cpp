// Makes a tiling for each line of a file, which names calls and their arguments: `SetShape 64 64 32 SetDim 2`.
// Prints a line for each: what the last setter and `GetTiling` returned, then the tiling's words.
#include <cstring>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>
#include <tuple>

#include "tiling/tiling_api.h"

using namespace matmul_tiling;

template <class Class, class Result, class... Parameters>
void call(MultiCoreMatmulTiling& api, Result (Class::*method)(Parameters...), std::istream& words, int& returned) {
    auto next = [&] {
        int value = 0;
        words >> value;
        return value;
    };
    // Braces evaluate from left to right.
    std::tuple<Class&, Parameters...> arguments{api, static_cast<Parameters>(next())...};
    if constexpr (std::is_void_v<Result>) {
        std::apply(method, arguments);
    } else {
        returned = std::apply(method, arguments);
    }
}

// The getters, and the classes that the input does not reach.
void print_getters() {
    auto& platform = *platform_ascendc::PlatformAscendCManager::GetInstance();
    MultiCoreMatmulTiling many(platform);
    MatmulApiTiling one(platform);
    BatchMatmulTiling batch;
    optiling::TCubeTiling tiling;
    SysTilingTempBufSize sizes;
    many.SetDim(6);
    many.SetSingleShape(128, 64);
    for (MatmulApiTilingBase* api : std::initializer_list<MatmulApiTilingBase*>{&batch, &one, &many}) {
        api->SetAType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT16);
        api->SetBType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT16);
        api->SetShape(256, 160, 32);
        api->SetFixSplit(64, api == &one ? 64 : 32);
        api->GetTiling(tiling);
        MatmulGetTmpBufSizeV2(tiling, sizes);
    }
    int32_t got[11];
    many.GetSingleShape(got[0], got[1], got[2]);
    many.GetCoreNum(got[3], got[4], got[5]);
    batch.GetCoreNum(got[6], got[7], got[8], got[9], got[10]);
    for (int32_t each : got) std::cout << each << ' ';
    std::cout << one.GetBaseM() << ' ' << one.GetBaseN() << ' ' << one.GetBaseK() << ' ' << sizes.l1Size << ' '
              << sizes.l0cSize << ' ' << sizes.ubSize << ' ' << one.EnableL1BankConflictOptimise() << ' ';
    one.SetMatmulConfigParams(0);
    std::cout << one.EnableL1BankConflictOptimise() << ' ' << tiling.GetDataSize() << std::endl;
}

int main(int count, char** arguments) {
    if (count < 2) {
        print_getters();
        return 0;
    }
    std::ifstream input(arguments[1]);
    using Api = MultiCoreMatmulTiling;
    using Base = MatmulApiTilingBase;
    using platform_ascendc::SocVersion;
    for (std::string line; std::getline(input, line);) {
        std::istringstream words(line);
        std::string name;
        words >> name;
        PlatformInfo a2{SocVersion::ASCEND910B, 512 * 1024 - 256, 128 * 1024, 192 * 1024 - 256, 65536, 65536};
        PlatformInfo ascend950{SocVersion::ASCEND950, 512 * 1024, 256 * 1024, 248 * 1024, 65536, 65536};
        Api api(name == "a2" ? a2 : ascend950);
        int returned = 0;
        while (words >> name) {
#define OFFER(Method) \
    if (name == #Method) call(api, &Api::Method, words, returned)
            OFFER(SetAType);
            OFFER(SetBType);
            OFFER(SetCType);
            OFFER(SetBiasType);
            OFFER(SetScaleAType);
            OFFER(SetScaleBType);
            OFFER(SetShape);
            OFFER(SetDim);
            OFFER(EnableBias);
            OFFER(SetFixSplit);
            OFFER(SetSingleShape);
            OFFER(SetSingleRange);
            OFFER(SetSplitRange);
            OFFER(SetAlignSplit);
            OFFER(SetBufferSpace);
            OFFER(SetTraverse);
            OFFER(SetMadType);
            OFFER(SetSparse);
            OFFER(SetDequantType);
            OFFER(EnableMultiCoreSplitK);
            OFFER(SetALayout);
            OFFER(SetBLayout);
            OFFER(SetCLayout);
            OFFER(SetBatchNum);
            OFFER(SetBatchInfoForNormal);
            if (name == "SetOrgShape") {
                call<Base, int32_t, int32_t, int32_t, int32_t, int32_t>(api, &Api::SetOrgShape, words, returned);
            }
            if (name == "SetMatmulConfigParams") {
                void (Base::*method)(int32_t, bool, ScheduleType, MatrixTraverse, bool) = &Api::SetMatmulConfigParams;
                call(api, method, words, returned);
            }
        }
        AscendC::tiling::TCubeTiling tiling{};
        std::cout << returned << ' ' << api.GetTiling(tiling);
        int32_t fields[sizeof tiling / sizeof(int32_t)];
        std::memcpy(fields, &tiling, sizeof tiling);
        for (int32_t field : fields) std::cout << ' ' << field;
        std::cout << std::endl;
    }
}
