// Tells types apart without RTTI, even across shared libraries.
#pragma once

#include <cstddef>

/// Put it after `class` on a module that is added in one shared library and found in another, if the two are built
/// by different compilers. Otherwise it is not needed.
#if defined(__GNUC__) && !defined(_WIN32)
#define LEDGE_VISIBLE [[gnu::visibility("default")]]
#define LEDGE_PER_BINARY [[gnu::visibility("hidden")]]
#else
#define LEDGE_VISIBLE
#define LEDGE_PER_BINARY
#endif

namespace ledge::detail {

// Within one program or shared library, a key's address names its type. A DLL, or a library with hidden symbols, has
// keys of its own, which are matched by the type's name and size.
struct TypeKey {
  const char* name;
  std::size_t size;
  const void* binary;

  bool matches(const TypeKey& other) const;
};

LEDGE_PER_BINARY inline char this_binary = 0;

template <class T>
constexpr const char* name_with() {
#ifdef _MSC_VER
  return __FUNCSIG__;
#else
  return __PRETTY_FUNCTION__;
#endif
}

// Not const, so that no linker folds two of them.
template <class T>
LEDGE_VISIBLE inline TypeKey type_key{name_with<T>(), sizeof(T), &this_binary};

}  // namespace ledge::detail

#undef LEDGE_PER_BINARY
