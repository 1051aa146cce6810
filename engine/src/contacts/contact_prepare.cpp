// Builds each batch's rows from its contacts' records, and applies the last step's impulses.
#include "contacts/contact_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "contacts/contact_prepare.cpp"
#include <hwy/foreach_target.h>

#include "contacts/batch-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ledge::HWY_NAMESPACE {
namespace {

struct Springs {
  Softness<Lanes> loose, firm;  // Between two dynamic bodies, and against a fixed one.
};

// The speed that a unit impulse on one row gives another, by turning the bodies.
HWY_INLINE Lanes turning_between(const InverseMasses& inverse, const Row& one, const Row& other) {
  return inverse.angular_a * one.arm_a * other.arm_a + inverse.angular_b * one.arm_b * other.arm_b;
}

// The same in all, for rows that have one direction.
HWY_INLINE Lanes inverse_mass_between(const InverseMasses& inverse, const Row& one, const Row& other) {
  return (inverse.linear_a + inverse.linear_b) + turning_between(inverse, one, other);
}

HWY_INLINE Row row_of(const InverseMasses& inverse, Lanes arm_a, Lanes arm_b, Lanes impulse) {
  const Row row{arm_a, arm_b, 0.f, impulse};
  return {arm_a, arm_b, inverse_or_zero(inverse_mass_between(inverse, row, row)), impulse};
}

// `point` is a `ContactRecord::Point`.
HWY_INLINE PointRow point_row_of(const InverseMasses& inverse, const Quad& point, Lanes impulse, const Row& sliding) {
  const auto& [along_a, along_b, separation, material] = point;
  const Row row = row_of(inverse, along_a, along_b, impulse);
  return {row, separation, separation, sliding.mass * turning_between(inverse, row, sliding)};
}

HWY_INLINE void prepare_extras(const Cursor& at, Speeds& speeds) {
  const auto extras = rows_listed(at.job.extras, at.contacts);
  const auto [surface_speed, max_friction, rolling, unused] = gather(extras, &ContactExtras::settings);
  const InverseMasses& inverse = at.batch.inverse;
  RareRows& rare = at.rare();
  rare.surface_speed = surface_speed;
  rare.max_friction = at.job.step.h * max_friction;
  rare.total_friction = 0.f;
  rare.rolling = rolling;
  rare.rolling_mass = inverse_or_zero(inverse.angular_a + inverse.angular_b);
  rare.rolling_impulse = at.job.step.warm * gather(extras, &ContactExtras::impulses).x;
  twist(speeds, inverse, rare.rolling_impulse);
}

template <BatchKind Kind>
struct Preparing {
  static HWY_INLINE void build(const Cursor& at, const Springs& springs) {
    const ContactJob& job = at.job;
    Batch& batch = at.batch;
    const Quad body_a = is_grounded(Kind) ? Quad{0.f, 0.f, 0.f, 0.f} : gather(job.slots.inertia, at.sides.a);
    const Quad body_b = gather(job.slots.inertia, at.sides.b);
    const InverseMasses inverse{body_a.x, body_b.x, body_a.y, body_b.y};
    batch.inverse = inverse;

    const auto records = rows_listed(job.records, at.contacts);
    const auto [normal_x, normal_y, depth_a, depth_b] = gather(records, &ContactRecord::plane);
    const auto [at_first, at_second, sliding, total] = gather(records, &ContactRecord::impulses);
    const float warm = job.step.warm;
    batch.normal = {normal_x, normal_y};
    batch.sliding = row_of(inverse, -depth_a, -depth_b, warm * sliding);
    const Quad first = gather(records, &ContactRecord::first);
    batch.friction = first.w;
    batch.first = point_row_of(inverse, first, warm * at_first, batch.sliding);
    const Quad second = gather(records, &ContactRecord::second);
    if constexpr (has_two_points(Kind)) {
      batch.second = point_row_of(inverse, second, warm * at_second, batch.sliding);
      batch.relief = batch.second.mass * inverse_mass_between(inverse, batch.first, batch.second);
    }

    // A contact touches if it is within the slop, or once it pushes.
    const Mask was_touching = total >= 0.f;
    const Lanes reach = select(was_touching, 2 * job.step.tuning.slop, job.step.tuning.slop);
    batch.total = only_if(min(first.z, second.z) >= reach, ContactRecord::not_touching);
    job.notes[at.index] = {static_cast<u16>(bits_of(was_touching)), false};

    const Mask fixed = min(inverse.linear_a, inverse.linear_b) <= 0.f;
    Lanes scale = select(fixed, springs.firm.scale, springs.loose.scale);
    if (at.index >= job.first_split) {
      // A copy has only a share of its body's mass. Keep the spring that the whole body would have had.
      const InverseMasses whole{inverse.linear_a * body_a.z, inverse.linear_b * body_b.z, inverse.angular_a * body_a.z,
                                inverse.angular_b * body_b.z};
      scale =
          scale / (scale + (1.f - scale) * inverse_mass_between(whole, batch.first, batch.first) * batch.first.mass);
    }
    batch.softness = {scale * select(fixed, springs.firm.rate, springs.loose.rate), scale};  // The rate is scaled too.

    if (const Lanes restitution = second.w; any(restitution > 0.f)) prepare_bounce(at, restitution);
  }

