// How the API's calls report a broken rule, and keep to the kind of core that they are for.
#pragma once

#include <cstdio>

#include "ascsim/calls.h"
#include "ascsim/kernels.h"

namespace ascsim {

constexpr bool IS_950 = __NPU_ARCH__ == 3510;

// A message with numbers in it, as `printf` would format them.
struct Message {
    char text[400];
    template <class... Values> Message(const char* format, Values... values) {
        snprintf(text, sizeof text, format, values..., 0);  // without any value, clang would warn of the format
    }
    operator const char*() const { return text; }
};

// For a real call, or a mode of one, that ascsim does not model.
[[noreturn]] inline void not_simulated(const char* what, const char* help = "") {
    fail("not-simulated", Message("ascsim does not model %s", what), help);
}

// For a call, or an element type, that the vendor's API has only on the other architecture.
[[noreturn]] inline void not_on_this_product(const char* what) {
    fail("unsupported-product", Message("%s does not exist on %s", what, IS_950 ? "the 950" : "A2 and A3"),
         "choose the chip with --product");
}

}  // namespace ascsim
