// The vendor's `assert`, of the C API and the C++ API.
#pragma once

#include "ascsim/cpp/framework/rules.h"
#include "ascsim/dump_switch.h"
#include "ascsim/printing.h"

namespace ascsim {

template <class... Values> [[noreturn]] void assertion_failed(const char* condition, Values... message) {
    if constexpr (sizeof...(Values) > 0) printf(message...);
    fail("constraint", Message("the assertion `%s` failed", condition));
}

}  // namespace ascsim

// The vendor's `assert` also takes a message, as `printf` does.
#undef assert
#undef ascendc_assert
#if defined(NDEBUG) || defined(ASCSIM_DUMPS_OFF)
#define assert(...) void()
#else
#define assert(condition, ...) ((condition) ? void() : ::ascsim::assertion_failed(#condition, ##__VA_ARGS__))
#endif
#define ascendc_assert(...) assert(__VA_ARGS__)
