// The few constraint rows that every joint is built from.
#if defined(LEDGE_JOINTS_ROWS) == defined(HWY_TARGET_TOGGLE)
#ifdef LEDGE_JOINTS_ROWS
#undef LEDGE_JOINTS_ROWS
#else
#define LEDGE_JOINTS_ROWS
#endif

#include "model/joints.hpp"
#include "solver/speeds-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ledge::HWY_NAMESPACE {

// How a pass treats rows that are meant to be rigid: as the stiffest stable spring when it pushes,
// and as a pure limit on speed when it relaxes.
struct Firmness {
  Softness<Lanes> rigid;
  float per_h;
  // The fastest that a rigid row closes its error. After a teleport, anything more would spin light bodies wildly.
  float max_speed;

  static constexpr float max_spin = 30;  // Radians per second.
};

// A row's own spring, or the pass's firmness where it is rigid.
struct RowSpring {
  Softness<Lanes> own;  // A negative scale marks it as rigid.

  HWY_INLINE Lanes max_bias(float if_rigid) const { return select(own.scale < 0.f, if_rigid, vast); }
  HWY_INLINE Softness<Lanes> in(const Firmness& pass) const {
    const Mask rigid = own.scale < 0.f;
    return {select(rigid, pass.rigid.rate, own.rate), select(rigid, pass.rigid.scale, own.scale)};
  }
};

HWY_INLINE RowSpring spring_of(Lanes hertz, Lanes damping, float h) {
  const Softness<Lanes> own = softness_of(max(hertz, 0.f), damping, h);
  return {{own.rate, select(hertz < 0.f, -1.f, own.scale)}};
}

// The angle of b relative to a.
struct TurnRow {
  static HWY_INLINE float max_bias(const Firmness& /*pass*/) { return Firmness::max_spin; }
  static HWY_INLINE Lanes speed(const Speeds& speeds) { return speeds.spin_b - speeds.spin_a; }
  static HWY_INLINE Lanes stiffness(const Inertias& inertia) { return inertia.turn_a + inertia.turn_b; }
  static HWY_INLINE void apply(Speeds& speeds, const Inertias& inertia, Lanes impulse) {
    twist(speeds, inertia, impulse);
  }
};

// A length that grows as a point of b moves along `way_b`, and shrinks as one of a moves along `way_a`.
struct LineRow {
  Vectors way_a, way_b;
  Lanes arm_a, arm_b;

  static HWY_INLINE float max_bias(const Firmness& pass) { return pass.max_speed; }
  HWY_INLINE Lanes speed(const Speeds& speeds) const {
    return (dot(way_b, speeds.b) - dot(way_a, speeds.a)) + (arm_b * speeds.spin_b - arm_a * speeds.spin_a);
  }
  HWY_INLINE Lanes stiffness(const Inertias& inertia) const {
    return (inertia.mass_a * dot(way_a, way_a) + inertia.mass_b * dot(way_b, way_b)) +
           (inertia.turn_a * arm_a * arm_a + inertia.turn_b * arm_b * arm_b);
  }
  HWY_INLINE void apply(Speeds& speeds, const Inertias& inertia, Lanes impulse) const {
    speeds.a -= (inertia.mass_a * impulse) * way_a;
    speeds.b += (inertia.mass_b * impulse) * way_b;
    speeds.spin_a -= (inertia.turn_a * arm_a) * impulse;
    speeds.spin_b += (inertia.turn_b * arm_b) * impulse;
  }
};

HWY_INLINE LineRow line_along(Vectors way, Vectors arm_a, Vectors arm_b) {
  return {way, way, cross(arm_a, way), cross(arm_b, way)};
}

// Two rows that are solved together, by the inverse of their symmetric 2x2 stiffness.
struct RowPair {
  Lanes xx, xy, yy;
  Vectors error;
  Vectors impulse;

  HWY_INLINE void invert(Lanes k_xx, Lanes k_xy, Lanes k_yy) {
    // Scaled first, since the determinant of very heavy bodies' stiffness would underflow.
    const Lanes unit = rough_inverse(k_xx + k_yy);
    const Lanes scale = unit * inverse_or_zero((unit * k_xx) * (unit * k_yy) - (unit * k_xy) * (unit * k_xy));
    xx = scale * (unit * k_yy);
    xy = -scale * (unit * k_xy);
    yy = scale * (unit * k_xx);
  }
  HWY_INLINE Vectors wanted(Vectors speed, const Softness<Lanes>& softness, Vectors max_bias) const {
    const Vectors excess = speed + min(max(softness.rate * error, -max_bias), max_bias);
    return softness.scale * (impulse - impulse_for(excess));
  }
  // `reaction` is the part of the impulse that answers another row, and which that row's softness governs.
  HWY_INLINE Vectors wanted(Vectors speed, const Softness<Lanes>& softness, Vectors max_bias, Vectors reaction) const {
    return wanted(speed, softness, max_bias) + (1.f - softness.scale) * reaction;
  }
  HWY_INLINE Vectors impulse_for(Vectors speed) const {
    return {xx * speed.x + xy * speed.y, xy * speed.x + yy * speed.y};
  }
};

// A point of b held to a point of a.
struct PointRows : RowPair {
  Vectors arm_a, arm_b;

