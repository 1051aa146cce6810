// Manifolds between convex pieces, one pair for each lane. Coordinates are relative to body a's centre of mass.
#if defined(LEDGE_GEOMETRY_COLLIDE) == defined(HWY_TARGET_TOGGLE)
#ifdef LEDGE_GEOMETRY_COLLIDE
#undef LEDGE_GEOMETRY_COLLIDE
#else
#define LEDGE_GEOMETRY_COLLIDE
#endif

#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ledge::HWY_NAMESPACE {

inline constexpr float face_bias = 0.1f;  // Of the slop: how much wider b's gap must be for its face to be chosen.
inline constexpr float least_distance = 1e-12f;  // Between centres, for a direction to be taken from them.
inline constexpr float least_lean = 1e-5f;  // Radians. Nearer than this to a face's normal, a corner's is the same.
inline constexpr float least_run = 1e-3f;   // Of the bias: stands for the length of an edge that is seen end on.

// A piece of up to N corners, padded with its first.
template <int N>
struct Hull {
  Vectors corner[N];
  Lanes radius;
};

// A manifold. A point is `along * tangent + depth * normal`; a missing one has a vast separation.
struct Meeting {
  struct Point {
    Lanes along, separation;
  };
  Vectors normal;
  Lanes depth;
  Point first, second;  // The first is further along the tangent.
  Lanes slope_sign;     // 1 if the normal is that of an edge of a, and -1 if of b.
};

HWY_INLINE Vectors tangent_of(Vectors normal) { return {normal.y, -normal.x}; }

// Discs about two points that are `apart` along `normal`.
HWY_INLINE Meeting meet_at_point(Vectors on_a, Vectors normal, Lanes apart, Lanes radius_a, Lanes radius_b) {
  const Lanes separation = apart - (radius_a + radius_b);
  const Lanes along = cross(on_a, normal);
  return {normal, dot(on_a, normal) + (radius_a + 0.5f * separation), {along, separation}, {along, vast}, 1.f};
}

HWY_INLINE Meeting collide_discs(const Hull<1>& a, const Hull<1>& b) {
  const Vectors span = b.corner[0] - a.corner[0];
  const Lanes apart = length(span);
  const Vectors normal = select(apart > least_distance, (1.f / apart) * span, {0.f, 1.f});
  return meet_at_point(a.corner[0], normal, apart, a.radius, b.radius);
}

// An edge, and how far another piece's corners are in front of it.
struct Face {
  Vectors start, normal;
  Lanes length, gap;
};

HWY_INLINE Face select(Mask mask, const Face& yes, const Face& no) {
  return {select(mask, yes.start, no.start), select(mask, yes.normal, no.normal), select(mask, yes.length, no.length),
          select(mask, yes.gap, no.gap)};
}

// Edge i runs from corner i to the next. Padding has no length, and a normal of zero.
template <int N>
struct Edges {
  Vectors normal[N];
  Lanes size[N];

  HWY_INLINE void measure(const Hull<N>& hull) {
    for (int i = 0; i < (N == 2 ? 1 : N); ++i) {
      const Vectors edge = hull.corner[(i + 1) % N] - hull.corner[i];
      size[i] = length(edge);
      normal[i] = only_if(size[i] > 0.f, 1.f / size[i]) * tangent_of(edge);
    }
    if constexpr (N == 2) {  // A line's second edge is its first, backwards.
      size[1] = size[0];
      normal[1] = -normal[0];
    }
  }
};

// The separating axis test: the edge of `hull` that `other` is furthest in front of.
template <int N, int M>
HWY_INLINE Face widest_gap(const Hull<N>& hull, const Edges<N>& edges, const Hull<M>& other) {
  Face best{};
  HWY_UNROLL(8)
  for (int i = 0; i < N; ++i) {
    const Vectors normal = edges.normal[i];
    Lanes nearest = dot(normal, other.corner[0]);
    for (int j = 1; j < M; ++j) nearest = min(nearest, dot(normal, other.corner[j]));
    const Face face{hull.corner[i], normal, edges.size[i], nearest - dot(normal, hull.corner[i])};
    const Mask wider = i < 2 ? face.gap > best.gap : (face.gap > best.gap) & (face.length > 0.f);
    best = i == 0 ? face : select(wider, face, best);
  }
  return best;
}

