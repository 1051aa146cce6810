#include "joints/joint_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "joints/joint_kernels.cpp"
#include <hwy/foreach_target.h>

#include "joints/families-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ledge::HWY_NAMESPACE {
namespace {

HWY_INLINE Sides sides_at(const JointJob& job, u32 ticket) {
  return {job.layout.joints.offset_a.data() + ticket, job.layout.joints.offset_b.data() + ticket};
}

// A joint and its bodies at the start of the step.
struct Opening {
  Inertias inertia;
  Stance stance;
  Vectors center_a, turn_a;
  Quad frame, state;
};

HWY_NOINLINE Opening opening_of(const JointJob& job, u32 ticket, const Rows<JointRecord>& rows) {
  const auto a = rows_listed(job.motion, job.layout.joint_body_a.data() + ticket);
  const auto b = rows_listed(job.motion, job.layout.joint_body_b.data() + ticket);
  const Quad place_a = gather(a, &Motion::place);
  const Quad place_b = gather(b, &Motion::place);
  const Quad inertia_a = gather(a, &Motion::inertia);
  const Quad inertia_b = gather(b, &Motion::inertia);
  const Quad anchors = gather(rows, &JointRecord::anchors);
  const Quad frame = gather(rows, &JointRecord::frame);
  const Quad state = gather(rows, &JointRecord::state);
  const Vectors arm_a = rotate(back(place_a), front(anchors) - front(gather(a, &Motion::size)));
  const Vectors arm_b = rotate(back(place_b), back(anchors) - front(gather(b, &Motion::size)));
  // The bodies' angles lose whole turns, which the angle of the last step remembers.
  const Lanes measured = gather(b, &Motion::speed).w - gather(a, &Motion::speed).w - frame.z;
  return {{inertia_a.x, inertia_b.x, inertia_a.y, inertia_b.y},
          {arm_a, arm_b, (front(place_b) - front(place_a)) + (arm_b - arm_a), state.z + wrap(measured - state.z)},
          front(place_a),
          back(place_a),
          frame,
          state};
}

HWY_NOINLINE void store_result(const Rows<JointRecord>& rows, const JointResult& result, Lanes angle, float per_h) {
  scatter(rows, &JointRecord::state, {result.held.x, result.held.y, angle, 0.f});
  scatter(rows, &JointRecord::reaction, quad_of(per_h * result.linear, {per_h * result.angular, 0.f}));
}

// A batch of joints between two bodies.
template <class Family>
struct TwoBodies {
  static constexpr u32 tickets = lane_count;

  Inertias inertia;
  Stance start;
  Family rows;
  // Each substep begins by repeating the last one's impulses as they were applied. The rows have turned since,
  // and this is the difference that makes.
  Lanes late_spin_a, late_spin_b;
  Vectors late[Family::fixed_ways ? 1 : 2];

  HWY_INLINE void prepare(const JointJob& job, u32 ticket) {
    const auto records = rows_listed(job.joints.records.data(), job.layout.joints.item.data() + ticket);
    const Opening opening = opening_of(job, ticket, records);
    inertia = opening.inertia;
    start = opening.stance;
    rows.prepare(
        {records, job.step, opening.center_a, opening.turn_a, opening.frame, job.step.warm * front(opening.state)});
    rows.place(inertia, start, {{0.f, 0.f}, {1.f, 0.f}});
    late_spin_a = late_spin_b = 0.f;
    for (Vectors& change : late) change = {0.f, 0.f};
    Speeds speeds = gather(job.slots.velocity, sides_at(job, ticket));
    rows.replay(speeds, inertia);
    scatter(job.slots.velocity, sides_at(job, ticket), speeds);
  }

  HWY_INLINE void push(const JointJob& job, Sides sides, const Firmness& pass) {
    Speeds speeds = gather(job.slots.velocity, sides);
    speeds.spin_a += late_spin_a;
    speeds.spin_b += late_spin_b;
    if constexpr (!Family::fixed_ways) {
      speeds.a += late[0];
      speeds.b += late[1];
    }
    rows.solve(speeds, inertia, pass);
    scatter(job.slots.velocity, sides, speeds);
  }

