#include "geometry/exposure.hpp"

#include <algorithm>

#include "geometry/graze.hpp"

namespace ledge {
namespace {

// In tolerances.
constexpr float lift = 1.5f;     // Cover is sought this far outside an edge, clear of a neighbour that is merely level.
constexpr float touch = 2;       // A neighbour that only meets a corner seems to cover up to this much of its edge.
constexpr float line_cover = 4;  // What a line hides of an edge that it leaves from: as deep as a load sinks.

struct Interval {
  float lower, upper;
};

constexpr float parallel_sine = 1e-6f;  // Below this, rounding decides which way a line crosses a face.

// The part of the line from `start` along the unit `way` that is within `tolerance` of the polygon.
Interval inside_of(const Convex& polygon, Vec2 start, Vec2 way, float tolerance) {
  // Faces alone would let a sharp corner reach far past itself.
  const float base = glm::dot(start, way);
  Interval inside{polygon.radius - polygon.reach(-way) - base - tolerance,
                  polygon.reach(way) - polygon.radius - base + tolerance};
  for (int i = 0; i < polygon.count; ++i) {
    const Vec2 normal = outward_normal(polygon, i);
    const float room = tolerance - glm::dot(normal, start - corner_of(polygon, i));
    const float rate = glm::dot(normal, way);
    if (rate > parallel_sine) {
      inside.upper = std::min(inside.upper, room / rate);
    } else if (rate < -parallel_sine) {
      inside.lower = std::max(inside.lower, room / rate);
    } else if (room < 0) {
      return {vast, -vast};
    }
  }
  return inside;
}

// How far from `start` the neighbours cover an edge without a break.
float covered_from(Vec2 start, Vec2 way, Vec2 normal, float length, std::span<const Convex> neighbours,
                   float tolerance) {
  const Vec2 lifted = start + lift * tolerance * normal;
  float covered = 0;
  for (float before = -1; covered > before && covered < length;) {
    before = covered;
    for (const Convex& neighbour : neighbours) {
      if (neighbour.count < 3) {  // A line that leaves from here covers no length, but hides the corner.
        const Convex line{neighbour.points, neighbour.count, tolerance};
        if (line.contains(lifted)) covered = std::max(covered, line_cover * tolerance);
        continue;
      }
      // One that lies on the edge covers it up to its very tip, however thin it is there.
      const float level = glm::dot(start, normal);
      const float below = neighbour.reach(-normal) - neighbour.radius + level;
      const bool lies_on = below <= tolerance && neighbour.reach(normal) - neighbour.radius - level > below;
      const Interval inside = inside_of(neighbour, lies_on ? start : lifted, way, tolerance);
      if (inside.lower <= covered) covered = std::max(covered, inside.upper);
    }
  }
  return covered > touch * tolerance ? covered : 0;
}

// The exposed stretch of an edge, along its normal's tangent. It is empty if the whole edge is covered.
Interval exposed_stretch(const Convex& piece, int corner, std::span<const Convex> neighbours, float tolerance) {
  const Vec2 normal = outward_normal(piece, corner);
  const Vec2 tangent = tangent_of(normal);
  const Vec2 low_end = corner_of(piece, next_corner(piece, corner));
  const Vec2 high_end = corner_of(piece, corner);
  const float length = glm::dot(high_end - low_end, tangent);
  const float from_low = covered_from(low_end, tangent, normal, length, neighbours, tolerance);
  if (from_low >= length) return {vast, -vast};
  const float from_high = covered_from(high_end, -tangent, normal, length, neighbours, tolerance);
  return {from_low > 0 ? glm::dot(low_end, tangent) + from_low - touch * tolerance : -vast,
          from_high > 0 ? glm::dot(high_end, tangent) - from_high + touch * tolerance : vast};
}

// Of the angles of a corner's normals, those along which no neighbour that meets the corner reaches further.
Interval exposed_angles(Vec2 corner, Interval angles, std::span<const Convex> neighbours, float tolerance) {
  for (Convex neighbour : neighbours) {
    neighbour.radius = tolerance;
    if (!neighbour.contains(corner)) continue;
    for (const Vec2 point : neighbour.corners()) {
      if (glm::length(point - corner) < touch * tolerance) continue;
      const float middle = 0.5f * (angles.lower + angles.upper);
      const float away = middle + wrap_angle(angle_of(corner - point) - middle);
      angles = {std::max(angles.lower, away - pi / 2), std::min(angles.upper, away + pi / 2)};
      if (angles.lower > angles.upper + normal_leeway) return angles;
    }
  }
  return {std::min(angles.lower, angles.upper), angles.upper};
}

// Exposed ranges of normals in the order of their angles, which span at most one turn.
class Arcs {
 public:
  void add(Interval angles, Interval stretch) {
    if (angles.lower > angles.upper || stretch.lower > stretch.upper) return;
    arcs_[count_++] = {angles, stretch, stretch};
    if (count_ > 1 && gap_after(count_ - 2) <= normal_leeway) join(count_ - 2);
  }

