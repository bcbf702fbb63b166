// The API's small copy of the standard library, made of the real one.
#pragma once

#include <tuple>
#include <utility>

#include "ascsim/elements.h"

namespace AscendC::Std {

using std::add_const, std::add_const_t, std::add_cv, std::add_cv_t, std::add_volatile, std::add_volatile_t;
using std::add_lvalue_reference, std::add_lvalue_reference_t, std::add_rvalue_reference, std::add_rvalue_reference_t;
using std::add_pointer, std::add_pointer_t, std::remove_pointer, std::remove_pointer_t;
using std::bool_constant, std::false_type, std::integral_constant, std::true_type, std::void_t;
using std::conditional, std::conditional_t, std::decay, std::decay_t, std::enable_if, std::enable_if_t;
using std::declval, std::forward, std::move, std::index_sequence, std::make_index_sequence;
using std::get, std::ignore, std::make_tuple, std::tie, std::forward_as_tuple, std::tuple;
using std::is_array, std::is_array_v, std::is_base_of, std::is_base_of_v, std::is_class, std::is_class_v;
using std::is_const, std::is_const_v, std::is_convertible, std::is_convertible_v, std::is_function, std::is_function_v;
using std::is_integral, std::is_integral_v, std::is_pointer, std::is_pointer_v, std::is_reference, std::is_reference_v;
using std::is_same, std::is_same_v, std::is_union, std::is_union_v, std::is_void, std::is_void_v;
using std::remove_const, std::remove_const_t, std::remove_cv, std::remove_cv_t, std::remove_volatile,
    std::remove_volatile_t;
using std::remove_extent, std::remove_extent_t, std::remove_reference, std::remove_reference_t;
using std::tuple_element, std::tuple_element_t, std::tuple_size, std::tuple_size_v;

template <class A, class B> using IsSame = bool_constant<is_same_v<A, B>>;
template <class T> using remove_cvref_t = remove_cv_t<remove_reference_t<T>>;
template <class T> using remove_cvref = remove_cv<remove_reference_t<T>>;

template <class T, class... Choices> constexpr bool is_one_of_v = (is_same_v<T, Choices> || ...);
template <class T, class... Choices> using is_one_of = bool_constant<is_one_of_v<T, Choices...>>;

template <class T> constexpr bool is_floating_point_v = is_one_of_v<remove_cv_t<T>, half, float, double, long double>;
template <class T> using is_floating_point = bool_constant<is_floating_point_v<T>>;

template <class T> constexpr bool is_tuple_v = false;
template <class... Items> constexpr bool is_tuple_v<tuple<Items...>> = true;
template <class T> constexpr bool is_tuple_v<const T> = is_tuple_v<T>;
template <class T> using is_tuple = bool_constant<is_tuple_v<T>>;

template <size_t Value> using Int = integral_constant<size_t, Value>;

template <class A, class B> constexpr auto min(const A& a, const B& b) { return a < b ? a : b; }
template <class A, class B> constexpr auto max(const A& a, const B& b) { return a > b ? a : b; }
template <class A, class B> constexpr auto ceil_division(const A& a, const B& b) { return (a + b - 1) / b; }
template <class A, class B> constexpr auto ceil_div(const A& a, const B& b) { return ceil_division(a, b); }
template <class A, class B> constexpr auto ceil_align(const A& a, const B& b) { return ceil_division(a, b) * b; }
template <class T> T abs(T value) { return value <= T(0) ? T(T(0) - value) : value; }
template <class T> T sqrt(T value) { return T(__builtin_sqrt(double(value))); }

}  // namespace AscendC::Std
