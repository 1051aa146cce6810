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

HWY_EXPORT(count_lanes);

Targets Targets::choose(Simd limit) {
  Targets targets;
  u32 served = 0;  // The most lanes so far.
  // From the worst to the best, which has the lowest bit.
  for (auto left = static_cast<u64>(hwy::SupportedTargets() & HWY_TARGETS); left != 0; left -= std::bit_floor(left)) {
    const auto bit = static_cast<std::int64_t>(std::bit_floor(left));
    hwy::ChosenTarget chosen;
    chosen.Update(bit);
    Target target{.index = static_cast<u32>(chosen.GetIndex())};
    target.lanes = LEDGE_KERNEL(target, count_lanes)();
    const Simd by_width = target.lanes == 16 ? Simd::avx512 : target.lanes == 8 ? Simd::avx2 : Simd::sse4;
    const Simd simd = (bit & (HWY_SCALAR | HWY_EMU128)) != 0 ? Simd::scalar : by_width;
    if (served > 0 && simd > limit) continue;
    for (u32 power = 0; power < targets.by_power.size(); ++power) {
      if (u32{1} << power > served || targets.by_power[power].lanes == target.lanes) targets.by_power[power] = target;
    }
    targets.simd = simd;
    served = target.lanes;
  }
  return targets;
}

}  // namespace ledge
#endif