  std::optional<Exposure> exposure() {
    if (count_ > 0 && gap_after(count_ - 1) <= normal_leeway) {
      if (count_ == 1) return {};
      join(count_ - 1);
    }
    Exposure result;
    while (count_ > result.windows.size()) {  // Admitting too much is safe: it can only let a ghost through.
      u32 narrowest = 0;
      for (u32 i = 1; i < count_; ++i) narrowest = gap_after(i) < gap_after(narrowest) ? i : narrowest;
      join(narrowest);
    }
    for (const Arc& arc : std::span(arcs_.data(), count_)) {
      const float half = std::min(0.5f * (arc.angles.upper - arc.angles.lower) + normal_leeway, pi);
      result.windows[result.count++] = {direction(0.5f * (arc.angles.lower + arc.angles.upper)),
                                        Rotation::of(half).cos,
                                        {{{direction(arc.angles.lower), arc.first.lower, arc.first.upper},
                                          {direction(arc.angles.upper), arc.last.lower, arc.last.upper}}}};
    }
    return result;
  }

 private:
  struct Arc {
    Interval angles;
    Interval first, last;  // The exposed stretch at each end.
  };

  static Vec2 direction(float angle) { return Rotation::of(angle) * Vec2{1, 0}; }

  Arc after(u32 index) const {
    if (index + 1 < count_) return arcs_[index + 1];
    Arc first = arcs_[0];
    first.angles = {first.angles.lower + 2 * pi, first.angles.upper + 2 * pi};
    return first;
  }
  float gap_after(u32 index) const { return after(index).angles.lower - arcs_[index].angles.upper; }

  // Merges the next arc into this one.
  void join(u32 index) {
    const auto common = [](Interval a, Interval b) {
      return Interval{std::max(a.lower, b.lower), std::min(a.upper, b.upper)};
    };
    Arc& arc = arcs_[index];
    const Arc next = after(index);
    if (next.angles.lower <= arc.angles.lower + normal_leeway) arc.first = common(arc.first, next.first);
    arc.last = next.angles.upper <= arc.angles.upper + normal_leeway ? common(arc.last, next.last) : next.last;
    arc.angles.upper = std::max(arc.angles.upper, next.angles.upper);
    const u32 gone = (index + 1) % count_;
    --count_;
    for (u32 i = gone; i < count_; ++i) arcs_[i] = arcs_[i + 1];
  }

  std::array<Arc, 2 * Convex::max_points> arcs_{};
  u32 count_ = 0;
};

}  // namespace

bool Exposure::admits(Vec2 normal, std::span<const Vec2> points) const {
  for (const Window& window : used()) {
    if (glm::dot(normal, window.middle) < window.min_cosine) continue;
    return std::ranges::none_of(window.sides, [&](const Side& side) {
      if ((side.lower == -vast && side.upper == vast) || glm::dot(normal, side.normal) < same_cosine) return false;
      if (points.empty()) return true;
      const float a = cross(points.front(), side.normal);
      const float b = cross(points.back(), side.normal);
      return std::max(a, b) < side.lower || std::min(a, b) > side.upper;
    });
  }
  return false;
}

std::optional<Exposure> exposure_of(const Convex& piece, std::span<const Convex> neighbours, float tolerance) {
  if (piece.count == 1 || neighbours.empty()) return {};
  Arcs arcs;
  float angle = angle_of(outward_normal(piece, 0));
  for (int i = 0; i < piece.count; ++i) {
    const int next = next_corner(piece, i);
    const Vec2 edge = edge_of(piece, i);
    const Vec2 next_edge = edge_of(piece, next);
    const float bend = std::abs(angle_of({glm::dot(edge, next_edge), cross(edge, next_edge)}));
    arcs.add({angle, angle}, exposed_stretch(piece, i, neighbours, tolerance));
    arcs.add(exposed_angles(corner_of(piece, next), {angle, angle + bend}, neighbours, tolerance), {-vast, vast});
    angle += bend;
  }
  return arcs.exposure();
}

}  // namespace ledge
