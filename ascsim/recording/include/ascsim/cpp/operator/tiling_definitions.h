// Tiling data that is declared with `BEGIN_TILING_DATA_DEF`.
//
// The vendor's build makes two classes of it: one with accessors for the host, and a plain struct for the kernel.
// Here one struct is both.
#pragma once

#include <cstring>

#include "ascsim/cpp/operator/kernel_types.h"
#include "ascsim/cpp/tiling/structs/declaring.h"

namespace ascsim {

template <class Data> struct TilingDefinition {
    size_t GetDataSize() const { return sizeof(Data); }
    void SaveToBuffer(void* buffer, size_t capacity) const {
        save_tiling(buffer, capacity, static_cast<const Data*>(this), sizeof(Data));
    }
};

}  // namespace ascsim

// `building/dialects/operators.py` reads `__tiling_definition__`, and makes the struct known outside its namespace.
#define BEGIN_TILING_DATA_DEF(Name) struct __tiling_definition__ Name : ::ascsim::TilingDefinition<Name> {
#define END_TILING_DATA_DEF \
    }                       \
    ;

#define TILING_DATA_FIELD_DEF(Type, name) ASCSIM_TILING_FIELD(Type, name)
#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)                             \
    Type name[count] = {};                                                       \
    void set_##name(const Type* values_) { memcpy(name, values_, sizeof name); } \
    Type* get_##name() { return name; }
#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) alignas(8) Type name;

#define REGISTER_TILING_DATA_CLASS(Operator, Name) __tiling_class__(Operator, Name);
