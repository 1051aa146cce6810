// A batch of contacts as the solver keeps it for one step: a row for each of two points, and one for friction.
#if defined(LEDGE_SOLVER_CONTACT_BATCH) == defined(HWY_TARGET_TOGGLE)
#ifdef LEDGE_SOLVER_CONTACT_BATCH
#undef LEDGE_SOLVER_CONTACT_BATCH
#else
#define LEDGE_SOLVER_CONTACT_BATCH
#endif

#include "solver/contact_kernels.hpp"
#include "solver/speeds-inl.hpp"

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
  Inertias inertia;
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
  speeds.b += batch.inertia.mass_b * push;
  speeds.spin_b += batch.inertia.turn_b * twist(&Row::arm_b);
  if constexpr (is_grounded(Kind)) return;
  speeds.a -= batch.inertia.mass_a * push;
  speeds.spin_a -= batch.inertia.turn_a * twist(&Row::arm_a);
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

// In contact_bounce.cpp.
void prepare_bounce(const Cursor& at, const Lanes& restitution);

}  // namespace ledge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
