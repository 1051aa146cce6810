// The two bodies of a constraint, in lanes.
#if defined(LEDGE_CONSTRAINT_SPEEDS) == defined(HWY_TARGET_TOGGLE)
#ifdef LEDGE_CONSTRAINT_SPEEDS
#undef LEDGE_CONSTRAINT_SPEEDS
#else
#define LEDGE_CONSTRAINT_SPEEDS
#endif

#include "constraint/substep.hpp"
#include "simd/records-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ledge::HWY_NAMESPACE {

// The slots of a batch's two sides, as byte offsets.
struct Sides {
  const u32* a;
  const u32* b;
};

// Velocities; or displacements, or changes of either.
struct Speeds {
  Vectors a, b;
  Lanes spin_a, spin_b;
};

// One over each body's mass, and one over its inertia.
struct InverseMasses {
  Lanes linear_a, linear_b, angular_a, angular_b;
};

HWY_INLINE Speeds gather(const Record* slots, Sides sides) {
  const Quad a = gather(slots, sides.a);
  const Quad b = gather(slots, sides.b);
  return {front(a), front(b), a.z, b.z};
}

HWY_INLINE void scatter(Record* slots, Sides sides, const Speeds& speeds) {
  scatter(slots, sides.a, speeds.a, speeds.spin_a);
  scatter(slots, sides.b, speeds.b, speeds.spin_b);
}

// Applies an angular impulse to b, and its opposite to a.
HWY_INLINE void twist(Speeds& speeds, const InverseMasses& inverse, Lanes impulse) {
  speeds.spin_a -= inverse.angular_a * impulse;
  speeds.spin_b += inverse.angular_b * impulse;
}

// Zero hertz gives a spring that does nothing.
HWY_INLINE Softness<Lanes> softness_of(Lanes hertz, Lanes damping, float h) {
  const Lanes omega = (2 * pi) * hertz;
  const Lanes drag = 2.f * damping + h * omega;
  const Lanes stiffness = h * omega * drag;
  return {omega * inverse_or_zero(drag), stiffness / (1.f + stiffness)};
}

}  // namespace ledge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
