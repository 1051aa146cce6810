#include "joints/joint_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "joints/joint_kernels.cpp"
#include <hwy/foreach_target.h>

#include "joints/families-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ledge::HWY_NAMESPACE {
namespace {

HWY_INLINE Sides sides_at(const JointJob& job, u32 ticket) {
  return {job.tickets.offset_a.data() + ticket, job.tickets.offset_b.data() + ticket};
}

// A joint and its bodies at the start of the step.
struct Opening {
  InverseMasses inverse;
  Stance stance;
  Vectors center_a;
  Vectors axis;  // In the world.
  Lanes ratio;
  Vectors impulse;
};

HWY_INLINE Lanes angle_in(const Rows<const Motion>& bodies) { return gather(bodies, &Motion::speed).w; }

HWY_NOINLINE Opening opening_of(const JointJob& job, u32 ticket, const Rows<JointRecord>& rows) {
  const auto a = rows_listed(job.motion, job.tickets.body_a.data() + ticket);
  const auto b = rows_listed(job.motion, job.tickets.body_b.data() + ticket);
  const Quad place_a = gather(a, &Motion::place);
  const Quad place_b = gather(b, &Motion::place);
  const auto [linear_a, angular_a, drag_a, spin_drag_a] = gather(a, &Motion::inertia);
  const auto [linear_b, angular_b, drag_b, spin_drag_b] = gather(b, &Motion::inertia);
  const Quad anchors = gather(rows, &JointRecord::anchors);
  const auto [axis_x, axis_y, reference, ratio] = gather(rows, &JointRecord::frame);
  const auto [impulse_x, impulse_y, last_angle, unused] = gather(rows, &JointRecord::state);
  const Vectors arm_a = rotate(back(place_a), front(anchors) - front(gather(a, &Motion::size)));
  const Vectors arm_b = rotate(back(place_b), back(anchors) - front(gather(b, &Motion::size)));
  // The bodies' angles lose whole turns, which the angle of the last step remembers.
  const Lanes measured = angle_in(b) - angle_in(a) - reference;
  return {{linear_a, linear_b, angular_a, angular_b},
          {arm_a, arm_b, (front(place_b) - front(place_a)) + (arm_b - arm_a), last_angle + wrap(measured - last_angle)},
          front(place_a),
          rotate(back(place_a), {axis_x, axis_y}),
          ratio,
          {impulse_x, impulse_y}};
}

// Which of the joints `joint_in(lane)` are prismatic.
template <class JointIn>
HWY_INLINE Mask prismatic(const Joints& joints, const JointIn& joint_in) {
  float ones[lane_count];
  for (u32 lane = 0; lane < lane_count; ++lane) ones[lane] = joints.info[joint_in(lane)].kind == JointKind::prismatic;
  return load(ones) > 0.f;
}

HWY_NOINLINE void store_result(const Rows<JointRecord>& rows, const JointResult& result, Lanes angle, float per_h) {
  scatter(rows, &JointRecord::state, {result.held.x, result.held.y, angle, 0.f});
  scatter(rows, &JointRecord::reaction, quad_of(per_h * result.linear, {per_h * result.angular, 0.f}));
}

// A batch of joints between two bodies.
template <class Family>
struct TwoBodies {
  static constexpr u32 tickets = lane_count;
  struct Moved {
    Stance stance;
    Shift shift;
  };

  InverseMasses inverse;

  Stance start;
  Family rows;
  // Each substep begins by repeating the last one's impulses as they were applied. The rows have turned since,
  // and this is the difference that makes.
  Lanes late_spin_a, late_spin_b;
  Vectors late[Family::fixed_ways ? 1 : 2];

  HWY_INLINE void open(const JointJob& job, u32 ticket) {
    const auto records = rows_listed(job.joints.records.data(), job.tickets.item.data() + ticket);
    const Opening opening = opening_of(job, ticket, records);
    inverse = opening.inverse;
    start = opening.stance;
    rows.prepare({records, job.step, opening.center_a, opening.axis, opening.ratio, job.step.warm * opening.impulse});
    if constexpr (std::is_same_v<Family, DrivenPin>) rows.center_welds(inverse, start);
    if constexpr (std::is_same_v<Family, Slider>)
      rows.upright = prismatic(job.joints, [&](u32 lane) { return job.tickets.item[ticket + lane]; });
  }

  HWY_INLINE void prepare(const JointJob& job, u32 ticket) {
    open(job, ticket);
    if constexpr (Family::fixed_ways) bear_tension(job.step.h);
    const Moved moved = job.slots.offset ? measure(job, ticket) : Moved{start, {{0.f, 0.f}, {1.f, 0.f}}};
    rows.place(inverse, moved.stance, moved.shift);
    late_spin_a = late_spin_b = 0.f;
    for (Vectors& change : late) change = {0.f, 0.f};
    Speeds speeds = gather(job.slots.velocity, sides_at(job, ticket));
    rows.replay(speeds, inverse);
    scatter(job.slots.velocity, sides_at(job, ticket), speeds);
  }

