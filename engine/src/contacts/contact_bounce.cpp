// Restitution: one more pass after the substeps, for the few batches that have an impact.
#include "contacts/contact_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "contacts/contact_bounce.cpp"
#include <hwy/foreach_target.h>

#include "contacts/batch-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ledge::HWY_NAMESPACE {
namespace {

// Every batch is treated as one of these two kinds.
constexpr BatchKind one_point = BatchKind::one_point, two_points = BatchKind::two_points;

// The rebound is worked out from energy, so that it does not depend on where in the step the impact falls.
template <BatchKind Kind>
HWY_INLINE void aim(const Cursor& at, Lanes restitution) {
  const Substep& step = at.job.step;
  const Batch& batch = at.batch;
  const ByRow parting = along_rows<Kind>(batch, gather(at.job.slots.unconstrained, at.sides));
  const Mask elastic = restitution > 0.f;
  const Mask first_fast = elastic & (parting.first < -0.5f * step.least_bounce_speed);
  Mask second_fast = elastic & (parting.second < -0.5f * step.least_bounce_speed);
  if constexpr (has_two_points(Kind)) second_fast = second_fast & (batch.second.start_gap < vast);
  if (!any(first_fast | second_fast)) return;

  const Speeds gain = gather(at.job.slots.acceleration, at.sides);
  const Lanes drawn = dot(gain.a - gain.b, batch.normal);  // By the one substep that `parting` already includes.
  RareRows& rare = at.rare();
  rare.pull = 2 * step.per_h * drawn;
  const Lanes load = pressure_of<Kind>(batch) * (batch.inverse.linear_a + batch.inverse.linear_b);
  const Lanes threshold =
      clamp((bounce_time * step.per_h) * max(drawn, load), step.least_bounce_speed, step.bounce_speed);
  const auto rebound = [&](const PointRow& point, Lanes speed, Mask fast) HWY_ATTR {
    const Lanes approach = -(speed + drawn);
    const Lanes arrival = max(approach * approach + rare.pull * point.start_gap, 0.f);
    return select(fast & (approach > threshold), restitution * restitution * arrival, -1.f);
  };
  rare.rebound[0] = rebound(batch.first, parting.first, first_fast);
  rare.rebound[1] = has_two_points(Kind) ? rebound(batch.second, parting.second, second_fast) : -1.f;
  at.job.notes[at.index].bouncy = any(max(rare.rebound[0], rare.rebound[1]) >= 0.f);
}

template <BatchKind Kind>
HWY_INLINE void bounce(const Cursor& at) {
  const Batch& batch = at.batch;
  Speeds speeds = gather(at.job.slots.velocity, at.sides);
  const ByRow parting = along_rows<Kind>(batch, speeds);
  Rebound first, second;
  find_rebounds(at, first, second);
  const Lanes first_alone = batch.first.mass * (first.speed - parting.first);
  ByRow change{only_if(first.hit, max(first_alone, -batch.first.impulse)), 0.f, 0.f};

  if constexpr (has_two_points(Kind)) {
    // Two points share the work, so they take turns a few times: else a box that lands flat would leave spinning.
    const Lanes second_alone = batch.second.mass * (second.speed - parting.second);
    const Lanes first_relief = batch.relief * batch.first.mass * inverse_or_zero(batch.second.mass);
    for (int turn = 0; turn < 4; ++turn) {
      change.first = only_if(first.hit, max(first_alone - first_relief * change.second, -batch.first.impulse));
      change.second = only_if(second.hit, max(second_alone - batch.relief * change.first, -batch.second.impulse));
    }
  }
  apply<Kind>(speeds, batch, change);
  scatter(at.job.slots.velocity, at.sides, speeds);
  store_bounce(at, change.first + change.second);
}

}  // namespace

void prepare_bounce(const Cursor& at, const Lanes& restitution) {
  has_two_points(at.job.tags[at.index].kind) ? aim<two_points>(at, restitution) : aim<one_point>(at, restitution);
}

void find_rebounds(const Cursor& at, Rebound& first, Rebound& second) {
  const Batch& batch = at.batch;
  const RareRows& rare = at.rare();
  const float slop = at.job.step.tuning.slop;
  const bool two = has_two_points(at.job.tags[at.index].kind);
  // A flat landing early in the step may have rocked one point clear by now.
  const Mask level = (two ? abs(batch.first.start_gap - batch.second.start_gap) : vast) < slop;
  const auto rebound = [&](const PointRow& point, Lanes squared) HWY_ATTR {
    return Rebound{(squared >= 0.f) & (batch.total > 0.f) & ((point.gap < 2 * slop) | (point.impulse > 0.f) | level),
                   sqrt(max(squared - rare.pull * point.gap, 0.f))};
  };
  first = rebound(batch.first, rare.rebound[0]);
  if (two) second = rebound(batch.second, rare.rebound[1]);
}

void store_bounce(const Cursor& at, const Lanes& impulse) {
  float totals[lane_count];
  store(max(at.batch.total + impulse, 0.f), totals);
  for (const u32 lane : SetBits{bits_of(!equal(impulse, 0.f))})
    at.job.records[at.contacts[lane]].impulses.total = totals[lane];
}

void bounce_batches(const ContactJob& job, Range batches, ContactFindings& /*found*/) {
  for (u32 index = batches.begin; index < batches.end; ++index) {
    if (!job.notes[index].bouncy) continue;
    has_two_points(job.tags[index].kind) ? bounce<two_points>({job, index}) : bounce<one_point>({job, index});
  }
}

}  // namespace ledge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ledge {

HWY_EXPORT(bounce_batches);

ContactKernel contact_bouncing_kernel(Target target) { return LEDGE_KERNEL(target, bounce_batches); }

}  // namespace ledge
#endif
