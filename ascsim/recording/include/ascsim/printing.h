// `printf` on the device, which also takes the narrow floats, and strings in device memory.
#pragma once

#include "ascsim/elements.h"

namespace ascsim {

int print(const char* format, ...);
const char* loaded_string(const char* text);

template <class T> auto printable(T value) {
    if constexpr (std::is_class_v<T> && std::is_convertible_v<T, float>) {
        return double(float(value));
    } else if constexpr (std::is_pointer_v<T> && std::is_convertible_v<T, const char*>) {
        return loaded_string(value);
    } else {
        return value;
    }
}

template <class... Values> int printf(const char* format, Values... values) {
    return print(loaded_string(format), printable(values)...);
}

}  // namespace ascsim
