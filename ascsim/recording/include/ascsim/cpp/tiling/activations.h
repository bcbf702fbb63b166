// The activation functions: the host side. The sizes are the same for every product.
#pragma once

#include "ascsim/cpp/libraries/activations/sizes.h"
#include "ascsim/cpp/tiling/shapes.h"

namespace AscendC {

inline void GetSigmoidMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool /* isReuseSource */,
                                    uint32_t& maxValue, uint32_t& minValue) {
    ascsim::activations::sigmoid_sizes(srcShape.GetShapeSize(), typeSize).tell(maxValue, minValue);
}

inline void GetSiluTmpSize(const TensorShape&, uint32_t, bool, uint32_t& maxValue, uint32_t& minValue) {
    maxValue = minValue = 0;
}

inline void GetSwishTmpSize(const TensorShape&, uint32_t, bool, uint32_t& maxValue, uint32_t& minValue) {
    maxValue = minValue = 0;
}

inline uint32_t GetGeluMinTmpSize(const TensorShape& srcShape, uint32_t /* typeSize */) {
    return ascsim::activations::gelu_sizes(srcShape.GetShapeSize()).least;
}

inline uint32_t GetGeluMaxTmpSize(const TensorShape& srcShape, uint32_t /* typeSize */) {
    return ascsim::activations::gelu_sizes(srcShape.GetShapeSize()).most;
}

inline void GetGeluMaxMinTmpSize(const TensorShape& srcShape, uint32_t /* typeSize */, uint32_t& maxValue,
                                 uint32_t& minValue) {
    ascsim::activations::gelu_sizes(srcShape.GetShapeSize()).tell(maxValue, minValue);
}

inline void GetSwiGLUMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t& maxValue,
                                   uint32_t& minValue, bool /* isReuseSource */) {
    ascsim::activations::swiglu_sizes(srcShape.GetShapeSize(), typeSize).tell(maxValue, minValue);
}

inline void GetSwiGLUTmpBufferFactorSize(uint32_t typeSize, uint32_t& maxLiveNodeCount, uint32_t& extraBuffer) {
    maxLiveNodeCount = ascsim::activations::swiglu_factor(typeSize), extraBuffer = 0;
}

inline void GetGeGLUMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool /* isReuseSource */,
                                  uint32_t& maxValue, uint32_t& minValue) {
    ascsim::activations::geglu_sizes(srcShape.GetShapeSize(), typeSize).tell(maxValue, minValue);
}

inline void GetGeGLUTmpBufferFactorSize(uint32_t typeSize, uint32_t& maxLiveNodeCount, uint32_t& extraBuffer) {
    maxLiveNodeCount = ascsim::activations::geglu_factor(typeSize), extraBuffer = 0;
}

// For floats it asks for a repeat, which the call never uses.
inline void GetReGluMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool /* isReuseSource */,
                                  uint32_t& maxValue, uint32_t& minValue) {
    GetSwiGLUMaxMinTmpSize(srcShape, typeSize, maxValue, minValue, false);
    if (typeSize == sizeof(float)) maxValue = minValue = ONE_REPEAT_BYTE_SIZE;
}

}  // namespace AscendC