template <int N>
HWY_INLINE Meeting collide_hull_and_disc(const Hull<N>& a, const Edges<N>& edges, const Hull<1>& b) {
  const Face face = widest_gap(a, edges, b);
  const Vectors way = perp(face.normal);
  const Lanes along = dot(b.corner[0] - face.start, way);
  const Lanes nearest = clamp(along, 0.f, face.length);
  const Lanes beyond = along - nearest;
  const Lanes to_corner = length({beyond, face.gap});
  const Mask corner = abs(beyond) > least_lean * b.radius;
  const Vectors normal = select(corner, (1.f / to_corner) * (beyond * way + face.gap * face.normal), face.normal);
  return meet_at_point(face.start + nearest * way, normal, select(corner, to_corner, face.gap), a.radius, b.radius);
}

// Two pieces reduced to the edge of each that faces the other.
struct Facing {
  Face reference;
  Vectors low, high;  // The other piece's edge, in the direction of the reference edge.
  Mask flipped;       // The reference is b's.
};

// `bias`, a length far below the slop, favours a's edges, so that equal gaps do not make the reference flicker.
template <int N, int M>
HWY_INLINE Facing face_hulls(const Hull<N>& a, const Edges<N>& edges_a, const Hull<M>& b, const Edges<M>& edges_b,
                             Lanes bias) {
  static_assert(N >= M);
  const Face face_a = widest_gap(a, edges_a, b);
  const Face face_b = widest_gap(b, edges_b, a);
  const Mask flipped = face_b.gap > face_a.gap + bias;
  Facing facing{select(flipped, face_b, face_a), {}, {}, flipped};

  Lanes lowest = 0.f;
  HWY_UNROLL(8)
  for (int i = 0; i < N; ++i) {
    const Vectors normal = select(flipped, edges_a.normal[i], i < M ? edges_b.normal[i % M] : Vectors{0.f, 0.f});
    const Lanes alignment = dot(normal, facing.reference.normal);
    const Vectors start = select(flipped, a.corner[i], b.corner[i % M]);
    const Vectors end = select(flipped, a.corner[(i + 1) % N], b.corner[(i + 1) % M]);
    const Mask better = alignment < lowest;
    facing.high = i == 0 ? start : select(better, start, facing.high);
    facing.low = i == 0 ? end : select(better, end, facing.low);
    lowest = min(lowest, alignment);
  }
  return facing;
}

// A rectangle's opposite edges share an axis, which halves the test.
struct Rectangle {
  Vectors center;
  Vectors axis;  // Along its first edge.
  Vectors half;  // Its half sizes along that axis and across it.

  HWY_INLINE void measure(const Hull<4>& hull) {
    const Vectors edge = hull.corner[1] - hull.corner[0];
    const Vectors diagonal = hull.corner[2] - hull.corner[0];
    const Lanes width = length(edge);
    center = hull.corner[0] + 0.5f * diagonal;
    axis = (1.f / width) * edge;
    half = {0.5f * width, 0.5f * cross(axis, diagonal)};
  }
};

// The edge across the rectangle's axis (or else along it) whose normal has the sign of `side` in its frame.
HWY_INLINE Face face_of(Vectors center, Vectors axis, Vectors half, Mask across, Lanes side) {
  const Vectors normal = select(side < 0.f, -1.f, 1.f) * select(across, axis, perp(axis));
  const Lanes depth = select(across, half.x, half.y);
  const Lanes reach = select(across, half.y, half.x);
  return {center + depth * normal - reach * perp(normal), normal, reach + reach, 0.f};
}