  // Returns the joint's angle.
  HWY_INLINE Lanes relax(const JointJob& job, Sides sides, const Firmness& pass) {
    const Speeds moved = gather(job.slots.moved, sides);
    const Vectors turn_a = small_turn_by(moved.spin_a);
    const Vectors arm_a = rotate(turn_a, start.arm_a);
    const Vectors arm_b = rotate(small_turn_by(moved.spin_b), start.arm_b);
    const Stance now{arm_a, arm_b, start.gap + (moved.b - moved.a) + ((arm_b - start.arm_b) - (arm_a - start.arm_a)),
                     start.angle + (moved.spin_b - moved.spin_a)};

    Speeds before{{0.f, 0.f}, {0.f, 0.f}, 0.f, 0.f};
    Speeds after = before;
    rows.replay(before, inertia);
    rows.place(inertia, now, {moved.a, turn_a});
    rows.replay(after, inertia);
    late_spin_a = after.spin_a - before.spin_a;
    late_spin_b = after.spin_b - before.spin_b;
    if constexpr (!Family::fixed_ways) {
      late[0] = after.a - before.a;
      late[1] = after.b - before.b;
    }

    Speeds speeds = gather(job.slots.velocity, sides);
    rows.solve(speeds, inertia, pass);
    scatter(job.slots.velocity, sides, speeds);
    return now.angle;
  }

  template <Pass Which>
  HWY_INLINE void run(const JointJob& job, u32 ticket, const Firmness& pass) {
    if constexpr (Which == Pass::prepare) {
      prepare(job, ticket);
    } else if constexpr (Which == Pass::push) {
      push(job, sides_at(job, ticket), pass);
    } else if (const Lanes angle = relax(job, sides_at(job, ticket), pass); pass.last) {
      JointRecord spare;
      const auto records = rows_listed(job.joints.records.data(), job.layout.joints.item.data() + ticket, spare);
      store_result(records, rows.store(records), angle, job.step.per_h);
    }
  }
};

// A batch of gears: one row across the four bodies of two joints, which is not turned during the step.
struct Gears {
  static constexpr u32 tickets = 2 * lane_count;

  Inertias inertia[2];
  LineRow row[2];
  Lanes start_error, error, mass, impulse;

  // The row for one coupled joint's coordinate times `ratio`. Returns that product.
  HWY_NOINLINE Lanes couple(const JointJob& job, u32 ticket, u32 half, Lanes ratio) {
    const u32* gears = job.layout.joints.item.data() + ticket;
    const auto coupled = [&](u32 lane) { return job.joints.info[gears[lane]].coupled[half]; };
    float sliding[lane_count];
    for (u32 lane = 0; lane < lane_count; ++lane)
      sliding[lane] = job.joints.info[coupled(lane)].kind == JointKind::prismatic;
    const Mask slides = load(sliding) > 0.f;
    const Opening opening = opening_of(job, ticket + half * lane_count, rows_of(job.joints.records.data(), coupled));
    const Stance& stance = opening.stance;
    const Vectors way = only_if(slides, ratio) * rotate(opening.turn_a, front(opening.frame));
    inertia[half] = opening.inertia;
    row[half] = line_along(way, stance.arm_a + stance.gap, stance.arm_b);
    row[half].arm_a = select(slides, row[half].arm_a, ratio);
    row[half].arm_b = select(slides, row[half].arm_b, ratio);
    return select(slides, dot(way, stance.gap), ratio * stance.angle);
  }

  // What the two halves add to each other's stiffness through the bodies that they share, such as a frame.
  HWY_INLINE Lanes shared_stiffness(const JointJob& job, u32 ticket) const {
    Speeds kick{{0.f, 0.f}, {0.f, 0.f}, 0.f, 0.f};
    row[0].apply(kick, inertia[0], 1.f);
    const Sides first = sides_at(job, ticket);
    const Sides second = sides_at(job, ticket + lane_count);
    const Lanes a_is_a = same(second.a, first.a), a_is_b = same(second.a, first.b);
    const Lanes b_is_a = same(second.b, first.a), b_is_b = same(second.b, first.b);
    return 2.f *
           row[1].speed({a_is_a * kick.a + a_is_b * kick.b, b_is_a * kick.a + b_is_b * kick.b,
                         a_is_a * kick.spin_a + a_is_b * kick.spin_b, b_is_a * kick.spin_a + b_is_b * kick.spin_b});
  }

  static HWY_INLINE Lanes same(const u32* slots, const u32* others) {
    float ones[lane_count];
    for (u32 lane = 0; lane < lane_count; ++lane) ones[lane] = slots[lane] == others[lane];
    return load(ones);
  }

  HWY_NOINLINE Lanes measure(const JointJob& job, u32 ticket, const Record* slots) const {
    return row[0].speed(gather(slots, sides_at(job, ticket))) +
           row[1].speed(gather(slots, sides_at(job, ticket + lane_count)));
  }

