// The passes over contacts in each substep.
#include "contacts/contact_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "contacts/contact_solve.cpp"
#include <hwy/foreach_target.h>

#include "contacts/batch-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ledge::HWY_NAMESPACE {
namespace {

// The impulse that would stop a row.
HWY_INLINE Lanes stopping(const Row& row, Lanes speed) { return row.impulse - row.mass * speed; }

// Sets a row's impulse, and returns the change.
HWY_INLINE Lanes replace(Row& row, Lanes impulse) {
  const Lanes change = impulse - row.impulse;
  row.impulse = impulse;
  return change;
}

// Push apart, never pull together. While there is a gap, the sides may approach just fast enough to close it.
template <bool Biased>
HWY_INLINE Lanes solve_point(const Substep& step, const Batch& batch, PointRow& point, Lanes to_stop) {
  const Lanes closing = step.per_h * point.gap;
  if constexpr (!Biased) return replace(point, max(to_stop - point.mass * max(closing, 0.f), 0.f));
  // In an overlap the row is a spring, which is always slower than that.
  const Lanes bias = max(max(batch.softness.rate * point.gap, closing), -step.tuning.max_push);
  const Lanes scale = max(only_if(point.gap > 0.f, 1.f), batch.softness.scale);
  return replace(point, max(scale * to_stop - point.mass * bias, 0.f));
}

// Improves each row's impulse in turn, and returns the changes.
template <BatchKind Kind, bool Biased>
HWY_INLINE ByRow solve_rows(const Substep& step, const Cursor& at, ByRow speed) {
  Batch& batch = at.batch;
  if constexpr (Kind == BatchKind::rich) speed.sliding -= at.rare().surface_speed;
  ByRow change{solve_point<Biased>(step, batch, batch.first, stopping(batch.first, speed.first)), 0.f, 0.f};
  Lanes to_hold = stopping(batch.sliding, speed.sliding) - batch.first.friction_relief * change.first;
  if constexpr (has_two_points(Kind)) {
    const Lanes to_stop = stopping(batch.second, speed.second) - batch.relief * change.first;
    change.second = solve_point<Biased>(step, batch, batch.second, to_stop);
    to_hold -= batch.second.friction_relief * change.second;
  }

  Lanes grip = batch.friction * pressure_of<Kind>(batch);
  if constexpr (Kind == BatchKind::rich) grip = min(grip, at.rare().max_friction);
  change.sliding = replace(batch.sliding, clamp(to_hold, -grip, grip));
  if constexpr (!Biased) add_to_totals<Kind>(at);
  return change;
}

HWY_INLINE void resist_rolling(const Cursor& at, Speeds& speeds) {
  RareRows& rare = at.rare();
  const Lanes resistance = rare.rolling * pressure_of<BatchKind::rich>(at.batch);
  const Lanes to_stop = rare.rolling_impulse - rare.rolling_mass * (speeds.spin_b - speeds.spin_a);
  const Lanes impulse = clamp(to_stop, -resistance, resistance);
  twist(speeds, at.batch.inverse, impulse - rare.rolling_impulse);
  rare.rolling_impulse = impulse;
}

template <BatchKind Kind, bool Biased>
HWY_INLINE ByRow solve_batch(const Substep& step, const Cursor& at, Speeds& speeds) {
  if constexpr (!Biased) update_gaps<Kind>(at);
  if constexpr (Kind == BatchKind::rich) resist_rolling(at, speeds);
  return solve_rows<Kind, Biased>(step, at, along_rows<Kind>(at.batch, speeds));
}

template <BatchKind Kind>
HWY_INLINE void apply_batch(const Cursor& at, Speeds speeds, const ByRow& change) {
  apply<Kind>(speeds, at.batch, change);
  scatter_sides<Kind>(at.job.slots.velocity, at.sides, speeds);
}

// The batches of a run share no body, so all are solved before any is applied. Two short loops let the processor
// overlap their turns, where one long one would wait on each row.
template <BatchKind Kind, bool Biased>
HWY_INLINE void solve_run(const ContactJob& job, const Substep& step, Range run) {
  if (run.size() == 1) {  // A small world's colours wait on each other, so here the shortest way counts.
    const Cursor at(job, run.begin);
    Speeds speeds = gather_sides<Kind>(job.slots.velocity, at.sides);
    const ByRow change = solve_batch<Kind, Biased>(step, at, speeds);
    return apply_batch<Kind>(at, speeds, change);
  }
  Speeds speeds[longest_run];
  ByRow changes[longest_run];
  for (u32 i = 0; i < run.size(); ++i) {
    const Cursor at(job, run.begin + i);
    speeds[i] = gather_sides<Kind>(job.slots.velocity, at.sides);
    changes[i] = solve_batch<Kind, Biased>(step, at, speeds[i]);
  }
  for (u32 i = 0; i < run.size(); ++i) apply_batch<Kind>({job, run.begin + i}, speeds[i], changes[i]);
}

template <BatchKind Kind>
struct Pushing {
  static HWY_INLINE void run(const ContactJob& job, const Substep& step, Range batches) {
    solve_run<Kind, true>(job, step, batches);
  }
};

template <BatchKind Kind>
struct Relaxing {
  static HWY_INLINE void run(const ContactJob& job, const Substep& step, ContactFindings* found, Range batches) {
    for (u32 index = batches.begin; found != nullptr && index < batches.end; ++index) fetch_records({job, index});
    solve_run<Kind, false>(job, step, batches);
    for (u32 index = batches.begin; found != nullptr && index < batches.end; ++index)
      store_impulses<Kind>({job, index}, *found);
  }
};

// These take copies, which the kernels' stores cannot alias. `found` is given for the last relax only.
HWY_NOINLINE void relax(const ContactJob& shared, Range batches, ContactFindings* found) {
  const ContactJob job = shared;
  const Substep step = job.step;
  for_each_run<Relaxing>(job.tags, batches, job, step, found);
}

}  // namespace

void push_batches(const ContactJob& shared, Range batches, ContactFindings& /*found*/) {
  const ContactJob job = shared;
  const Substep step = job.step;
  for_each_run<Pushing>(job.tags, batches, job, step);
}

void relax_batches(const ContactJob& job, Range batches, ContactFindings& /*found*/) { relax(job, batches, nullptr); }
void finish_batches(const ContactJob& job, Range batches, ContactFindings& found) { relax(job, batches, &found); }

}  // namespace ledge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ledge {

HWY_EXPORT(push_batches);
HWY_EXPORT(relax_batches);
HWY_EXPORT(finish_batches);

ContactKernels contact_kernels(Target target) {
  return {contact_preparing_kernel(target), LEDGE_KERNEL(target, push_batches), LEDGE_KERNEL(target, relax_batches),
          LEDGE_KERNEL(target, finish_batches), contact_bouncing_kernel(target)};
}

}  // namespace ledge
#endif
