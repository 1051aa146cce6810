// Bounding boxes in lanes.
#if defined(LEDGE_SIMD_BOXES) == defined(HWY_TARGET_TOGGLE)
#ifdef LEDGE_SIMD_BOXES
#undef LEDGE_SIMD_BOXES
#else
#define LEDGE_SIMD_BOXES
#endif

#include <ledge/math.hpp>

#include "simd/records-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ledge::HWY_NAMESPACE {

struct Boxes {
  Vectors lower, upper;
};

HWY_INLINE Boxes boxes_of(const Quad& quad) { return {front(quad), back(quad)}; }
HWY_INLINE Vectors spread(Vec2 v) { return {v.x, v.y}; }
HWY_INLINE Boxes spread(const Aabb& box) { return {spread(box.lower), spread(box.upper)}; }
HWY_INLINE Boxes merged(const Boxes& a, const Boxes& b) { return {min(a.lower, b.lower), max(a.upper, b.upper)}; }
HWY_INLINE Boxes grown(const Boxes& box, Lanes margin) {
  return {box.lower - Vectors{margin, margin}, box.upper + Vectors{margin, margin}};
}
HWY_INLINE Boxes swept(const Boxes& box, Vectors move) { return merged(box, {box.lower + move, box.upper + move}); }
HWY_INLINE Mask overlap(const Boxes& a, const Boxes& b) {
  return (a.lower.x <= b.upper.x) & (a.lower.y <= b.upper.y) & (b.lower.x <= a.upper.x) & (b.lower.y <= a.upper.y);
}
HWY_INLINE Mask holds(const Boxes& outer, const Boxes& inner) {
  return (outer.lower.x <= inner.lower.x) & (outer.lower.y <= inner.lower.y) & (inner.upper.x <= outer.upper.x) &
         (inner.upper.y <= outer.upper.y);
}

// The box around every lane's.
HWY_INLINE Aabb enclosing(const Boxes& box) {
  return {{least(box.lower.x), least(box.lower.y)}, {greatest(box.upper.x), greatest(box.upper.y)}};
}

}  // namespace ledge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
