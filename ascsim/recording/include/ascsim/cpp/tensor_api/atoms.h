// The Tensor API's `Copy` and `Mmad`. An atom is an operation with its trait and its parameters.
#pragma once

#include "ascsim/cpp/tensor_api/loads.h"
#include "ascsim/cpp/tensor_api/results.h"
#include "ascsim/cpp/tensor_api/scales.h"

namespace ascsim::te {

template <class Trait> struct DefaultOf {
    using TraitType = Trait;
    static constexpr TraitType value{};
};

inline bool runs_here() {
    if (!IS_950) not_on_this_product("the Tensor API");
    return runs_on_cube();
}

template <class Dst, class Src> void copy_to_l1(const Dst& dst, const Src& src) {
    if constexpr (Dst::layoutType::Pattern::holds_scales || Src::layoutType::Pattern::holds_scales) {
        load_scales_to_l1(dst, src);
    } else {
        load_to_l1(dst, src);
    }
}

}  // namespace ascsim::te

namespace AscendC::Te {

#define ASCSIM_LOAD(Name, statement)                                                                                  \
    struct Name##Trait {};                                                                                            \
    using Name##TraitDefault = ascsim::te::DefaultOf<Name##Trait>;                                                    \
    struct Name {                                                                                                     \
        using Default = Name##TraitDefault;                                                                           \
        template <class Dst, class Src> static void run(Name##Trait, FixpipeParams, const Dst& dst, const Src& src) { \
            ascsim::te::statement;                                                                                    \
        }                                                                                                             \
    };
ASCSIM_LOAD(CopyGM2L1, copy_to_l1(dst, src))
ASCSIM_LOAD(CopyL12L0A, load_to_l0(Hardware::L0A, dst, src))
ASCSIM_LOAD(CopyL12L0B, load_to_l0(Hardware::L0B, dst, src))
ASCSIM_LOAD(CopyL12L0ScaleA, load_scales_to_l0(Hardware::L0A, dst, src))
ASCSIM_LOAD(CopyL12L0ScaleB, load_scales_to_l0(Hardware::L0B, dst, src))
ASCSIM_LOAD(CopyL12BT, load_biases(dst, src))
#undef ASCSIM_LOAD

using CopyL0C2GMTraitDefault = ascsim::te::DefaultOf<CopyL0C2GMTrait>;
struct CopyL0C2GM {
    using Default = CopyL0C2GMTraitDefault;
    template <class... Operands> static void run(CopyL0C2GMTrait trait, FixpipeParams params, const Operands&... all) {
        ascsim::te::store_result(trait, params.unitFlag, all...);
    }
};

template <class Operation, class Trait = typename Operation::Default> struct CopyTraits {};
template <class Operation> struct CopyAtom : CopyAtom<CopyTraits<Operation>> {};
template <class Operation, class Trait> struct CopyAtom<CopyTraits<Operation, Trait>> {
    FixpipeParams params;

    CopyAtom with(const FixpipeParams& given) const { return {given}; }
    template <class Dst, class... Rest> void Call(const Dst& dst, const Rest&... rest) const {
        if (ascsim::te::runs_here()) Operation::run(Trait::value, params, dst, rest...);
    }
};

template <class Operation, class Trait = typename Operation::Default>
constexpr CopyAtom<CopyTraits<Operation, Trait>> MakeCopy(const Operation&, const Trait& = {}) {
    return {};
}

template <class Traits, class... Operands> void Copy(const CopyAtom<Traits>& atom, const Operands&... operands) {
    atom.Call(operands...);
}

enum class MmadType : uint8_t { NORMAL, MX };

struct MmadTrait {
    int32_t fmOffset = 0;
    bool kDirectionAlign = false;  // the 950 reads neither this nor the one before
    bool cmatrixSource = false, disableGemv = true;
    MmadType mmadType = MmadType::NORMAL;

    constexpr MmadTrait() {}
    constexpr MmadTrait(int32_t offset, bool aligns_k, bool from_biases, bool no_gemv, MmadType type)
        : fmOffset(offset),
          kDirectionAlign(aligns_k),
          cmatrixSource(from_biases),
          disableGemv(no_gemv),
          mmadType(type) {}
};
using MmadTraitDefault = ascsim::te::DefaultOf<MmadTrait>;

struct MmadParams {
    uint16_t m = 0, n = 0, k = 0;
    uint8_t unitFlag = 0;
    bool cmatrixInitVal = false;

    constexpr MmadParams() {}
    constexpr MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, uint8_t unit_flag, bool from_zero)
        : m(rows), n(columns), k(depth), unitFlag(unit_flag), cmatrixInitVal(from_zero) {}
};

struct MmadOperation {};
template <class Operation, class Trait = MmadTraitDefault> struct MmadTraits {};
template <class Operation> struct MmadAtom : MmadAtom<MmadTraits<Operation>> {};
template <class Trait> struct MmadAtom<MmadTraits<MmadOperation, Trait>> {
    MmadParams params;

    MmadAtom with(const MmadParams& given) const { return {given}; }

    template <class C, class A, class B> void Call(const C& c, const A& a, const B& b) const {
        multiply(c, a, b, Trait::value.cmatrixSource, params.cmatrixInitVal, 0);
    }
    // With biases, the sum starts from them whatever `cmatrixInitVal` says.
    template <class C, class A, class B, class Biases>
    void Call(const C& c, const A& a, const B& b, const Biases& biases) const {
        if (Biases::layoutType::Pattern::is_fractal) {
            ascsim::not_simulated("the Tensor API's biases in L0C", "copy them to the bias table with CopyL12BT");
        }
        multiply(c, a, b, true, false, ascsim::address_of(biases.matrix(0)));
    }

private:
    template <class C, class A, class B>
    void multiply(const C& c, const A& a, const B& b, bool from_biases, bool from_zero, uint32_t biases) const {
        if (!ascsim::te::runs_here()) return;
        const char* name = Trait::value.mmadType == MmadType::MX ? "asc_mmad_mx" : "asc_mmad";
        AscendC::MmadParams how(params.m, params.n, params.k, params.unitFlag, from_biases, from_zero);
        how.disableGemv = Trait::value.disableGemv;
        ascsim::cube_unit::multiply(name, c.matrix(0), a.matrix(0), b.matrix(0), how, biases);
    }
};

template <class Trait = MmadTraitDefault>
constexpr MmadAtom<MmadTraits<MmadOperation, Trait>> MakeMmad(const MmadOperation&, const Trait& = {}) {
    return {};
}

template <class Traits, class... Operands> void Mmad(const MmadAtom<Traits>& atom, const Operands&... operands) {
    atom.Call(operands...);
}

}  // namespace AscendC::Te
