// A source that asks which kind of core it is compiled for is compiled for both: see `building/per_unit.py`.
#pragma once

#include <typeinfo>

#include "ascsim/kernels.h"

namespace ascsim {

bool add_cube_body(int unit, const char* lambda_type, void (*run)(const void* lambda));
void run_cube_body(int unit, const char* lambda_type, const void* lambda);

template <int Unit, class Lambda>
inline const bool is_cube_body = add_cube_body(Unit, typeid(Lambda).name(), [](const void* lambda) {
    Lambda{*static_cast<const Lambda*>(lambda)}();
});

// Nothing calls the cube cores' copy of a kernel, but its body is made known when the program starts.
template <int Unit, class Lambda>
bool cube_kernel(const char*, Cores, const Lambda&) {
    return is_cube_body<Unit, Lambda>;
}

// Both copies capture every parameter, in order, so one lambda serves both.
template <int Unit, class Lambda>
void vector_kernel(const char* name, Cores cores, const Lambda& lambda) {
    kernel(name, cores, [lambda] {
        if (on_cube_core) run_cube_body(Unit, typeid(Lambda).name(), &lambda);
        else Lambda{lambda}();
    });
}

}  // namespace ascsim