  // One half after the other, since they may share a body.
  HWY_NOINLINE void apply(const JointJob& job, u32 ticket, Lanes change) const {
    for (u32 half = 0; half < 2; ++half) {
      const Sides sides = sides_at(job, ticket + half * lane_count);
      Speeds speeds = gather(job.slots.velocity, sides);
      row[half].apply(speeds, inertia[half], change);
      scatter(job.slots.velocity, sides, speeds);
    }
  }

  template <Pass Which>
  HWY_INLINE void run(const JointJob& job, u32 ticket, const Firmness& pass) {
    JointRecord spare;
    const auto records = rows_listed(job.joints.records.data(), job.layout.joints.item.data() + ticket, spare);
    if constexpr (Which == Pass::prepare) {
      const Quad frame = gather(records, &JointRecord::frame);
      start_error = error = couple(job, ticket, 0, 1.f) + couple(job, ticket, 1, frame.w) - frame.z;
      mass =
          inverse_or_zero(row[0].stiffness(inertia[0]) + row[1].stiffness(inertia[1]) + shared_stiffness(job, ticket));
      impulse = job.step.warm * gather(records, &JointRecord::state).x;
      apply(job, ticket, impulse);
    } else {
      if constexpr (Which != Pass::push) error = start_error + measure(job, ticket, job.slots.moved);
      const Lanes total =
          pass.rigid.scale * (impulse - mass * (measure(job, ticket, job.slots.velocity) + pass.rigid.rate * error));
      apply(job, ticket, total - impulse);
      impulse = total;
      if (pass.last) {
        const Lanes torque = only_if(equal(dot(row[1].way_b, row[1].way_b), 0.f), impulse * row[1].arm_b);
        store_result(records, {{impulse, 0.f}, impulse * row[1].way_b, torque}, 0.f, job.step.per_h);
      }
    }
  }
};

HWY_INLINE void fetch_batch(const JointJob& job, u32 first_ticket) {
  for (u32 ticket = first_ticket; ticket < first_ticket + lane_count; ++ticket) {
    const JointRecord& record = job.joints.records[job.layout.joints.item[ticket]];
    hwy::Prefetch(&record);
    if (job.run.family == JointFamily::pin) continue;
    hwy::Prefetch(&record.angular);
    hwy::Prefetch(&record.linear.bounds);
  }
}

template <class Batch, Pass Which>
HWY_NOINLINE void run_batches(const JointJob& shared, Range batches, bool last) {
  const JointJob job = shared;  // A copy that the stores below cannot alias.
  const Firmness pass{Which == Pass::push ? softness_of(job.step.joint_hertz, Tuning::joint_damping, job.step.h)
                                          : Softness<Lanes>{0.f, 1.f},
                      job.step.per_h, job.step.tuning.max_pull, last};
  auto* const all = reinterpret_cast<Batch*>(job.storage + job.run.first_byte);
  const u32 first_ticket = job.run.first_ticket;
  for (u32 index = batches.begin; index < batches.end; ++index) {
    if constexpr (Which == Pass::prepare) {
      if (index + 1 < batches.end) fetch_batch(job, first_ticket + (index + 1) * Batch::tickets);
    }
    all[index].template run<Which>(job, first_ticket + index * Batch::tickets, pass);
  }
}

struct FamilyKernels {
  u32 bytes;
  std::array<void (*)(const JointJob&, Range, bool), 4> passes;
};

template <class Batch>
constexpr FamilyKernels kernels_of{sizeof(Batch),
                                   {run_batches<Batch, Pass::prepare>, run_batches<Batch, Pass::push>,
                                    run_batches<Batch, Pass::relax>, run_batches<Batch, Pass::relax>}};

// In the order of `JointFamily`.
constexpr std::array families{kernels_of<TwoBodies<Pin>>,    kernels_of<TwoBodies<DrivenPin>>,
                              kernels_of<TwoBodies<Slider>>, kernels_of<TwoBodies<Rod>>,
                              kernels_of<TwoBodies<Hoist>>,  kernels_of<Gears>};

}  // namespace

u32 batch_bytes(JointFamily family) { return families[static_cast<u32>(family)].bytes; }

void solve_run(Pass pass, const JointJob& job, Range batches) {
  families[static_cast<u32>(job.run.family)].passes[static_cast<u32>(pass)](job, batches, pass == Pass::last_relax);
}

}  // namespace ledge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ledge {

HWY_EXPORT(batch_bytes);
HWY_EXPORT(solve_run);

u32 joint_batch_bytes(Target target, JointFamily family) { return LEDGE_KERNEL(target, batch_bytes)(family); }

void solve_joints(Target target, Pass pass, const JointJob& job, Range batches) {
  LEDGE_KERNEL(target, solve_run)(pass, job, batches);
}

}  // namespace ledge
#endif
