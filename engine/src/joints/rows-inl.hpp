// The few constraint rows that every joint is built from.
#if defined(LEDGE_JOINTS_ROWS) == defined(HWY_TARGET_TOGGLE)
#ifdef LEDGE_JOINTS_ROWS
#undef LEDGE_JOINTS_ROWS
#else
#define LEDGE_JOINTS_ROWS
#endif

#include "constraint/row-inl.hpp"
#include "constraint/speeds-inl.hpp"
#include "model/joints.hpp"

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

// Slows a row whose bias is `excess` times too fast, and stiffens it to match, so that it still bears as great a load.
// A plain cap would cap its force, and a heavier load would stretch it without end.
HWY_INLINE Softness<Lanes> slowed(const Softness<Lanes>& softness, Lanes excess) {
  const Mask over = excess > 1.f;
  return {select(over, softness.rate / excess, softness.rate),
          select(over, softness.scale / (softness.scale + (1.f - softness.scale) / excess), softness.scale)};
}

HWY_INLINE Softness<Lanes> limited_to(Lanes max_bias, const Softness<Lanes>& softness, Lanes error) {
  const Lanes bias = softness.rate * error;
  if (!any(bias > max_bias)) [[likely]]
    return softness;
  return slowed(softness, bias / max_bias);
}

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
  static HWY_INLINE Lanes inverse_mass(const InverseMasses& inverse) { return inverse.angular_a + inverse.angular_b; }
  static HWY_INLINE void apply(Speeds& speeds, const InverseMasses& inverse, Lanes impulse) {
    twist(speeds, inverse, impulse);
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
  HWY_INLINE Lanes inverse_mass(const InverseMasses& inverse) const {
    return (inverse.linear_a * dot(way_a, way_a) + inverse.linear_b * dot(way_b, way_b)) +
           (inverse.angular_a * arm_a * arm_a + inverse.angular_b * arm_b * arm_b);
  }
  HWY_INLINE void apply(Speeds& speeds, const InverseMasses& inverse, Lanes impulse) const {
    speeds.a -= (inverse.linear_a * impulse) * way_a;
    speeds.b += (inverse.linear_b * impulse) * way_b;
    speeds.spin_a -= (inverse.angular_a * arm_a) * impulse;
    speeds.spin_b += (inverse.angular_b * arm_b) * impulse;
  }
  // `to_a` and `to_b` run from the centres of mass to where it acts.
  HWY_INLINE Jacobian jacobian(Vectors to_a = {0.f, 0.f}, Vectors to_b = {0.f, 0.f}) const {
    return {quad_of(way_a, {arm_a, dot(way_a, to_a)}), quad_of(way_b, {arm_b, -dot(way_b, to_b)})};
  }
};

HWY_INLINE LineRow line_along(Vectors way, Vectors arm_a, Vectors arm_b) {
  return {way, way, cross(arm_a, way), cross(arm_b, way)};
}

// Two rows that are solved together, by the inverse of their symmetric 2x2 inverse mass.
struct RowPair {
  Lanes xx, xy, yy;
  Vectors error;
  Vectors impulse;

  HWY_INLINE void invert(Lanes k_xx, Lanes k_xy, Lanes k_yy) {
    // Scaled first, since the determinant of very heavy bodies' inverse mass would underflow.
    const Lanes unit = rough_inverse(k_xx + k_yy);
    const Lanes scale = unit * inverse_or_zero((unit * k_xx) * (unit * k_yy) - (unit * k_xy) * (unit * k_xy));
    xx = scale * (unit * k_yy);
    xy = -scale * (unit * k_xy);
    yy = scale * (unit * k_xx);
  }
  HWY_INLINE Softness<Lanes> limited(const Softness<Lanes>& softness, Vectors max_bias) const {
    const Vectors bias{softness.rate * abs(error.x), softness.rate * abs(error.y)};
    if (!any((bias.x > max_bias.x) | (bias.y > max_bias.y))) [[likely]]
      return softness;
    return slowed(softness, max(bias.x / max_bias.x, bias.y / max_bias.y));
  }
  HWY_INLINE Vectors wanted(Vectors speed, const Softness<Lanes>& softness) const {
    return softness.scale * (impulse - impulse_for(speed + softness.rate * error));
  }
  // `reaction` is the part of the impulse that answers another row, and which that row's softness governs.
  HWY_INLINE Vectors wanted(Vectors speed, const Softness<Lanes>& softness, Vectors reaction) const {
    return wanted(speed, softness) + (1.f - softness.scale) * reaction;
  }
  HWY_INLINE Vectors impulse_for(Vectors speed) const {
    return {xx * speed.x + xy * speed.y, xy * speed.x + yy * speed.y};
  }
};

