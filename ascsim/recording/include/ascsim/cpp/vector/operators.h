// `dst = a + b` and `bits = a < b` on tensors. An operator only notes its operands; the assignment makes the call.
#pragma once

#include "ascsim/cpp/vector/compare.h"
#include "ascsim/cpp/vector/elementwise.h"

namespace ascsim::vector_unit {

template <Binary op, class T> struct Arithmetic {
    AscendC::LocalTensor<T> left, right;

    void Process(Tensor<T> dst) const {
        bool counts_halves = !IS_950 && (op == Binary::And || op == Binary::Or) && sizeof(AscendC::PrimT<T>) == 4;
        run<op, 0>(dst, left, right, counted(dst.GetSize() * (counts_halves ? 2 : 1)));
    }
};

template <CMPMODE mode, class T> struct Comparison {
    AscendC::LocalTensor<T> left, right;

    template <class U> void Process(Tensor<U> dst) const { AscendC::Compare(dst, left, right, mode, left.GetSize()); }
};

}  // namespace ascsim::vector_unit

namespace AscendC {

#define ASCSIM_OPERATOR(SYMBOL, EXPRESSION, KIND)                                                               \
    template <class T>                                                                                          \
    vector_unit::EXPRESSION<KIND, T> operator SYMBOL(const LocalTensor<T>& left, const LocalTensor<T>& right) { \
        return {left, right};                                                                                   \
    }
ASCSIM_OPERATOR(+, Arithmetic, vector_unit::Binary::Add)
ASCSIM_OPERATOR(-, Arithmetic, vector_unit::Binary::Sub)
ASCSIM_OPERATOR(*, Arithmetic, vector_unit::Binary::Mul)
ASCSIM_OPERATOR(/, Arithmetic, vector_unit::Binary::Div)
ASCSIM_OPERATOR(&, Arithmetic, vector_unit::Binary::And)
ASCSIM_OPERATOR(|, Arithmetic, vector_unit::Binary::Or)
ASCSIM_OPERATOR(<, Comparison, CMPMODE::LT)
ASCSIM_OPERATOR(>, Comparison, CMPMODE::GT)
ASCSIM_OPERATOR(==, Comparison, CMPMODE::EQ)
ASCSIM_OPERATOR(<=, Comparison, CMPMODE::LE)
ASCSIM_OPERATOR(>=, Comparison, CMPMODE::GE)
ASCSIM_OPERATOR(!=, Comparison, CMPMODE::NE)
#undef ASCSIM_OPERATOR

}  // namespace AscendC