HWY_INLINE Facing face_rectangles(const Rectangle& a, const Rectangle& b, Lanes bias) {
  const Vectors span = b.center - a.center;
  const Vectors span_a{dot(a.axis, span), cross(a.axis, span)};
  const Vectors span_b{dot(b.axis, span), cross(b.axis, span)};
  const Lanes cosine = abs(dot(a.axis, b.axis));
  const Lanes sine = abs(cross(a.axis, b.axis));
  const Vectors gaps_a{abs(span_a.x) - a.half.x - (cosine * b.half.x + sine * b.half.y),
                       abs(span_a.y) - a.half.y - (sine * b.half.x + cosine * b.half.y)};
  const Vectors gaps_b{abs(span_b.x) - b.half.x - (cosine * a.half.x + sine * a.half.y),
                       abs(span_b.y) - b.half.y - (sine * a.half.x + cosine * a.half.y)};
  const Mask flipped = max(gaps_b.x, gaps_b.y) > max(gaps_a.x, gaps_a.y) + bias;

  const Vectors gaps = select(flipped, gaps_b, gaps_a);
  const Vectors towards = select(flipped, -span_b, span_a);
  const Mask across = gaps.x > gaps.y;
  Face reference = face_of(select(flipped, b.center, a.center), select(flipped, b.axis, a.axis),
                           select(flipped, b.half, a.half), across, select(across, towards.x, towards.y));
  reference.gap = max(gaps.x, gaps.y);

  const Vectors axis = select(flipped, a.axis, b.axis);
  const Vectors back{-dot(axis, reference.normal), cross(reference.normal, axis)};
  const Mask end_on = abs(back.x) > abs(back.y);
  const Face incident = face_of(select(flipped, a.center, b.center), axis, select(flipped, a.half, b.half), end_on,
                                select(end_on, back.x, back.y));
  return {reference, incident.start + incident.length * perp(incident.normal), incident.start, flipped};
}

// Clips one edge to the other's length, unless the pieces are nearest corner to corner.
HWY_INLINE Meeting clip(const Facing& facing, Lanes radius_a, Lanes radius_b, Lanes bias) {
  const Face& face = facing.reference;
  const Vectors way = perp(face.normal);
  // In the reference edge's frame: x runs along it from its start, and y is the height above it.
  const Vectors low{dot(facing.low - face.start, way), dot(facing.low - face.start, face.normal)};
  const Vectors high{dot(facing.high - face.start, way), dot(facing.high - face.start, face.normal)};
  const Lanes low_x = clamp(low.x, 0.f, face.length);
  const Lanes high_x = clamp(high.x, 0.f, face.length);
  const Lanes per_x = 1.f / max(high.x - low.x, least_run * bias);
  const Lanes low_y = low.y + clamp((low_x - low.x) * per_x, 0.f, 1.f) * (high.y - low.y);
  const Lanes high_y = high.y - clamp((high.x - high_x) * per_x, 0.f, 1.f) * (high.y - low.y);

  // Seen from a, a flipped reference runs the other way.
  const Mask flipped = facing.flipped;
  const Lanes sign = select(flipped, -1.f, 1.f);
  const Lanes radii = radius_a + radius_b;
  const Lanes start_along = cross(face.start, face.normal);
  const Lanes deepest = min(low_y, high_y);
  const Lanes middle = 0.5f * (deepest + sign * (radius_a - radius_b));
  Meeting meeting{sign * face.normal,
                  sign * (dot(face.start, face.normal) + middle),
                  {sign * (start_along - select(flipped, high_x, low_x)), select(flipped, high_y, low_y) - radii},
                  {sign * (start_along - select(flipped, low_x, high_x)), select(flipped, low_y, high_y) - radii},
                  sign};

  const Vectors to_low{low.x - low_x, low.y};
  const Vectors to_high{high.x - high_x, high.y};
  const Mask low_nearer = dot(to_low, to_low) < dot(to_high, to_high);
  const Vectors span = select(low_nearer, to_low, to_high);
  const Lanes apart = length(span);
  const Mask past_the_end = max(-high.x, low.x - face.length) > bias;
  const Mask corners = past_the_end | ((face.gap > bias) & (apart + bias < deepest));
  if (!any(corners)) return meeting;

  const Vectors on_reference = face.start + select(low_nearer, low_x, high_x) * way;
  const Vectors to_other = span.x * way + span.y * face.normal;
  const Meeting tip = meet_at_point(select(flipped, on_reference + to_other, on_reference), (sign / apart) * to_other,
                                    apart, radius_a, radius_b);
  return {select(corners, tip.normal, meeting.normal),
          select(corners, tip.depth, meeting.depth),
          {select(corners, tip.first.along, meeting.first.along),
           select(corners, tip.first.separation, meeting.first.separation)},
          {meeting.second.along, select(corners, vast, meeting.second.separation)},
          sign};
}

}  // namespace ledge::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
