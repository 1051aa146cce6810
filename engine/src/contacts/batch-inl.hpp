// A batch of contacts as the solver keeps it for one step: a row for each of two points, and one for friction.
#if defined(LEDGE_CONTACTS_BATCH) == defined(HWY_TARGET_TOGGLE)
#ifdef LEDGE_CONTACTS_BATCH
#undef LEDGE_CONTACTS_BATCH
#else
#define LEDGE_CONTACTS_BATCH
#endif

#include "base/bits.hpp"
#include "constraint/speeds-inl.hpp"
#include "contacts/contact_kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace ledge::HWY_NAMESPACE {

// One direction at one place. An arm is how fast a unit spin moves that place along the direction.
struct Row {
  Lanes arm_a, arm_b;
  Lanes mass;
  Lanes impulse;  // Of this substep.
};

// With the two `relief`s, the rows are solved in turn without going back to the bodies between them.
struct PointRow : Row {
  Lanes start_gap, gap;
  Lanes friction_relief;  // How much less friction is needed for each unit of impulse here.
};

struct Batch {
  Vectors normal;
  InverseMasses inverse;
  Softness<Lanes> softness;
  Lanes friction;
  Lanes total;  // Normal impulse so far in this step.
  Row sliding;  // One row for the whole manifold.
  PointRow first, second;
  Lanes relief;  // How much less the second point needs for each unit of impulse at the first.
};

struct RareRows {
  Lanes rebound[2];  // The squared speed at which each point leaves the surface, or negative if it does not bounce.
  Lanes pull;        // Twice the acceleration that draws the bodies together.
  Lanes surface_speed, max_friction, total_friction;
  Lanes rolling, rolling_mass, rolling_impulse;
};

static_assert(sizeof(Batch) == contact_batch_floats * sizeof(Lanes));
static_assert(sizeof(RareRows) == contact_rare_floats * sizeof(Lanes));

// A speed, a length or an impulse for each row.
struct ByRow {
  Lanes first, second, sliding;
};

// Everything about one batch.
struct Cursor {
  HWY_INLINE Cursor(const ContactJob& of, std::size_t at)
      : job(of),
        index(at),
        batch(static_cast<Batch*>(of.batches)[at]),
        contacts(of.contacts + at * lane_count),
        sides{of.offsets_a + at * lane_count, of.offsets_b + at * lane_count} {}

  RareRows& rare() const { return static_cast<RareRows*>(job.rare_rows)[index]; }

  const ContactJob& job;
  std::size_t index;
  Batch& batch;
  const u32* contacts;
  Sides sides;
};

// A grounded batch leaves out all the work on side a, which is zero.
template <BatchKind Kind>
HWY_INLINE Speeds gather_sides(const Record* slots, Sides sides) {
  if constexpr (!is_grounded(Kind)) return gather(slots, sides);
  const Quad b = gather(slots, sides.b);
  return {{0.f, 0.f}, front(b), 0.f, b.z};
}

template <BatchKind Kind>
HWY_INLINE void scatter_sides(Record* slots, Sides sides, const Speeds& speeds) {
  if constexpr (!is_grounded(Kind)) scatter(slots, sides.a, speeds.a, speeds.spin_a);
  scatter(slots, sides.b, speeds.b, speeds.spin_b);
}

// How fast the sides move apart along each row; or, given their displacements, how far.
template <BatchKind Kind>
HWY_INLINE ByRow along_rows(const Batch& batch, const Speeds& speeds) {
  const Vectors relative = is_grounded(Kind) ? speeds.b : speeds.b - speeds.a;
  const auto turning = [&](const Row& row) HWY_ATTR {
    return is_grounded(Kind) ? row.arm_b * speeds.spin_b : row.arm_b * speeds.spin_b - row.arm_a * speeds.spin_a;
  };
  const Lanes parting = dot(relative, batch.normal);
  return {parting + turning(batch.first), has_two_points(Kind) ? parting + turning(batch.second) : 0.f,
          cross(relative, batch.normal) + turning(batch.sliding)};
}

template <BatchKind Kind>
HWY_INLINE void apply(Speeds& speeds, const Batch& batch, const ByRow& impulse) {
  const auto twist = [&](Lanes Row::*arm) HWY_ATTR {
    Lanes points = batch.first.*arm * impulse.first;
    if constexpr (has_two_points(Kind)) points += batch.second.*arm * impulse.second;
    return points + batch.sliding.*arm * impulse.sliding;
  };
  const Vectors normal = batch.normal;
  const Lanes pressed = has_two_points(Kind) ? impulse.first + impulse.second : impulse.first;
  const Vectors push{normal.x * pressed + normal.y * impulse.sliding, normal.y * pressed - normal.x * impulse.sliding};
  speeds.b += batch.inverse.linear_b * push;
  speeds.spin_b += batch.inverse.angular_b * twist(&Row::arm_b);
  if constexpr (is_grounded(Kind)) return;
  speeds.a -= batch.inverse.linear_a * push;
  speeds.spin_a -= batch.inverse.angular_a * twist(&Row::arm_a);
}

