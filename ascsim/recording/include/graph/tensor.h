// The graph engine's shape of a tensor, which the libraries' tiling functions take.
#pragma once

#include <cstddef>
#include <vector>

#include "graph/types.h"

namespace ge {

class Shape {
public:
    Shape() = default;
    explicit Shape(const std::vector<int64_t>& extents) : extents_(extents) {}

    size_t GetDimNum() const { return extents_.size(); }
    int64_t GetDim(size_t axis) const { return axis < extents_.size() ? extents_[axis] : 0; }
    std::vector<int64_t> GetDims() const { return extents_; }

    graphStatus SetDim(size_t axis, int64_t extent) {
        if (axis >= extents_.size()) return GRAPH_FAILED;
        extents_[axis] = extent;
        return GRAPH_SUCCESS;
    }

    // The number of elements: 0 without any axis, and -1 if an extent is unknown.
    int64_t GetShapeSize() const {
        int64_t size = !extents_.empty();
        for (int64_t extent : extents_) {
            if (extent < 0) return -1;
            size *= extent;
        }
        return size;
    }

private:
    std::vector<int64_t> extents_;
};

}  // namespace ge