  HWY_INLINE void place(const Inertias& inertia, Vectors to_a, Vectors to_b, Vectors gap) {
    arm_a = to_a;
    arm_b = to_b;
    error = gap;
    const Lanes mass = inertia.mass_a + inertia.mass_b;
    const Vectors turn_a = inertia.turn_a * arm_a;
    const Vectors turn_b = inertia.turn_b * arm_b;
    invert(mass + (turn_a.y * arm_a.y + turn_b.y * arm_b.y), -(turn_a.x * arm_a.y + turn_b.x * arm_b.y),
           mass + (turn_a.x * arm_a.x + turn_b.x * arm_b.x));
  }
  HWY_INLINE Vectors speed(const Speeds& speeds) const {
    return {(speeds.b.x - speeds.a.x) - (speeds.spin_b * arm_b.y - speeds.spin_a * arm_a.y),
            (speeds.b.y - speeds.a.y) + (speeds.spin_b * arm_b.x - speeds.spin_a * arm_a.x)};
  }
  HWY_INLINE void apply(Speeds& speeds, const Inertias& inertia, Vectors push) const {
    speeds.a -= inertia.mass_a * push;
    speeds.b += inertia.mass_b * push;
    speeds.spin_a -= inertia.turn_a * cross(arm_a, push);
    speeds.spin_b += inertia.turn_b * cross(arm_b, push);
  }
  HWY_INLINE void set_impulse(Speeds& speeds, const Inertias& inertia, Vectors total) {
    apply(speeds, inertia, total - impulse);
    impulse = total;
  }
};

// The spring, motor and limits of one coordinate, along any single row.
struct Drive {
  RowSpring spring;
  Lanes rest, max_spring;
  Lanes motor_speed, max_motor;
  Lanes lower, upper;
  Lanes spring_impulse, motor_impulse, limit_impulse;
  Lanes coordinate, mass;
  Lanes spring_share;  // Of `mass`, that a spring's frequency is reckoned with.
  // Whether any lane has one. A lane that has not gets exactly no impulse either way.
  bool sprung, motored, limited;

  HWY_NOINLINE void prepare(const Rows<JointDrive>& rows, const Substep& step) {
    const Quad elastic = gather(rows, &JointDrive::spring);
    const Quad bounds = gather(rows, &JointDrive::bounds);
    const Quad impulses = gather(rows, &JointDrive::impulses);
    spring = spring_of(elastic.x, elastic.y, step.h);
    rest = elastic.z;
    max_spring = step.h * elastic.w;
    motor_speed = bounds.x;
    max_motor = step.h * bounds.y;
    lower = bounds.z;
    upper = bounds.w;
    spring_impulse = step.warm * impulses.x;
    motor_impulse = step.warm * impulses.y;
    limit_impulse = step.warm * impulses.z;
    sprung = any(!equal(elastic.x, 0.f));
    motored = any(bounds.y > 0.f);
    limited = any((lower > -vast) | (upper < vast));
  }

  HWY_INLINE Lanes impulse() const { return spring_impulse + motor_impulse + limit_impulse; }

  // `stiffness` is the row's own.
  HWY_INLINE void place(Lanes value, Lanes stiffness) {
    coordinate = value;
    mass = inverse_or_zero(stiffness);
    spring_share = 1.f;
  }

  // The same for a row that is solved with `held` still holding, which takes `coupling` of a unit impulse's effect.
  // Alone, it would take thousands of passes to swing a small body on a long arm. Returns the reaction of `held`.
  HWY_INLINE Vectors place(Lanes value, Lanes stiffness, const RowPair& held, Vectors coupling) {
    const Vectors reaction = -held.impulse_for(coupling);
    const Lanes left = max(stiffness + dot(coupling, reaction), 1e-5f * stiffness);  // Rounding may leave less.
    place(value, left);
    if (sprung) spring_share = select(spring.own.scale < 0.f, 1.f, left * inverse_or_zero(stiffness));
    return reaction;
  }

  // `speed` is the coordinate's. Returns the change of the impulse, for the caller to apply.
  template <class Row>
  HWY_INLINE Lanes solve(Lanes speed, const Firmness& pass) {
    // In impulses from here on: what it would take to stop the coordinate.
    Lanes excess = mass * speed;
    const Lanes before = impulse();
    const auto replace = [&excess](Lanes& part, Lanes total) HWY_ATTR {
      excess = (excess - part) + total;
      part = total;
    };
    if (sprung) {
      const Softness<Lanes> softness = spring.in(pass);
      const Lanes most = spring.max_bias(Row::max_bias(pass));
      const Lanes bias = clamp(softness.rate * (coordinate - rest), -most, most);
      const Lanes at_rest = softness.scale * (spring_impulse - spring_share * (mass * bias));
      replace(spring_impulse, clamp(at_rest - (softness.scale * spring_share) * excess, -max_spring, max_spring));
    }
    if (motored) replace(motor_impulse, clamp((motor_impulse + mass * motor_speed) - excess, -max_motor, max_motor));
    if (limited) {
      // Only one end can be in reach at a time, unless they are the same.
      limit_impulse = push_from<Row>(coordinate - lower, limit_impulse - excess, pass) -
                      push_from<Row>(upper - coordinate, excess - limit_impulse, pass);
    }
    return impulse() - before;
  }

  HWY_NOINLINE void store(const Rows<JointDrive>& rows) const {
    scatter(rows, &JointDrive::impulses, {spring_impulse, motor_impulse, limit_impulse, 0.f});
  }

 private:
  // A limit is like a contact: while there is `room`, it lets the coordinate come just up to it.
  template <class Row>
  HWY_INLINE Lanes push_from(Lanes room, Lanes free, const Firmness& pass) const {
    const Mask apart = room > 0.f;
    const Lanes rate = select(apart, pass.per_h, pass.rigid.rate);
    return max(select(apart, 1.f, pass.rigid.scale) * (free - mass * max(rate * room, -Row::max_bias(pass))), 0.f);
  }
};

}  // namespace ledge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
