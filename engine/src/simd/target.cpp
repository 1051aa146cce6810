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

namespace {

// Of the best of these targets.
u32 index_of(std::int64_t targets) {
  hwy::ChosenTarget chosen;
  chosen.Update(targets);
  return static_cast<u32>(chosen.GetIndex());
}

}  // namespace

Target Target::choose(Simd widest) {
  std::int64_t allowed = hwy::SupportedTargets() & HWY_TARGETS;
  const u32 narrowest = index_of(static_cast<std::int64_t>(std::bit_floor(static_cast<u64>(allowed))));
  while (true) {
    Target target{.index = index_of(allowed), .narrowest = narrowest};
    target.lanes = LEDGE_KERNEL(target, count_lanes)();
    const std::int64_t others = allowed & (allowed - 1);  // Better targets have lower bits.
    const bool portable = ((allowed - others) & (HWY_SCALAR | HWY_EMU128)) != 0;
    const Simd by_width = target.lanes == 16 ? Simd::avx512 : target.lanes == 8 ? Simd::avx2 : Simd::sse4;

    target.simd = portable ? Simd::scalar : by_width;
    if (target.simd <= widest || others == 0) return target;
    allowed = others;
  }
}

}  // namespace ledge
#endif