  // A body whose pin pulls so hard that it would swing into line by more than a radian a substep would flutter.
  // The pin then treats it as that much harder to turn. Only a net too dense to solve exactly comes to this.
  HWY_INLINE void bear_tension(float h) {
    const Lanes swing_a = h * inverse.angular_a * abs(dot(rows.point.impulse, start.arm_a));
    const Lanes swing_b = h * inverse.angular_b * abs(dot(rows.point.impulse, start.arm_b));
    if (!any(max(swing_a, swing_b) > 1.f)) return;
    inverse.angular_a = inverse.angular_a / max(swing_a, 1.f);
    inverse.angular_b = inverse.angular_b / max(swing_b, 1.f);
  }

  HWY_INLINE void catch_up(Speeds& speeds) {
    speeds.spin_a += late_spin_a;
    speeds.spin_b += late_spin_b;
    if constexpr (!Family::fixed_ways) {
      speeds.a += late[0];
      speeds.b += late[1];
    }
  }

  template <bool Pushing>
  static HWY_INLINE void solve(std::span<TwoBodies> run, const JointJob& job, u32 ticket, const Firmness& pass) {
    const Sides first = sides_at(job, ticket);
    const auto sides = [first](std::size_t i) { return Sides{first.a + i * tickets, first.b + i * tickets}; };
    const bool in_turn = job.run.in_turn;
    Speeds speeds[longest_run];
    for (std::size_t i = 0; i < run.size(); ++i) {
      speeds[i] = gather(job.slots.velocity, sides(i));
      if constexpr (Pushing) run[i].catch_up(speeds[i]);
      run[i].rows.solve(speeds[i], run[i].inverse, pass);
      if (in_turn) scatter(job.slots.velocity, sides(i), speeds[i]);
    }
    for (std::size_t i = 0; i < run.size() && !in_turn; ++i) scatter(job.slots.velocity, sides(i), speeds[i]);
  }

  HWY_INLINE Moved measure(const JointJob& job, u32 ticket) const {
    const Speeds moved = gather(job.slots.moved, sides_at(job, ticket));
    const Vectors turn_a = small_turn_by(moved.spin_a);
    const Vectors arm_a = rotate(turn_a, start.arm_a);
    const Vectors arm_b = rotate(small_turn_by(moved.spin_b), start.arm_b);
    return {{arm_a, arm_b, start.gap + (moved.b - moved.a) + ((arm_b - start.arm_b) - (arm_a - start.arm_a)),
             start.angle + (moved.spin_b - moved.spin_a)},
            {moved.a, turn_a}};
  }

  HWY_INLINE void follow(const Moved& moved) {
    Speeds before{{0.f, 0.f}, {0.f, 0.f}, 0.f, 0.f};
    Speeds after = before;
    rows.replay(before, inverse);

    rows.place(inverse, moved.stance, moved.shift);
    rows.replay(after, inverse);
    late_spin_a = after.spin_a - before.spin_a;
    late_spin_b = after.spin_b - before.spin_b;
    if constexpr (!Family::fixed_ways) {
      late[0] = after.a - before.a;
      late[1] = after.b - before.b;
    }
  }

  HWY_INLINE void list_rows(RowCursor& out, const Moved& moved, const Firmness& pass) {
    rows.place(inverse, moved.stance, moved.shift);
    rows.list(out, moved.stance, pass);
  }

  HWY_INLINE void store(const JointJob& job, const Rows<JointRecord>& records, const Moved& moved) const {
    store_result(records, rows.store(records), moved.stance.angle, job.step.per_h);
  }
};

// A batch of gears: one row across the four bodies of two joints, which is not turned during the step.
struct Gears {
  static constexpr u32 tickets = 2 * lane_count;
  using Moved = Lanes;

  InverseMasses inverse[2];
  LineRow row[2];
  Lanes start_error, error, mass, impulse;

