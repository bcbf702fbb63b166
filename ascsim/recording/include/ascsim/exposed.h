// Makes a program's kernels, and the host functions that launch them, known to `ascsim.compile`.
// `building/exposing.py` writes a call of `expose` behind each, and `runtime/python_host.cpp` calls them.
#pragma once

#include <cstring>
#include <typeinfo>
#include <utility>

#include "ascsim/elements.h"

namespace ascsim {

struct ParameterType {
    const char* kind;     // "number", "pointer", "struct", or "other" for what Python cannot pass
    const char* element;  // of the number, or what the pointer points at; "void" if that is no element type
    const char* mangled;  // the struct's name, or the pointer's
    size_t size;
};

struct ExposedFunction {
    const char* name;
    const char* parameter_names;  // with commas between them
    bool is_kernel;
    const ParameterType* types;  // the result's, and then each parameter's
    size_t parameter_count;
    void (*call)(const void* function, void* const* arguments, void* result);
    const void* function;
};
bool add_exposed_function(const ExposedFunction& function);

template <class T> using Value = std::remove_cv_t<std::remove_reference_t<T>>;

template <class T> constexpr bool is_number = element_name<T> != nullptr || std::is_enum_v<T>;

template <class T> constexpr bool can_be_passed() {
    if constexpr (std::is_pointer_v<T>) {
        return !std::is_function_v<std::remove_pointer_t<T>>;
    } else {
        return is_number<T> || (std::is_class_v<T> && std::is_trivially_copyable_v<T>);
    }
}

template <class T> ParameterType parameter_type() {
    if constexpr (std::is_void_v<T> || !can_be_passed<T>()) {
        return {"other", "void", typeid(T).name(), 0};
    } else if constexpr (std::is_pointer_v<T>) {
        return {"pointer", type_name<std::remove_pointer_t<T>>(), typeid(T).name(), sizeof(T)};
    } else if constexpr (std::is_enum_v<T>) {
        return parameter_type<std::underlying_type_t<T>>();
    } else {
        return {is_number<T> ? "number" : "struct", type_name<T>(), typeid(T).name(), sizeof(T)};
    }
}

template <class Signature> struct Exposer;

template <class... Parameters> struct Exposer<void(Parameters...)> {
    template <class Function, size_t... Index>
    static void call(const Function& function, void* const* arguments, void* result, std::index_sequence<Index...>) {
        auto run = [&] { return function(std::forward<Parameters>(*(Value<Parameters>*)arguments[Index])...); };
        if constexpr (is_number<decltype(run())>) {
            auto value = run();
            memcpy(result, &value, sizeof value);
        } else {
            run();
        }
    }

    template <class Function>
    static bool expose(const char* name, const char* parameter_names, bool is_kernel, Function function) {
        using Result = Value<std::invoke_result_t<Function, Parameters...>>;
        static const ParameterType types[] = {parameter_type<Result>(), parameter_type<Value<Parameters>>()...};
        auto caller = [](const void* kept, void* const* arguments, void* result) {
            if constexpr ((can_be_passed<Value<Parameters>>() && ...)) {
                call(*static_cast<const Function*>(kept), arguments, result, std::index_sequence_for<Parameters...>{});
            }
        };
        return add_exposed_function(
            {name, parameter_names, is_kernel, types, sizeof...(Parameters), caller, new Function(function)});
    }
};

template <class Result, class... Parameters>
bool expose_instance(const char* name, const char* parameter_names, bool is_kernel, Result (*function)(Parameters...)) {
    return Exposer<void(Parameters...)>::expose(name, parameter_names, is_kernel, function);
}

}  // namespace ascsim
