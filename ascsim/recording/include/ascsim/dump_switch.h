// `ASCENDC_DUMP=0` turns a kernel's printing, dumps and assertions off. A source may define it before its first
// include, so the headers of the APIs read it, and not the prelude.
#pragma once

#if defined(ASCENDC_DUMP) && ASCENDC_DUMP == 0
#define ASCSIM_DUMPS_OFF

// `building/rewriting/scalars.py` then turns a kernel's `printf` and `asc_dump` into calls of this.
#pragma ascsim dumps_off
namespace ascsim {
template <class... Values> int unprinted(const Values&...) { return 0; }
}  // namespace ascsim

#undef assert
#define assert(...) void()
#endif