// A point of b held to a point of a.
struct PointRows : RowPair {
  Vectors arm_a, arm_b;

  HWY_INLINE void place(const InverseMasses& inverse, Vectors to_a, Vectors to_b, Vectors gap) {
    arm_a = to_a;
    arm_b = to_b;
    error = gap;
    const Lanes mass = inverse.linear_a + inverse.linear_b;
    const Vectors turn_a = inverse.angular_a * arm_a;
    const Vectors turn_b = inverse.angular_b * arm_b;
    invert(mass + (turn_a.y * arm_a.y + turn_b.y * arm_b.y), -(turn_a.x * arm_a.y + turn_b.x * arm_b.y),
           mass + (turn_a.x * arm_a.x + turn_b.x * arm_b.x));
  }
  HWY_INLINE Vectors speed(const Speeds& speeds) const {
    return {(speeds.b.x - speeds.a.x) - (speeds.spin_b * arm_b.y - speeds.spin_a * arm_a.y),
            (speeds.b.y - speeds.a.y) + (speeds.spin_b * arm_b.x - speeds.spin_a * arm_a.x)};
  }
  HWY_INLINE void apply(Speeds& speeds, const InverseMasses& inverse, Vectors push) const {
    speeds.a -= inverse.linear_a * push;
    speeds.b += inverse.linear_b * push;
    speeds.spin_a -= inverse.angular_a * cross(arm_a, push);
    speeds.spin_b += inverse.angular_b * cross(arm_b, push);
  }
  HWY_INLINE void set_impulse(Speeds& speeds, const InverseMasses& inverse, Vectors total) {
    apply(speeds, inverse, total - impulse);
    impulse = total;
  }
  HWY_INLINE void list(RowCursor& out, const Firmness& pass) {
    const auto along = [this](Vectors way) HWY_ATTR { return line_along(way, arm_a, arm_b).jacobian(arm_a, arm_b); };
    out.row(along({1.f, 0.f}), {.error = error.x, .max_speed = pass.max_speed}, impulse.x);
    out.row(along({0.f, 1.f}), {.error = error.y, .max_speed = pass.max_speed}, impulse.y);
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
    const auto [hertz, damping, at_rest, max_force] = gather(rows, &JointDrive::spring);
    const auto [speed, max_motor_force, least, most] = gather(rows, &JointDrive::bounds);
    const auto [of_spring, of_motor, of_limit, unused] = gather(rows, &JointDrive::impulses);
    spring = spring_of(hertz, damping, step.h);
    rest = at_rest;
    max_spring = step.h * max_force;
    motor_speed = speed;
    max_motor = step.h * max_motor_force;
    lower = least;
    upper = most;
    spring_impulse = step.warm * of_spring;
    motor_impulse = step.warm * of_motor;
    limit_impulse = step.warm * of_limit;
    sprung = any(!equal(hertz, 0.f));
    motored = any(max_motor_force > 0.f);
    limited = any((lower > -vast) | (upper < vast));
  }

  HWY_INLINE Lanes impulse() const { return spring_impulse + motor_impulse + limit_impulse; }