  // The row for one coupled joint's coordinate times `ratio`. Returns that product.
  HWY_NOINLINE Lanes couple(const JointJob& job, u32 ticket, u32 half, Lanes ratio) {
    const u32* gears = job.tickets.item.data() + ticket;
    const auto coupled = [&](u32 lane) { return job.joints.info[gears[lane]].coupled[half]; };
    const Mask slides = prismatic(job.joints, coupled);
    const Opening opening = opening_of(job, ticket + half * lane_count, rows_of(job.joints.records.data(), coupled));
    const Stance& stance = opening.stance;
    const Vectors way = only_if(slides, ratio) * opening.axis;
    inverse[half] = opening.inverse;
    row[half] = line_along(way, stance.arm_a + stance.gap, stance.arm_b);
    row[half].arm_a = select(slides, row[half].arm_a, ratio);
    row[half].arm_b = select(slides, row[half].arm_b, ratio);
    return select(slides, dot(way, stance.gap), ratio * stance.angle);
  }

  // What the two halves add to each other's inverse mass through the bodies that they share, such as a frame.
  HWY_INLINE Lanes shared_inverse_mass(const JointJob& job, u32 ticket) const {
    Speeds kick{{0.f, 0.f}, {0.f, 0.f}, 0.f, 0.f};
    row[0].apply(kick, inverse[0], 1.f);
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

  HWY_NOINLINE Lanes along_row(const JointJob& job, u32 ticket, const Record* slots) const {
    return row[0].speed(gather(slots, sides_at(job, ticket))) +
           row[1].speed(gather(slots, sides_at(job, ticket + lane_count)));
  }

  // One half after the other, since they may share a body.
  HWY_NOINLINE void apply(const JointJob& job, u32 ticket, Lanes change) const {
    for (u32 half = 0; half < 2; ++half) {
      const Sides sides = sides_at(job, ticket + half * lane_count);
      Speeds speeds = gather(job.slots.velocity, sides);
      row[half].apply(speeds, inverse[half], change);
      scatter(job.slots.velocity, sides, speeds);
    }
  }

  HWY_INLINE void open(const JointJob& job, u32 ticket) {
    const auto records = rows_listed(job.joints.records.data(), job.tickets.item.data() + ticket);
    const auto [axis_x, axis_y, reference, ratio] = gather(records, &JointRecord::frame);
    start_error = couple(job, ticket, 0, 1.f) + couple(job, ticket, 1, ratio) - reference;
    mass = inverse_or_zero(row[0].inverse_mass(inverse[0]) + row[1].inverse_mass(inverse[1]) +
                           shared_inverse_mass(job, ticket));
    impulse = job.step.warm * gather(records, &JointRecord::state).x;
  }

  HWY_INLINE void prepare(const JointJob& job, u32 ticket) {
    open(job, ticket);
    follow(measure(job, ticket));
    apply(job, ticket, impulse);
  }

  template <bool Pushing>
  static HWY_INLINE void solve(std::span<Gears> run, const JointJob& job, u32 ticket, const Firmness& pass) {
    for (Gears& gears : run) {
      const Lanes excess = gears.along_row(job, ticket, job.slots.velocity) + pass.rigid.rate * gears.error;
      const Lanes total = pass.rigid.scale * (gears.impulse - gears.mass * excess);
      gears.apply(job, ticket, total - gears.impulse);
      gears.impulse = total;
      ticket += tickets;
    }
  }

  HWY_INLINE Moved measure(const JointJob& job, u32 ticket) const { return along_row(job, ticket, job.slots.moved); }
  HWY_INLINE void follow(Moved moved) { error = start_error + moved; }

  HWY_INLINE void list_rows(RowCursor& out, Moved moved, const Firmness& /*pass*/) {
    follow(moved);
    Lanes of_second_half = 0.f;
    out.row(row[0].jacobian(), {.error = error, .max_speed = Firmness::max_spin}, impulse);
    out.row(row[1].jacobian(), {}, of_second_half);
  }

  HWY_INLINE void store(const JointJob& job, const Rows<JointRecord>& records, Moved /*moved*/) const {
    const Lanes torque = only_if(equal(dot(row[1].way_b, row[1].way_b), 0.f), impulse * row[1].arm_b);
    store_result(records, {{impulse, 0.f}, impulse * row[1].way_b, torque}, 0.f, job.step.per_h);
  }
};

HWY_INLINE void fetch_batch(const JointJob& job, u32 first_ticket) {
  for (u32 ticket = first_ticket; ticket < first_ticket + lane_count; ++ticket) {
    const JointRecord& record = job.joints.records[job.tickets.item[ticket]];
    hwy::Prefetch(&record);
    if (job.run.family == JointFamily::pin) continue;
    hwy::Prefetch(&record.angular);
    hwy::Prefetch(&record.linear.bounds);
  }
}

// The passes over batches of one family. Each takes a copy of the job, which its stores cannot alias.
// They work in short loops over a few batches at a time, which lets the processor overlap their turns.
template <class Batch>
struct Passes {
  static Batch* batches_of(const JointJob& job) { return reinterpret_cast<Batch*>(job.storage + job.run.first_byte); }
  static u32 ticket_of(const JointJob& job, u32 batch) { return job.run.first_ticket + batch * Batch::tickets; }

