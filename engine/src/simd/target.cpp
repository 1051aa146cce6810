#include "simd/target.hpp"

#include <ledge/world.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/target.cpp"
#include <hwy/foreach_target.h>

#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ledge::HWY_NAMESPACE {
u32 count_lanes() { return lane_count; }
}  // namespace ledge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ledge {
namespace {

// Whether this processor and its system run an instruction set, given that it was built.
bool runs([[maybe_unused]] Simd simd) {
#if !HWY_ARCH_X86
  return true;
#elif defined(_MSC_VER)
  constexpr std::array<std::int64_t, 4> bits{HWY_SCALAR, HWY_SSE4, HWY_AVX2, HWY_AVX3};
  return simd == Simd::scalar || (hwy::SupportedTargets() & bits[static_cast<u32>(simd)]) != 0;
#else
  __builtin_cpu_init();  // A world may be made before main.
  const bool sse4 = __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt");
  const bool avx2 = sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd") &&
                      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512bw");
  return std::array{true, sse4, avx2, avx512}[static_cast<u32>(simd)];
#endif
}

}  // namespace

Targets Targets::choose(Simd limit) {
  Targets targets;
  u32 served = 0;  // The most lanes so far.
  for (const Simd simd : {Simd::scalar, Simd::sse4, Simd::avx2, Simd::avx512}) {
    Target target{.index = static_cast<u32>(simd)};
    const auto count = LEDGE_KERNEL(target, count_lanes);
    if (count == nullptr || !runs(simd) || (served > 0 && simd > limit)) continue;
    target.lanes = count();
    for (u32 power = 0; power < targets.by_power.size(); ++power) {
      if (u32{1} << power > served) targets.by_power[power] = target;
    }
    targets.simd = simd;
    served = target.lanes;
  }
  return targets;
}

}  // namespace ledge
#endif