  // `inverse_mass` is the row's own.
  HWY_INLINE void place(Lanes value, Lanes inverse_mass) {
    coordinate = value;
    mass = inverse_or_zero(inverse_mass);
    spring_share = 1.f;
  }

  // The same for a row that is solved with `held` still holding, which takes `coupling` of a unit impulse's effect.
  // Alone, it would take thousands of passes to swing a small body on a long arm. Returns the reaction of `held`.
  HWY_INLINE Vectors place(Lanes value, Lanes inverse_mass, const RowPair& held, Vectors coupling) {
    const Vectors reaction = -held.impulse_for(coupling);
    const Lanes left = max(inverse_mass + dot(coupling, reaction), 1e-5f * inverse_mass);  // Rounding may leave less.
    place(value, left);
    if (sprung) spring_share = select(spring.own.scale < 0.f, 1.f, left * inverse_or_zero(inverse_mass));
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
      const Softness<Lanes> softness =
          limited_to(spring.max_bias(Row::max_bias(pass)), spring.in(pass), abs(coordinate - rest));
      const Lanes bias = softness.rate * (coordinate - rest);
      const Lanes at_rest = softness.scale * (spring_impulse - spring_share * (mass * bias));
      replace(spring_impulse, clamp(at_rest - (softness.scale * spring_share) * excess, -max_spring, max_spring));
    }
    if (motored) replace(motor_impulse, clamp((motor_impulse + mass * motor_speed) - excess, -max_motor, max_motor));
    if (limited) {
      // Only one end can be in reach at a time, unless they are the same.
      limit_impulse = only_if(mass > 0.f, push_from<Row>(coordinate - lower, limit_impulse - excess, pass) -
                                              push_from<Row>(upper - coordinate, excess - limit_impulse, pass));
    }
    return impulse() - before;
  }

  // Lists three rows.
  HWY_NOINLINE void list(RowCursor& out, const Jacobian& jacobian, float max_speed) {
    if (sprung) {
      const auto [rate, scale] = spring.own;
      const Mask rigid = scale < 0.f;
      const Lanes most = only_if(!equal(scale, 0.f), max_spring);
      out.row(jacobian,
              {.error = coordinate - rest,
               .max_speed = only_if(rigid, max_speed),
               .speed = only_if(!rigid, rate * (rest - coordinate)),
               .spring_mass = only_if(!rigid, spring_share * mass * scale / max(1.f - scale, 1e-7f)),
               .lower = -most,
               .upper = most},
              spring_impulse);
    } else {
      out.skip();
    }
    motored ? out.row(jacobian, {.speed = motor_speed, .lower = -max_motor, .upper = max_motor}, motor_impulse)
            : out.skip();
    if (!limited) return out.skip();
    const Mask low = coordinate - lower < upper - coordinate;
    const Mask locked = equal(lower, upper);
    const Lanes most = only_if((lower > -vast) | (upper < vast), unlimited);
    const Mask at_lower = (lower > -vast) & (low | (upper >= vast));
    out.row(jacobian,
            {.error = coordinate - select(at_lower, lower, upper),
             .max_speed = max_speed,
             .lower = only_if(locked | !at_lower, -most),
             .upper = only_if(locked | at_lower, most)},
            limit_impulse);
  }

  HWY_NOINLINE void store(const Rows<JointDrive>& rows) const {
    scatter(rows, &JointDrive::impulses, {spring_impulse, motor_impulse, limit_impulse, 0.f});
  }

 private:
  // A limit is like a contact: while there is `room`, it lets the coordinate come just up to it.
  template <class Row>
  HWY_INLINE Lanes push_from(Lanes room, Lanes free, const Firmness& pass) const {
    const Mask apart = room > 0.f;
    const auto [rate, scale] = limited_to(Row::max_bias(pass), pass.rigid, -room);
    return max(select(apart, 1.f, scale) * (free - mass * (select(apart, pass.per_h, rate) * room)), 0.f);
  }
};

}  // namespace ledge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
