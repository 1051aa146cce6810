#include <ledge/type_key.hpp>

#include <string_view>

namespace ledge::detail {

bool TypeKey::matches(const TypeKey& other) const {
  if (this == &other) return true;
  if (binary == other.binary || size != other.size) return false;
  // Two types in unnamed namespaces differ, whatever they are called. These are GCC's, Clang's and MSVC's words.
  const std::string_view text = name;
  for (const char* unnamed : {"{anonymous}", "(anonymous namespace)", "`anonymous"}) {
    if (text.find(unnamed) != std::string_view::npos) return false;
  }
  return text == other.name;
}

}  // namespace ledge::detail
