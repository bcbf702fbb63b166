// The shapes that an operator's tiling classes keep.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <vector>

namespace gert {

class Shape {
public:
    Shape() = default;
    Shape(std::initializer_list<int64_t> extents) : extents_(extents) {}

    size_t GetDimNum() const { return extents_.size(); }
    int64_t GetDim(size_t axis) const { return extents_.at(axis); }
    int64_t operator[](size_t axis) const { return GetDim(axis); }

private:
    std::vector<int64_t> extents_;
};

}  // namespace gert
