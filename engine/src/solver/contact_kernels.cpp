#include "solver/contact_kernels.hpp"

#include "base/bits.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/contact_kernels.cpp"
#include <hwy/foreach_target.h>

#include "solver/speeds-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ledge::HWY_NAMESPACE {
namespace {

// One direction at one place. An arm is how fast a unit spin moves that place along the direction.
struct Row {
  Lanes arm_a, arm_b;
  Lanes mass;
  Lanes impulse;  // Of this substep.
};

struct PointRow {
  Row row;
  Lanes start_gap, gap;
};

struct Batch {
  Vectors normal;
  Inertias inertia;
  Softness<Lanes> softness;
  Lanes friction;
  Row sliding;  // One row for the whole manifold.
  Lanes total;  // Normal impulse so far in this step.
  PointRow first, second;
};

struct RareRows {
  Lanes surface_speed, max_friction, total_friction;
  Lanes rolling, rolling_mass, rolling_impulse;
  Lanes rebound[2];  // The squared speed at which each point leaves the surface, or negative if it does not bounce.
  Lanes pull;        // Twice the acceleration that draws the bodies together.
};

static_assert(sizeof(Batch) == contact_batch_floats * sizeof(Lanes));
static_assert(sizeof(RareRows) == contact_rare_floats * sizeof(Lanes));

// Everything about one batch.
struct Cursor {
  HWY_INLINE Cursor(const ContactJob& of, u32 at)
      : job(of),
        index(at),
        batch(static_cast<Batch*>(of.batches)[at]),
        contacts(of.contacts + std::size_t{at} * lane_count),
        sides{of.offsets_a + std::size_t{at} * lane_count, of.offsets_b + std::size_t{at} * lane_count} {}

  RareRows& rare() const { return static_cast<RareRows*>(job.rare_rows)[index]; }

  const ContactJob& job;
  u32 index;
  Batch& batch;
  const u32* contacts;
  Sides sides;
};

// How fast the two sides move apart along a row, given that of their centres.
HWY_INLINE Lanes speed_along(const Row& row, Lanes centers, const Speeds& speeds) {
  return centers + (row.arm_b * speeds.spin_b - row.arm_a * speeds.spin_a);
}

HWY_INLINE void spin_by(Speeds& speeds, const Inertias& inertia, const Row& row, Lanes impulse) {
  speeds.spin_a -= (inertia.turn_a * row.arm_a) * impulse;
  speeds.spin_b += (inertia.turn_b * row.arm_b) * impulse;
}

// The same for a contact whose side a is static, with half the work.
struct GroundedSpeeds {
  Vectors b;
  Lanes spin_b;
};

HWY_INLINE Vectors relative_of(const Speeds& speeds) { return speeds.b - speeds.a; }
HWY_INLINE Vectors relative_of(const GroundedSpeeds& speeds) { return speeds.b; }

HWY_INLINE Lanes speed_along(const Row& row, Lanes centers, const GroundedSpeeds& speeds) {
  return centers + row.arm_b * speeds.spin_b;
}

HWY_INLINE void spin_by(GroundedSpeeds& speeds, const Inertias& inertia, const Row& row, Lanes impulse) {
  speeds.spin_b += (inertia.turn_b * row.arm_b) * impulse;
}

template <BatchKind Kind>
HWY_INLINE auto gather_sides(const Record* slots, Sides sides) {
  if constexpr (is_grounded(Kind)) {
    const Quad b = gather(slots, sides.b);
    return GroundedSpeeds{front(b), b.z};
  } else {
    return gather(slots, sides);
  }
}

HWY_INLINE void scatter_sides(Record* slots, Sides sides, const Speeds& speeds) { scatter(slots, sides, speeds); }
HWY_INLINE void scatter_sides(Record* slots, Sides sides, const GroundedSpeeds& speeds) {
  scatter(slots, sides.b, {speeds.b.x, speeds.b.y, speeds.spin_b, speeds.spin_b});
}

// Sets a row's impulse, applies the change to the spins, and returns it. The centres get it later, all at once.
template <class Both>
HWY_INLINE Lanes set_impulse(Both& speeds, const Inertias& inertia, Row& row, Lanes impulse) {
  const Lanes change = impulse - row.impulse;
  row.impulse = impulse;
  spin_by(speeds, inertia, row, change);
  return change;
}

template <class Both>
HWY_INLINE void push_centers(Both& speeds, const Batch& batch, Lanes along_normal, Lanes along_tangent) {
  const Vectors normal = batch.normal;
  const Vectors impulse{normal.x * along_normal + normal.y * along_tangent,
                        normal.y * along_normal - normal.x * along_tangent};
  if constexpr (std::is_same_v<Both, Speeds>) speeds.a -= batch.inertia.mass_a * impulse;
  speeds.b += batch.inertia.mass_b * impulse;
}

// Push apart, never pull together. While there is a gap, the sides may approach just fast enough to close it.
template <bool Biased, class Both>
HWY_INLINE Lanes solve_point(const Substep& step, const Batch& batch, PointRow& point, Lanes centers, Both& speeds) {
  Row& row = point.row;
  const Lanes speed = speed_along(row, centers, speeds);
  if constexpr (Biased) {
    const Mask apart = point.gap > 0.f;
    const Lanes scale = select(apart, 1.f, batch.softness.scale);
    const Lanes bias = max(select(apart, step.per_h, batch.softness.rate) * point.gap, -step.tuning.max_push);
    const Lanes impulse = (scale * row.impulse - row.mass * bias) - (scale * row.mass) * speed;
    return set_impulse(speeds, batch.inertia, row, max(impulse, 0.f));
  } else {
    const Lanes impulse = (row.impulse - row.mass * (step.per_h * max(point.gap, 0.f))) - row.mass * speed;
    return set_impulse(speeds, batch.inertia, row, max(impulse, 0.f));
  }
}

template <BatchKind Kind>
HWY_INLINE void update_gaps(const Cursor& at) {
  Batch& batch = at.batch;
  const auto moved = gather_sides<Kind>(at.job.slots.moved, at.sides);
  const Lanes centers = dot(relative_of(moved), batch.normal);
  batch.first.gap = batch.first.start_gap + speed_along(batch.first.row, centers, moved);
  if constexpr (has_two_points(Kind)) {
    batch.second.gap = batch.second.start_gap + speed_along(batch.second.row, centers, moved);
  }
}

// One pass over one batch, a row at a time.
template <BatchKind Kind, bool Biased, class Both>
struct Solving {
  const Substep& step;
  const Cursor& at;
  Both speeds;
  Lanes parting{}, slip{};  // Of the centres, along the normal and the tangent.
  Lanes pushed{};           // The change of the normal impulse.
  Lanes pressure{};         // The normal impulse.

