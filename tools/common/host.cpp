#include "common/host.hpp"

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <stdexcept>

namespace ledge::tools {

WorldDef host_def(int threads) {
  WorldDef def{.threads = threads};
  const char* wanted = std::getenv("LEDGE_SIMD");
  if (wanted == nullptr || *wanted == '\0') return def;
  const auto found = std::ranges::find(simd_names, wanted);
  if (found == simd_names.end()) {
    throw std::runtime_error("LEDGE_SIMD is \"" + std::string(wanted) + "\"; use scalar, sse4, avx2 or avx512");
  }
  def.max_simd = static_cast<Simd>(found - simd_names.begin());
  return def;
}

int guarded(const std::function<int()>& work) {
  try {
    return work();
  } catch (const std::exception& error) {
    std::cerr << "ledge: " << error.what() << '\n';
    return bad_input;
  }
}

}  // namespace ledge::tools