template <BatchKind Kind>
HWY_INLINE Lanes pressure_of(const Batch& batch) {
  return has_two_points(Kind) ? batch.first.impulse + batch.second.impulse : batch.first.impulse;
}

// After each substep.
template <BatchKind Kind>
HWY_INLINE void add_to_totals(const Cursor& at) {
  at.batch.total += pressure_of<Kind>(at.batch);
  if constexpr (Kind == BatchKind::rich) at.rare().total_friction += at.batch.sliding.impulse;
}

template <BatchKind Kind>
HWY_INLINE void update_gaps(const Cursor& at) {
  Batch& batch = at.batch;
  const ByRow opened = along_rows<Kind>(batch, gather_sides<Kind>(at.job.slots.moved, at.sides));
  batch.first.gap = batch.first.start_gap + opened.first;
  if constexpr (has_two_points(Kind)) batch.second.gap = batch.second.start_gap + opened.second;
}

template <BatchKind Kind>
HWY_INLINE void store_impulses(const Cursor& at, ContactFindings& found) {
  const Batch& batch = at.batch;
  Spare<ContactRecord> spare;
  scatter(rows_listed(at.job.records, at.contacts, spare), &ContactRecord::impulses,
          {batch.first.impulse, has_two_points(Kind) ? batch.second.impulse : 0.f, batch.sliding.impulse, batch.total});
  if constexpr (Kind == BatchKind::rich) {
    Spare<ContactExtras> spare_extras;
    scatter(rows_listed(at.job.extras, at.contacts, spare_extras), &ContactExtras::impulses,
            {at.rare().rolling_impulse, at.rare().total_friction, 0.f, 0.f});
  }
  for (const u32 lane : SetBits{bits_of(batch.total >= 0.f) ^ at.job.notes[at.index].was_touching})
    found.changed.push(at.contacts[lane]);

  // One that began deep counts too, since it may have been pushed out on the wrong side.
  const auto least_gap = [](const PointRow& point) HWY_ATTR { return min(point.start_gap, point.gap); };
  const Lanes depth =
      -(has_two_points(Kind) ? min(least_gap(batch.first), least_gap(batch.second)) : least_gap(batch.first));
  const Mask deep = (depth > at.job.step.tuning.slop) & (min(batch.inverse.linear_a, batch.inverse.linear_b) <= 0.f);
  if (!any(deep)) return;
  const Lanes core = select(batch.inverse.linear_a > 0.f, gather(at.job.slots.inertia, at.sides.a).w,
                            gather(at.job.slots.inertia, at.sides.b).w);
  for (const u32 lane : SetBits{bits_of(deep & (depth > Tuning::deep_share * core))})
    found.squeezed.push(at.contacts[lane]);
}

HWY_INLINE void fetch_records(const Cursor& at) {
  for (u32 lane = 0; lane < lane_count; ++lane) hwy::Prefetch(at.job.records + at.contacts[lane]);
}

// Calls `Kernel<kind>::run(args..., run)` for each run of batches that are of one kind and one colour.
template <template <BatchKind> class Kernel, class... Args>
HWY_INLINE void for_each_run(const BatchTag* tags, Range batches, Args&... args) {
  for (u32 index = batches.begin; index < batches.end;) {
    const BatchTag tag = tags[index];
    const Range run{index, std::min(index + tag.run, batches.end)};
    switch (tag.kind) {
      case BatchKind::rich:
        Kernel<BatchKind::rich>::run(args..., run);
        break;
      case BatchKind::two_points:
        Kernel<BatchKind::two_points>::run(args..., run);
        break;
      case BatchKind::one_point:
        Kernel<BatchKind::one_point>::run(args..., run);
        break;
      case BatchKind::grounded_two_points:
        Kernel<BatchKind::grounded_two_points>::run(args..., run);
        break;
      case BatchKind::grounded_one_point:
        Kernel<BatchKind::grounded_one_point>::run(args..., run);
        break;
    }
    index = run.end;
  }
}

// In contact_prepare.cpp.
void prepare_batches(const ContactJob& shared, Range batches, ContactFindings& found);

// Whether a point has met the surface, and how fast it must leave.
struct Rebound {
  Mask hit;
  Lanes speed;
};

// In contact_bounce.cpp.
void prepare_bounce(const Cursor& at, const Lanes& restitution);
void find_rebounds(const Cursor& at, Rebound& first, Rebound& second);
void store_bounce(const Cursor& at, const Lanes& impulse);

}  // namespace ledge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