  static HWY_INLINE void store(const JointJob& job, u32 batch, const typename Batch::Moved& moved) {
    Spare<JointRecord> spare;
    const u32* joints = job.tickets.item.data() + ticket_of(job, batch);
    batches_of(job)[batch].store(job, rows_listed(job.joints.records.data(), joints, spare), moved);
  }

  static void prepare(JointJob job, Range batches) {
    for (u32 index = batches.begin; index < batches.end; ++index) {
      if (index + 1 < batches.end) fetch_batch(job, ticket_of(job, index + 1));
      batches_of(job)[index].prepare(job, ticket_of(job, index));
    }
  }

  static void push(JointJob job, Range batches) {
    const Firmness pass{softness_of(job.step.joint_hertz, Tuning::joint_damping, job.step.h), job.step.per_h,
                        job.step.tuning.max_pull};
    for (u32 first = batches.begin; first < batches.end; first += longest_run) {
      const u32 count = std::min(longest_run, batches.end - first);
      Batch::template solve<true>({batches_of(job) + first, count}, job, ticket_of(job, first), pass);
    }
  }

  static HWY_NOINLINE void relax(JointJob job, Range batches, bool last) {
    const Firmness pass{{0.f, 1.f}, job.step.per_h, job.step.tuning.max_pull};
    for (u32 first = batches.begin; first < batches.end; first += longest_run) {
      Batch* const run = batches_of(job) + first;
      const u32 count = std::min(longest_run, batches.end - first);
      typename Batch::Moved moved[longest_run];
      for (u32 i = 0; i < count; ++i) moved[i] = run[i].measure(job, ticket_of(job, first + i));
      for (u32 i = 0; i < count; ++i) run[i].follow(moved[i]);
      Batch::template solve<false>({run, count}, job, ticket_of(job, first), pass);
      for (u32 i = 0; i < count && last; ++i) store(job, first + i, moved[i]);
    }
  }

  static void describe(RowPass pass, const JointJob& job, RowSheet sheet) {
    const Firmness firmness{{0.f, 1.f}, job.step.per_h, job.step.tuning.max_pull};
    RowCursor out(sheet, pass);
    for (u32 index = 0; index < job.run.batches; ++index) {
      Batch& batch = batches_of(job)[index];
      const u32 ticket = ticket_of(job, index);
      if (pass == RowPass::open) batch.open(job, ticket);
      const typename Batch::Moved moved = batch.measure(job, ticket);
      batch.list_rows(out, moved, firmness);
      if (pass == RowPass::store) store(job, index, moved);
    }
  }

  static void run(Pass pass, const JointJob& job, Range batches) {
    if (pass == Pass::prepare) return prepare(job, batches);
    pass == Pass::push ? push(job, batches) : relax(job, batches, pass == Pass::last_relax);
  }
};

struct FamilyKernel {
  u32 bytes;
  void (*run)(Pass, const JointJob&, Range);
  void (*describe)(RowPass, const JointJob&, RowSheet);
};

template <class Batch>
constexpr FamilyKernel kernels_of{sizeof(Batch), Passes<Batch>::run, Passes<Batch>::describe};

// In the order of `JointFamily`.
constexpr std::array families{kernels_of<TwoBodies<Pin>>,    kernels_of<TwoBodies<DrivenPin>>,
                              kernels_of<TwoBodies<Slider>>, kernels_of<TwoBodies<Rod>>,
                              kernels_of<TwoBodies<Hoist>>,  kernels_of<Gears>};

}  // namespace

u32 batch_bytes(JointFamily family) { return families[static_cast<u32>(family)].bytes; }

void solve_run(Pass pass, const JointJob& job, Range batches) {
  families[static_cast<u32>(job.run.family)].run(pass, job, batches);
}

void describe_run(RowPass pass, const JointJob& job, RowSheet sheet) {
  families[static_cast<u32>(job.run.family)].describe(pass, job, sheet);
}

}  // namespace ledge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ledge {

HWY_EXPORT(batch_bytes);
HWY_EXPORT(solve_run);
HWY_EXPORT(describe_run);

u32 joint_batch_bytes(Target target, JointFamily family) { return LEDGE_KERNEL(target, batch_bytes)(family); }

void solve_joints(Target target, Pass pass, const JointJob& job, Range batches) {
  LEDGE_KERNEL(target, solve_run)(pass, job, batches);
}

void describe_joints(Target target, RowPass pass, const JointJob& job, RowSheet sheet) {
  LEDGE_KERNEL(target, describe_run)(pass, job, sheet);
}

}  // namespace ledge
#endif
