// Converts values between C and C++, by the `Mirror` that is generated for each type.
#pragma once

#include <ledge/error.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <variant>

#include "buffer.hpp"

#define LEDGE_SAME_PLACE(Cpp, member) (offsetof(Cpp, member) == offsetof(Mirror<Cpp>::C, member))

namespace ledge::c {

// Has `C`, the type in C; `plain`, whether their bytes are the same; and `each`, which visits their members.
template <class Cpp>
struct Mirror;

template <class Cpp>
inline constexpr bool same_size = sizeof(Cpp) == sizeof(typename Mirror<Cpp>::C) &&
                                  alignof(Cpp) == alignof(typename Mirror<Cpp>::C);

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

template <class T>
concept Number = std::is_arithmetic_v<T> || std::same_as<T, std::byte>;
template <class T>
concept Text = std::same_as<T, std::string> || std::same_as<T, std::string_view>;
template <class T>
concept Span = std::same_as<T, std::span<typename T::element_type>>;
template <class Cpp, class C>
concept SameBytes = (Number<Cpp> && sizeof(Cpp) == sizeof(C)) || Mirror<Cpp>::plain;

// The `kind` of a union's first member. A kind that was forgotten, or is of another enum, then names none.
inline constexpr std::size_t first_kind = 101;

// An argument that C++ could not even be given. `guard` reports it.
struct Refusal {
  ErrorKind kind;
  std::string cause;
};

// Throws a refusal: `name` and then `fault`.
[[noreturn, gnu::cold, gnu::noinline]] inline void refuse(const char* name, const char* fault,
                                                          std::string_view more = {}) {
  throw Refusal{ErrorKind::bad_value, std::string(name).append(fault).append(more)};
}

template <class T>
T& need(T* pointer, const char* name) {
  if (pointer == nullptr) refuse(name, " is null");
  return *pointer;
}

template <class Item>
std::span<Item> need(Item* items, std::size_t count, const char* name) {
  if (items == nullptr && count > 0) refuse(name, " is null");
  return {items, count};
}

// From C to C++

// Refuses a plain value with a bad enum, or a count past its array.
template <class Cpp, class C>
void check(const C& value, const char* name) {
  if constexpr (Number<Cpp>) {
    return;
  } else if constexpr (std::is_enum_v<Cpp>) {
    const auto& values = Mirror<Cpp>::values;
    if (std::ranges::find(values, value) == std::end(values)) refuse(name, " is not a ", Mirror<Cpp>::name);
  } else if constexpr (std::is_array_v<C>) {
    for (const auto& item : value) check<typename Cpp::value_type>(item, name);
  } else {
    if constexpr (requires { value.points[value.count]; }) {
      if (value.count < 0 || value.count > std::ssize(value.points)) refuse(name, " has a count past its points");
    }
    Mirror<Cpp>::each(
        [&]<class Member>(const char* member, Member Cpp::*, auto in_c) { check<Member>(value.*in_c, member); });
  }
}

// `store` is for a span of items that are not plain, which no call takes.
template <class Cpp, class C>
void read(const C& from, Cpp& to, const char* name, LedgeBuffer* store);

template <class Cpp, class Item>
void read_list(std::span<const Item> from, Cpp& to, const char* name, LedgeBuffer* store) {
  using CppItem = typename Cpp::value_type;
  if constexpr (SameBytes<CppItem, Item>) {
    for (const Item& item : from) check<CppItem>(item, name);
    const auto* items = reinterpret_cast<const CppItem*>(from.data());
    to = Cpp(items, items + from.size());
  } else {
    std::span<CppItem> items;
    if constexpr (Span<Cpp>) {
      to = items = need(store, "the store").template take<CppItem>(from.size());
    } else {
      to.resize(from.size());
      items = to;
    }
    for (std::size_t i = 0; i < from.size(); ++i) read(from[i], items[i], name, store);
  }
}

template <class Cpp, class C>
void read(const C& from, Cpp& to, const char* name, LedgeBuffer* store) {
  if constexpr (Number<Cpp>) {
    to = static_cast<Cpp>(from);
  } else if constexpr (SameBytes<Cpp, C>) {
    check<Cpp>(from, name);
    to = std::bit_cast<Cpp>(from);
  } else if constexpr (Text<Cpp>) {
    to = from != nullptr ? from : "";
  } else if constexpr (std::same_as<Cpp, std::filesystem::path>) {
    to = reinterpret_cast<const char8_t*>(from != nullptr ? from : "");
  } else if constexpr (is_a<Cpp, std::optional>) {
    to.reset();
    if (from.is_set) read(from.value, to.emplace(), name, store);
  } else if constexpr (is_a<Cpp, std::vector> || Span<Cpp>) {
    read_list(need(from.items, from.count, name), to, name, store);
  } else if constexpr (std::is_array_v<C>) {
    for (std::size_t i = 0; i < to.size(); ++i) read(from[i], to[i], name, store);
  } else if constexpr (is_a<Cpp, std::variant>) {
    if (from.kind - first_kind >= std::variant_size_v<Cpp>) refuse(name, " has a kind that is none of its members");
    Mirror<Cpp>::each([&]<std::size_t index>(const char* member, std::in_place_index_t<index>, auto in_c) {
      if (from.kind == first_kind + index) read(from.*in_c, to.template emplace<index>(), member, store);
    });
  } else {
    Mirror<Cpp>::each([&](const char* member, auto in_cpp, auto in_c) { read(from.*in_c, to.*in_cpp, member, store); });
  }
}

template <class Cpp, class C>
Cpp to_cpp(const C& value, const char* name, LedgeBuffer* store = nullptr) {
  if constexpr (!Number<Cpp> && SameBytes<Cpp, C>) {
    check<Cpp>(value, name);
    return std::bit_cast<Cpp>(value);
  } else {
    Cpp made{};
    read(value, made, name, store);
    return made;
  }
}

// A plain struct is not copied.
template <class Cpp, class C>
decltype(auto) pointer_to_cpp(const C* pointer, const char* name) {
  if constexpr (SameBytes<Cpp, C>) {
    check<Cpp>(need(pointer, name), name);
    return *reinterpret_cast<const Cpp*>(pointer);
  } else {
    return to_cpp<Cpp>(need(pointer, name), name);
  }
}

template <class Cpp, class C>
decltype(auto) default_or_cpp(const C* pointer, const char* name) {
  if constexpr (SameBytes<Cpp, C>) {
    static const Cpp standard{};
    return pointer != nullptr ? pointer_to_cpp<Cpp>(pointer, name) : standard;
  } else {
    return pointer != nullptr ? pointer_to_cpp<Cpp>(pointer, name) : Cpp{};
  }
}

template <class Cpp, class C>
std::optional<Cpp> optional_to_cpp(const C* pointer, const char* name) {
  return pointer != nullptr ? std::optional(to_cpp<Cpp>(*pointer, name)) : std::nullopt;
}

template <class Cpp, class Item>
Cpp list_to_cpp(Item* items, std::size_t count, const char* name) {
  if constexpr (std::is_void_v<Item>) {
    using Byte = std::conditional_t<std::is_const_v<Item>, const std::byte, std::byte>;
    const std::span<Byte> bytes = need(static_cast<Byte*>(items), count, name);
    return Cpp(bytes.begin(), bytes.end());
  } else {
    Cpp made{};
    read_list(need(items, count, name), made, name, nullptr);
    return made;
  }
}

// From C++ to C

// What `from` owns is copied into `store`. What a span of plain items views is not.
template <class Cpp, class C>
void write(const Cpp& from, C& to, LedgeBuffer* store) {
  if constexpr (Number<Cpp>) {
    to = static_cast<C>(from);
  } else if constexpr (SameBytes<Cpp, C>) {
    to = std::bit_cast<C>(from);
  } else if constexpr (Text<Cpp> || std::same_as<Cpp, std::u8string>) {
    to = "";
    if (from.empty()) return;
    const std::span<char> text = store->take<char>(from.size() + 1);
    std::ranges::copy(from, text.begin());
    to = text.data();
  } else if constexpr (std::same_as<Cpp, std::filesystem::path>) {
    write(from.u8string(), to, store);
  } else if constexpr (is_a<Cpp, std::optional>) {
    to.is_set = from.has_value();
    write(from.value_or(typename Cpp::value_type{}), to.value, store);
  } else if constexpr (is_a<Cpp, std::vector> || Span<Cpp>) {
    using Item = std::remove_const_t<std::remove_pointer_t<decltype(to.items)>>;
    to.count = static_cast<std::uint32_t>(from.size());
    if (to.count != from.size()) throw Refusal{ErrorKind::over_limit, "the result has more than 2^32 items"};
    if constexpr (Span<Cpp> && SameBytes<typename Cpp::value_type, Item>) {
      to.items = reinterpret_cast<const Item*>(from.data());
    } else {
      const std::span<Item> items = store->take<Item>(from.size());
      for (std::size_t i = 0; i < from.size(); ++i) write(from[i], items[i], store);
      to.items = items.data();
    }
  } else if constexpr (std::is_array_v<C>) {
    for (std::size_t i = 0; i < from.size(); ++i) write(from[i], to[i], store);
  } else if constexpr (is_a<Cpp, std::variant>) {
    to.kind = static_cast<decltype(to.kind)>(first_kind + from.index());
    Mirror<Cpp>::each([&]<std::size_t index>(const char*, std::in_place_index_t<index>, auto in_c) {
      if (from.index() == index) write(std::get<index>(from), to.*in_c, store);
    });
  } else {
    Mirror<Cpp>::each([&](const char*, auto in_cpp, auto in_c) { write(from.*in_cpp, to.*in_c, store); });
  }
}

template <class C, class Cpp>
C to_c(const Cpp& value, LedgeBuffer* store = nullptr) {
  if constexpr (!Number<Cpp> && SameBytes<Cpp, C>) {
    return std::bit_cast<C>(value);
  } else {
    C made{};
    write(value, made, store);
    return made;
  }
}

template <class Cpp>
requires Mirror<Cpp>::plain auto c_pointer(const Cpp& value) {
  return reinterpret_cast<const typename Mirror<Cpp>::C*>(&value);
}

template <class Cpp, class C>
bool optional_to_c(const std::optional<Cpp>& value, C* out, LedgeBuffer* store = nullptr) {
  if (value && out != nullptr) write(*value, *out, store);
  return value.has_value();
}

// The C++ defaults of a struct.
template <class Cpp>
typename Mirror<Cpp>::C defaults() {
  using C = typename Mirror<Cpp>::C;
  if constexpr (Mirror<Cpp>::plain) {
    return to_c<C>(Cpp{});
  } else {
    static LedgeBuffer store;
    static const C made = to_c<C>(Cpp{}, &store);
    return made;
  }
}

}  // namespace ledge::c
