// Each family of joints, as a batch of rows. A family can:
//   prepare  read its records;
//   place    build its rows for where the bodies now are;
//   replay   apply its impulses again;
//   solve    improve them;
//   list     its rows, for the exact solver to do that instead;
//   store    write them back, and give its reaction.
#if defined(LEDGE_JOINTS_FAMILIES) == defined(HWY_TARGET_TOGGLE)
#ifdef LEDGE_JOINTS_FAMILIES
#undef LEDGE_JOINTS_FAMILIES
#else
#define LEDGE_JOINTS_FAMILIES
#endif

#include "joints/rows-inl.hpp"
#include "simd/angles-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ledge::HWY_NAMESPACE {

// How a joint's bodies stand.
struct Stance {
  Vectors arm_a, arm_b;  // From each centre of mass to its anchor.
  Vectors gap;           // From anchor a to anchor b.
  Lanes angle;
};

// What a family may read while it prepares.
struct JointStart {
  const Rows<JointRecord>& rows;
  const Substep& step;
  Vectors center_a;
  Vectors axis;  // In the world.
  Lanes ratio;
  Vectors impulse;  // `JointRecord::State::impulse`, scaled for this step.
};

// How body a has moved in this step.
struct Shift {
  Vectors move, turn;
};

// The impulses on b: for the record, and for the reaction.
struct JointResult {
  Vectors held;
  Vectors linear;
  Lanes angular;
};

HWY_INLINE Rows<JointDrive> drives_of(const Rows<JointRecord>& rows, JointDrive JointRecord::*drive) {
  Rows<JointDrive> drives;
  for (u32 lane = 0; lane < lane_count; ++lane) drives.row[lane] = &(rows.row[lane]->*drive);
  return drives;
}

HWY_INLINE Vectors direction_of(Vectors span, Lanes size) { return inverse_or_zero(size) * span; }

// A free hinge.
struct Pin {
  static constexpr bool fixed_ways = true;  // Only its arms turn with the bodies, and not the ways that it pushes.
  PointRows point;

  HWY_INLINE void prepare(const JointStart& start) { point.impulse = start.impulse; }
  HWY_INLINE void place(const InverseMasses& inverse, const Stance& stance, const Shift& /*shift*/) {
    point.place(inverse, stance.arm_a, stance.arm_b, stance.gap);
  }
  HWY_INLINE void replay(Speeds& speeds, const InverseMasses& inverse) const {
    point.apply(speeds, inverse, point.impulse);
  }
  HWY_INLINE void solve(Speeds& speeds, const InverseMasses& inverse, const Firmness& pass) {
    point.set_impulse(speeds, inverse,
                      point.wanted(point.speed(speeds), point.limited(pass.rigid, {pass.max_speed, pass.max_speed})));
  }
  HWY_INLINE void list(RowCursor& out, const Stance& /*stance*/, const Firmness& pass) { point.list(out, pass); }
  HWY_INLINE JointResult store(const Rows<JointRecord>& /*rows*/) const { return {point.impulse, point.impulse, 0.f}; }
};

// A hinge with a drive, a weld, a motor joint or a mouse joint.
struct DrivenPin {
  static constexpr bool fixed_ways = true;
  PointRows point;
  RowSpring spring;
  Lanes max_impulse;
  Drive turn;
  Vectors to_center;  // From the anchor to where a weld really holds.
  Vectors reaction;   // Of the point, to a unit impulse of the turn.

