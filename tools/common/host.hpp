// What the programs have in common as processes.
#pragma once

#include <array>
#include <functional>
#include <ledge/world.hpp>
#include <string_view>

namespace ledge::tools {

/// The exit status for a bad file or flag, and for a failed write.
inline constexpr int bad_input = 2;

/// The name of each `Simd`.
inline constexpr std::array<std::string_view, 4> simd_names{"scalar", "sse4", "avx2", "avx512"};

/// What a scene's world takes from the process: that many threads, and the cap that LEDGE_SIMD gives.
WorldDef host_def(int threads);

/// Returns what `work` does. If it throws, prints the cause and returns `bad_input`.
int guarded(const std::function<int()>& work);

}  // namespace ledge::tools