  HWY_INLINE void first_point() {
    Batch& batch = at.batch;
    parting = dot(relative_of(speeds), batch.normal);
    slip = cross(relative_of(speeds), batch.normal);
    pushed = solve_point<Biased>(step, batch, batch.first, parting, speeds);
    pressure = batch.first.row.impulse;
  }

  HWY_INLINE void second_point() {
    Batch& batch = at.batch;
    const Lanes parting_now = parting + (batch.inertia.mass_a + batch.inertia.mass_b) * pushed;
    pushed += solve_point<Biased>(step, batch, batch.second, parting_now, speeds);
    pressure += batch.second.row.impulse;
  }

  HWY_INLINE void resist_rolling() {
    RareRows& rare = at.rare();
    const Lanes resistance = rare.rolling * pressure;
    const Lanes wanted = rare.rolling_impulse - rare.rolling_mass * (speeds.spin_b - speeds.spin_a);
    const Lanes total = clamp(wanted, -resistance, resistance);
    spin_by(speeds, at.batch.inertia, {1.f, 1.f, {}, {}}, total - rare.rolling_impulse);
    rare.rolling_impulse = total;
  }

  HWY_INLINE void friction() {
    Batch& batch = at.batch;
    Lanes grip = batch.friction * pressure;
    if constexpr (Kind == BatchKind::rich) {
      slip -= at.rare().surface_speed;
      grip = min(grip, at.rare().max_friction);
      resist_rolling();
    }
    Row& sliding = batch.sliding;
    const Lanes held = clamp(sliding.impulse - sliding.mass * speed_along(sliding, slip, speeds), -grip, grip);
    push_centers(speeds, batch, pushed, set_impulse(speeds, batch.inertia, sliding, held));

    if constexpr (!Biased) {
      batch.total += pressure;
      if constexpr (Kind == BatchKind::rich) at.rare().total_friction += held;
    }
  }
};

HWY_INLINE Lanes stiffness_of(const Inertias& inertia, Lanes arm_a, Lanes arm_b) {
  return (inertia.mass_a + inertia.mass_b) + (inertia.turn_a * arm_a * arm_a + inertia.turn_b * arm_b * arm_b);
}

HWY_INLINE Row row_of(const Inertias& inertia, Lanes arm_a, Lanes arm_b, Lanes impulse) {
  return {arm_a, arm_b, inverse_or_zero(stiffness_of(inertia, arm_a, arm_b)), impulse};
}

// The rebound is worked out from energy, so that it does not depend on where in the step the impact falls.
HWY_NOINLINE void prepare_bounce(const Cursor& at, Lanes restitution) {
  const Substep& step = at.job.step;
  const Batch& batch = at.batch;
  const Speeds speeds = gather(at.job.slots.unconstrained, at.sides);
  const Speeds gain = gather(at.job.slots.acceleration, at.sides);
  const Lanes drawn = dot(gain.a - gain.b, batch.normal);  // By the one substep that `speeds` already includes.
  at.rare().pull = 2 * step.per_h * drawn;
  const Lanes centers = dot(speeds.b - speeds.a, batch.normal) + drawn;
  const PointRow* points[] = {&batch.first, &batch.second};
  const u32 count = has_two_points(at.job.kinds[at.index]) ? 2 : 1;
  Mask any_point = Lanes(0.f) > 0.f;
  for (u32 i = 0; i < count; ++i) {
    const Lanes approach = -speed_along(points[i]->row, centers, speeds);
    const Mask bounces = (restitution > 0.f) & (approach > step.bounce_speed) & (points[i]->start_gap < vast);
    const Lanes arrival = max(approach * approach + at.rare().pull * points[i]->start_gap, 0.f);
    at.rare().rebound[i] = select(bounces, restitution * restitution * arrival, -1.f);
    any_point = any_point | bounces;
  }
  at.job.notes[at.index].bouncy = any(any_point);
}

struct Springs {
  Softness<Lanes> loose, firm;  // Between two dynamic bodies, and against a fixed one.
};

template <BatchKind Kind>
HWY_INLINE void prepare(const Cursor& at, const Springs& springs) {
  const ContactJob& job = at.job;
  Batch& batch = at.batch;
  const Quad body_a = is_grounded(Kind) ? Quad{0.f, 0.f, 0.f, 0.f} : gather(job.slots.inertia, at.sides.a);
  const Quad body_b = gather(job.slots.inertia, at.sides.b);
  const Inertias inertia{body_a.x, body_b.x, body_a.y, body_b.y};
  const auto records = rows_listed(job.records, at.contacts);
  const Quad plane = gather(records, &ContactRecord::plane);
  const Quad first = gather(records, &ContactRecord::first);
  const Quad second = gather(records, &ContactRecord::second);
  const Quad impulses = gather(records, &ContactRecord::impulses);
  const float warm = job.step.warm;

  batch.normal = front(plane);
  batch.inertia = inertia;
  batch.friction = first.w;
  // A contact touches if it is within the slop, or once it pushes.
  const Mask was_touching = impulses.w >= 0.f;
  const Lanes reach = select(was_touching, 2 * job.step.tuning.slop, job.step.tuning.slop);
  batch.total = only_if(min(first.z, second.z) >= reach, ContactRecord::not_touching);
  job.notes[at.index] = {static_cast<u16>(bits_of(was_touching)), false};
  batch.sliding = row_of(inertia, -plane.z, -plane.w, warm * impulses.z);
  batch.first = {row_of(inertia, first.x, first.y, warm * impulses.x), first.z, first.z};
  if constexpr (has_two_points(Kind)) {
    batch.second = {row_of(inertia, second.x, second.y, warm * impulses.y), second.z, second.z};
  }

  const Mask fixed = min(inertia.mass_a, inertia.mass_b) <= 0.f;
  Lanes scale = select(fixed, springs.firm.scale, springs.loose.scale);
  if (at.index >= job.first_split) {
    // A copy has only a share of its body's mass. Keep the spring that the whole body would have had.
    const Inertias whole{inertia.mass_a * body_a.z, inertia.mass_b * body_b.z, inertia.turn_a * body_a.z,
                         inertia.turn_b * body_b.z};
    scale = scale / (scale + (1.f - scale) * stiffness_of(whole, first.x, first.y) * batch.first.row.mass);
  }
  batch.softness = {scale * select(fixed, springs.firm.rate, springs.loose.rate), scale};  // The rate is scaled too.

  auto speeds = gather_sides<Kind>(job.slots.velocity, at.sides);
  Lanes pressure = batch.first.row.impulse;
  spin_by(speeds, inertia, batch.first.row, pressure);
  if constexpr (has_two_points(Kind)) {
    spin_by(speeds, inertia, batch.second.row, batch.second.row.impulse);
    pressure += batch.second.row.impulse;
  }
  spin_by(speeds, inertia, batch.sliding, batch.sliding.impulse);
  push_centers(speeds, batch, pressure, batch.sliding.impulse);
  if constexpr (Kind == BatchKind::rich) {
    const auto extras = rows_listed(job.extras, at.contacts);
    const Quad settings = gather(extras, &ContactExtras::settings);
    RareRows& rare = at.rare();
    rare.surface_speed = settings.x;
    rare.max_friction = job.step.h * settings.y;
    rare.total_friction = 0.f;
    rare.rolling = settings.z;
    rare.rolling_mass = inverse_or_zero(inertia.turn_a + inertia.turn_b);
    rare.rolling_impulse = warm * gather(extras, &ContactExtras::impulses).x;
    spin_by(speeds, inertia, {1.f, 1.f, {}, {}}, rare.rolling_impulse);
  }
  scatter_sides(job.slots.velocity, at.sides, speeds);

  if (any(second.w > 0.f)) prepare_bounce(at, second.w);
}

template <BatchKind Kind>
HWY_INLINE void store_impulses(const Cursor& at, ContactFindings& found) {
  const Batch& batch = at.batch;
  ContactRecord spare;
  const auto records = rows_listed(at.job.records, at.contacts, spare);

  constexpr bool single = !has_two_points(Kind);

  scatter(records, &ContactRecord::impulses,
          {batch.first.row.impulse, single ? 0.f : batch.second.row.impulse, batch.sliding.impulse, batch.total});
  for (const u32 lane : SetBits{bits_of(batch.total >= 0.f) ^ at.job.notes[at.index].was_touching})
    found.changed.push(at.contacts[lane]);
  const Lanes depth = -(single ? batch.first.gap : min(batch.first.gap, batch.second.gap));
  if (const Mask deep = (depth > at.job.step.tuning.slop) & (min(batch.inertia.mass_a, batch.inertia.mass_b) <= 0.f);
      any(deep)) {
    const Lanes core = select(batch.inertia.mass_a > 0.f, gather(at.job.slots.inertia, at.sides.a).w,
                              gather(at.job.slots.inertia, at.sides.b).w);
    for (const u32 lane : SetBits{bits_of(deep & (depth > 0.5f * core))}) found.squeezed.push(at.contacts[lane]);
  }
  if constexpr (Kind == BatchKind::rich) {
    ContactExtras spare_extras;
    scatter(rows_listed(at.job.extras, at.contacts, spare_extras), &ContactExtras::impulses,
            {at.rare().rolling_impulse, at.rare().total_friction, 0.f, 0.f});
  }
}

HWY_NOINLINE void bounce(const Cursor& at) {
  Batch& batch = at.batch;
  const bool pairs = has_two_points(at.job.kinds[at.index]);
  PointRow* points[] = {&batch.first, &batch.second};
  const Mask never = Lanes(0.f) > 0.f;
  Mask hit[2] = {never, never};
  Lanes leaving[2];
  const float slop = at.job.step.tuning.slop;
  for (u32 i = 0; i < (pairs ? 2u : 1u); ++i) {
    Mask arrived = (points[i]->gap < 2 * slop) | (points[i]->row.impulse > 0.f);
    // A flat landing early in the step may have rocked one point clear by now.
    if (pairs) arrived = arrived | (abs(batch.first.start_gap - batch.second.start_gap) < slop);
    hit[i] = (at.rare().rebound[i] >= 0.f) & (batch.total > 0.f) & arrived;
    leaving[i] = sqrt(max(at.rare().rebound[i] - at.rare().pull * points[i]->gap, 0.f));
  }

  // Two points share the work, so they take turns a few times: else a box that lands flat would leave spinning.
  Speeds speeds = gather(at.job.slots.velocity, at.sides);
  const Lanes parting = dot(speeds.b - speeds.a, batch.normal);
  Lanes pushed = 0.f;
  for (u32 turn = 0; turn < (pairs ? 8u : 1u); ++turn) {
    Row& row = points[turn % 2]->row;
    const Lanes speed = speed_along(row, parting + (batch.inertia.mass_a + batch.inertia.mass_b) * pushed, speeds);
    const Lanes impulse = max(row.impulse - row.mass * (speed - leaving[turn % 2]), 0.f);
    const Mask acts = turn < 2 ? hit[turn] : hit[0] & hit[1];
    pushed += set_impulse(speeds, batch.inertia, row, select(acts, impulse, row.impulse));
  }
  push_centers(speeds, batch, pushed, 0.f);
  scatter(at.job.slots.velocity, at.sides, speeds);

  float totals[lane_count];
  store(max(batch.total + pushed, 0.f), totals);
  for (const u32 lane : SetBits{bits_of(!equal(pushed, 0.f))})
    at.job.records[at.contacts[lane]].impulses.total = totals[lane];
}

// The end of the run of batches of one kind.
HWY_INLINE u32 end_of_kind(const ContactJob& job, Range batches) {
  u32 end = batches.begin + 1;
  while (end < batches.end && job.kinds[end] == job.kinds[batches.begin]) ++end;
  return end;
}

HWY_INLINE void fetch_records(const Cursor& at) {
  for (u32 lane = 0; lane < lane_count; ++lane) hwy::Prefetch(at.job.records + at.contacts[lane]);
}

template <BatchKind Kind>
HWY_NOINLINE void prepare_batches(const ContactJob& shared, Range batches, ContactFindings* /*found*/) {
  const ContactJob job = shared;  // A copy that the stores below cannot alias.
  const Substep& step = job.step;
  const Springs springs{softness_of(step.contact_hertz, Tuning::contact_damping, step.h),
                        softness_of(2 * step.contact_hertz, Tuning::contact_damping, step.h)};
  for (u32 index = batches.begin; index < batches.end; ++index) {
    if (index + 1 < batches.end) fetch_records(Cursor(job, index + 1));
    prepare<Kind>(Cursor(job, index), springs);
  }
}

// Each row waits on the one before. Those waits are filled with storing the last batch's bodies and fetching
// the next one's, which is safe because they are all of one colour. `found` is given for the last relax only.
template <BatchKind Kind, bool Biased>
HWY_NOINLINE void solve_batches(const ContactJob& shared, Range batches, ContactFindings* found) {
  const ContactJob job = shared;  // Copies that the stores below cannot alias.
  const Substep step = job.step;
  auto next = gather_sides<Kind>(job.slots.velocity, Cursor(job, batches.begin).sides);
  auto solved = next;
  if constexpr (!Biased) update_gaps<Kind>(Cursor(job, batches.begin));
  for (u32 index = batches.begin; index < batches.end; ++index) {
    const Cursor at(job, index);
    const bool more = index + 1 < batches.end;
    Solving<Kind, Biased, decltype(next)> solving{step, at, next};
    solving.first_point();
    if (index > batches.begin) scatter_sides(job.slots.velocity, Cursor(job, index - 1).sides, solved);
    if constexpr (has_two_points(Kind)) solving.second_point();
    if (more) next = gather_sides<Kind>(job.slots.velocity, Cursor(job, index + 1).sides);
    solving.friction();
    solved = solving.speeds;
    if constexpr (!Biased) {
      if (more) update_gaps<Kind>(Cursor(job, index + 1));
      if (found == nullptr) continue;
      if (index + 2 < batches.end) fetch_records(Cursor(job, index + 2));
      store_impulses<Kind>(at, *found);
    }
  }
  scatter_sides(job.slots.velocity, Cursor(job, batches.end - 1).sides, solved);
}

template <BatchKind Kind>
constexpr std::array passes_for{prepare_batches<Kind>, solve_batches<Kind, true>, solve_batches<Kind, false>,
                                solve_batches<Kind, false>};

// By `BatchKind`, then by `Pass`.
constexpr std::array kernels{passes_for<BatchKind::rich>, passes_for<BatchKind::two_points>,
                             passes_for<BatchKind::one_point>, passes_for<BatchKind::grounded_two_points>,
                             passes_for<BatchKind::grounded_one_point>};

}  // namespace

void solve_contacts(Pass pass, const ContactJob& job, Range batches, ContactFindings& found) {
  for (u32 index = batches.begin; index < batches.end;) {
    if (pass == Pass::bounce) {
      if (job.notes[index].bouncy) bounce(Cursor(job, index));
      ++index;
    } else {
      const Range run{index, end_of_kind(job, {index, batches.end})};
      kernels[static_cast<u32>(job.kinds[index])][static_cast<u32>(pass)](job, run,
                                                                          pass == Pass::last_relax ? &found : nullptr);
      index = run.end;
    }
  }
}

}  // namespace ledge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ledge {

HWY_EXPORT(solve_contacts);

ContactKernel contact_kernel(Target target) { return LEDGE_KERNEL(target, solve_contacts); }

}  // namespace ledge
#endif