  HWY_INLINE void prepare(const JointStart& start) {
    const auto [hertz, damping, rest, max_force] =
        gather(drives_of(start.rows, &JointRecord::linear), &JointDrive::spring);
    point.impulse = start.impulse;
    spring = spring_of(hertz, damping, start.step.h);
    spring.own.scale = select(equal(hertz, 0.f), 1.f, spring.own.scale);  // With no spring, it resists motion.
    max_impulse = start.step.h * max_force;
    turn.prepare(drives_of(start.rows, &JointRecord::angular), start.step);
  }
  // A rigid weld is the same wherever it is anchored, and steadiest near the body that turns more easily.
  HWY_INLINE void center_welds(const InverseMasses& inverse, Stance& stance) {
    const Mask welded = max(spring.own.scale, turn.spring.own.scale) < 0.f;
    to_center = {0.f, 0.f};
    if (!any(welded)) return;
    const Vectors center = -inverse_or_zero(TurnRow::inverse_mass(inverse)) *
                           (inverse.angular_a * stance.arm_a + inverse.angular_b * stance.arm_b);
    to_center = select(welded, center, to_center);
    const Vectors on_a = rotate(turn_by(wrap(-stance.angle)), to_center);
    stance = {stance.arm_a + on_a, stance.arm_b + to_center, stance.gap + (to_center - on_a), stance.angle};
  }
  HWY_INLINE void place(const InverseMasses& inverse, const Stance& stance, const Shift& /*shift*/) {
    point.place(inverse, stance.arm_a, stance.arm_b, stance.gap);
    const Lanes pinned = only_if(spring.own.scale < 0.f, 1.f);
    const Vectors coupling = pinned * perp(inverse.angular_a * stance.arm_a + inverse.angular_b * stance.arm_b);
    reaction = turn.place(stance.angle, TurnRow::inverse_mass(inverse), point, coupling);
  }
  HWY_INLINE void replay(Speeds& speeds, const InverseMasses& inverse) const {
    point.apply(speeds, inverse, point.impulse);
    TurnRow::apply(speeds, inverse, turn.impulse());
  }
  HWY_INLINE void solve(Speeds& speeds, const InverseMasses& inverse, const Firmness& pass) {
    const Lanes max_bias = spring.max_bias(pass.max_speed);
    Vectors total = point.wanted(point.speed(speeds), point.limited(spring.in(pass), {max_bias, max_bias}),
                                 turn.impulse() * reaction);
    if (const Mask over = dot(total, total) > max_impulse * max_impulse; any(over)) {
      total = select(over, (max_impulse / length(total)) * total, total);
    }
    point.set_impulse(speeds, inverse, total);
    const Lanes turning = turn.solve<TurnRow>(TurnRow::speed(speeds), pass);
    TurnRow::apply(speeds, inverse, turning);
    point.set_impulse(speeds, inverse, total + turning * reaction);
  }
  HWY_INLINE void list(RowCursor& out, const Stance& /*stance*/, const Firmness& pass) {
    point.list(out, pass);
    turn.list(out, turning_jacobian(), Firmness::max_spin);
  }
  HWY_INLINE JointResult store(const Rows<JointRecord>& rows) const {
    turn.store(drives_of(rows, &JointRecord::angular));
    return {point.impulse, point.impulse, turn.impulse() + cross(to_center, point.impulse)};
  }
};

// A prismatic joint, or a wheel, which is free to turn.
struct Slider {
  static constexpr bool fixed_ways = false;
  Vectors start_axis;
  Mask upright;  // It may not turn.
  LineRow along, across;
  RowPair held;  // Across the axis, and the angle.
  Drive slide, turn;
  Vectors reaction;  // Of `held`, to a unit impulse of the slide.
  // The speed that a unit impulse on one row gives another. With these, the rows are solved in turn without going
  // back to the bodies between them.
  Lanes turn_across, turn_along, across_along;

  HWY_INLINE void prepare(const JointStart& start) {
    start_axis = start.axis;
    held.impulse = start.impulse;
    slide.prepare(drives_of(start.rows, &JointRecord::linear), start.step);
    turn.prepare(drives_of(start.rows, &JointRecord::angular), start.step);
  }
  HWY_INLINE void place(const InverseMasses& inverse, const Stance& stance, const Shift& shift) {
    const Vectors axis = rotate(shift.turn, start_axis);
    along = line_along(axis, stance.arm_a + stance.gap, stance.arm_b);
    across = line_along(perp(axis), stance.arm_a + stance.gap, stance.arm_b);
    turn.place(stance.angle, TurnRow::inverse_mass(inverse));

    const Lanes sideways = across.inverse_mass(inverse);
    const Mask both = upright & (turn.mass > 0.f);
    turn_across = inverse.angular_a * across.arm_a + inverse.angular_b * across.arm_b;
    held.invert(sideways, only_if(both, turn_across), select(both, TurnRow::inverse_mass(inverse), sideways));
    held.yy = only_if(both, held.yy);
    held.error = {cross(axis, stance.gap), stance.angle};

    const Lanes spin_a = inverse.angular_a * along.arm_a, spin_b = inverse.angular_b * along.arm_b;
    turn_along = spin_a + spin_b;
    across_along = spin_a * across.arm_a + spin_b * across.arm_b;
    reaction = slide.place(dot(axis, stance.gap), along.inverse_mass(inverse), held,
                           {across_along, only_if(both, turn_along)});
  }
  HWY_INLINE void apply(Speeds& speeds, const InverseMasses& inverse, Lanes sliding, Lanes sideways,
                        Lanes turning) const {
    const Vectors push = sliding * along.way_b + sideways * across.way_b;
    speeds.a -= inverse.linear_a * push;
    speeds.b += inverse.linear_b * push;
    speeds.spin_a -= inverse.angular_a * (along.arm_a * sliding + across.arm_a * sideways + turning);
    speeds.spin_b += inverse.angular_b * (along.arm_b * sliding + across.arm_b * sideways + turning);
  }
  HWY_INLINE void replay(Speeds& speeds, const InverseMasses& inverse) const {
    apply(speeds, inverse, slide.impulse(), held.impulse.x, held.impulse.y + turn.impulse());
  }
  HWY_INLINE void solve(Speeds& speeds, const InverseMasses& inverse, const Firmness& pass) {
    const Lanes turning = turn.solve<TurnRow>(TurnRow::speed(speeds), pass);
    const Vectors straying{across.speed(speeds) + turn_across * turning,
                           TurnRow::speed(speeds) + TurnRow::inverse_mass(inverse) * turning};
    const Vectors most{pass.max_speed, Firmness::max_spin};
    Vectors holding = held.wanted(straying, held.limited(pass.rigid, most), slide.impulse() * reaction) - held.impulse;
    const Lanes speed = along.speed(speeds) + turn_along * turning + dot({across_along, turn_along}, holding);
    const Lanes sliding = slide.solve<LineRow>(speed, pass);
    holding += sliding * reaction;
    held.impulse += holding;
    apply(speeds, inverse, sliding, holding.x, holding.y + turning);
  }
  HWY_INLINE void list(RowCursor& out, const Stance& stance, const Firmness& pass) {
    const Vectors to_a = stance.arm_a + stance.gap;
    const Lanes most = only_if(upright & (turn.mass > 0.f), unlimited);
    out.row(across.jacobian(to_a, stance.arm_b), {.error = held.error.x, .max_speed = pass.max_speed}, held.impulse.x);
    out.row(turning_jacobian(), {.error = held.error.y, .max_speed = Firmness::max_spin, .lower = -most, .upper = most},
            held.impulse.y);
    slide.list(out, along.jacobian(to_a, stance.arm_b), pass.max_speed);
    turn.list(out, turning_jacobian(), Firmness::max_spin);
  }
  HWY_INLINE JointResult store(const Rows<JointRecord>& rows) const {
    slide.store(drives_of(rows, &JointRecord::linear));
    turn.store(drives_of(rows, &JointRecord::angular));
    return {held.impulse, slide.impulse() * along.way_b + held.impulse.x * across.way_b,
            held.impulse.y + turn.impulse()};
  }
};