  static HWY_INLINE void warm_start(const Cursor& at) {
    const Batch& batch = at.batch;
    Speeds speeds = gather_sides<Kind>(at.job.slots.velocity, at.sides);
    apply<Kind>(speeds, batch,
                {batch.first.impulse, has_two_points(Kind) ? batch.second.impulse : 0.f, batch.sliding.impulse});
    if constexpr (Kind == BatchKind::rich) prepare_extras(at, speeds);
    scatter_sides<Kind>(at.job.slots.velocity, at.sides, speeds);
  }

  // See `Slots::offset`.
  static HWY_NOINLINE void offset_gaps(const Cursor& at) {
    const Lanes easing = max(gather(at.job.slots.moved, at.sides.a).w, gather(at.job.slots.moved, at.sides.b).w);
    // Level geometry pushes at the full rate, or a crowd would ease its way into a wall.
    const Mask eased = (easing > 0.f) & (min(at.batch.inverse.linear_a, at.batch.inverse.linear_b) > 0.f);
    const Lanes deepest = select(eased, -1.f / easing, -vast);
    at.batch.first.start_gap = max(at.batch.first.start_gap, deepest);
    if constexpr (has_two_points(Kind)) at.batch.second.start_gap = max(at.batch.second.start_gap, deepest);
    update_gaps<Kind>(at);
  }

  static HWY_INLINE void run(const ContactJob& job, const Springs& springs, u32 end, Range batches) {
    for (u32 index = batches.begin; index < batches.end; ++index) {
      if (index + 2 < end) fetch_records(Cursor(job, index + 2));
      build(Cursor(job, index), springs);
    }
    for (u32 index = batches.begin; index < batches.end; ++index) warm_start(Cursor(job, index));
    for (u32 index = batches.begin; job.slots.offset && index < batches.end; ++index) offset_gaps({job, index});
  }
};

}  // namespace

void prepare_batches(const ContactJob& shared, Range batches, ContactFindings& /*found*/) {
  const ContactJob job = shared;  // A copy that the kernel's stores cannot alias.
  const Substep& step = job.step;
  const Springs springs{softness_of(step.contact_hertz, Tuning::contact_damping, step.h),
                        softness_of(2 * step.contact_hertz, Tuning::contact_damping, step.h)};
  for_each_run<Preparing>(job.tags, batches, job, springs, batches.end);
}

}  // namespace ledge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ledge {

HWY_EXPORT(prepare_batches);

ContactKernel contact_preparing_kernel(Target target) { return LEDGE_KERNEL(target, prepare_batches); }

}  // namespace ledge
#endif