// A distance joint.
struct Rod {
  static constexpr bool fixed_ways = false;
  LineRow row;
  Drive drive;

  HWY_INLINE void prepare(const JointStart& start) {
    drive.prepare(drives_of(start.rows, &JointRecord::linear), start.step);
  }
  HWY_INLINE void place(const InverseMasses& inverse, const Stance& stance, const Shift& /*shift*/) {
    const Lanes size = length(stance.gap);
    row = line_along(direction_of(stance.gap, size), stance.arm_a, stance.arm_b);
    drive.place(size, row.inverse_mass(inverse));
  }
  HWY_INLINE void replay(Speeds& speeds, const InverseMasses& inverse) const {
    row.apply(speeds, inverse, drive.impulse());
  }
  HWY_INLINE void solve(Speeds& speeds, const InverseMasses& inverse, const Firmness& pass) {
    row.apply(speeds, inverse, drive.solve<LineRow>(row.speed(speeds), pass));
  }
  HWY_INLINE void list(RowCursor& out, const Stance& stance, const Firmness& pass) {
    Jacobian jacobian = row.jacobian(stance.arm_a, stance.arm_b);
    // The floor is for a rope that has been wound in to nothing.
    jacobian.curvature = 1.f / max(drive.coordinate, pass.max_speed / pass.per_h);
    drive.list(out, jacobian, pass.max_speed);
  }
  HWY_INLINE JointResult store(const Rows<JointRecord>& rows) const {
    const Rows<JointDrive> drives = drives_of(rows, &JointRecord::linear);
    drive.store(drives);
    if (drive.motored) {  // A winch keeps the length that it has been wound to.
      const auto [hertz, damping, rest, max_force] = gather(drives, &JointDrive::spring);
      const Mask winch = equal(hertz, 0.f) & (drive.max_motor > 0.f);
      scatter(drives, &JointDrive::spring, {hertz, damping, select(winch, drive.coordinate, rest), max_force});
    }
    return {{0.f, 0.f}, drive.impulse() * row.way_b, 0.f};
  }
};

// A rope whose length is measured over two wheels.
struct Hoist : Rod {
  Vectors ground_a, ground_b;  // From where body a's centre started.
  Lanes ratio;

  HWY_INLINE void prepare(const JointStart& start) {
    Rod::prepare(start);
    const Quad grounds = gather(start.rows, &JointRecord::grounds);
    ground_a = front(grounds) - start.center_a;
    ground_b = back(grounds) - start.center_a;
    ratio = start.ratio;
  }
  HWY_INLINE void place(const InverseMasses& inverse, const Stance& stance, const Shift& shift) {
    const Vectors anchor_a = shift.move + stance.arm_a;
    const Vectors up_a = ground_a - anchor_a;
    const Vectors down_b = anchor_a + stance.gap - ground_b;
    const Vectors way_a = direction_of(up_a, length(up_a));
    const Vectors way_b = ratio * direction_of(down_b, length(down_b));
    row = {way_a, way_b, cross(stance.arm_a, way_a), cross(stance.arm_b, way_b)};
    drive.place(length(up_a) + ratio * length(down_b), row.inverse_mass(inverse));
  }
};

}  // namespace ledge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
