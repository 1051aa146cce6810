#include "geometry/cutting.hpp"

#include <algorithm>

#include "geometry/convex.hpp"
#include "geometry/decompose.hpp"

namespace ledge {
namespace {

constexpr float outline_error = 0.1f;  // Of the least size: how far dropping needless points may move an outline.
constexpr float max_dent_sine = 0.1f;  // A piece that was moved far from the origin may be bent this much by rounding.

bool in_range(Vec2 point, const Tuning& tuning) {
  return std::abs(point.x) <= tuning.max_coordinate && std::abs(point.y) <= tuning.max_coordinate;
}

Error bad(std::string_view cause) { return {.kind = ErrorKind::bad_value, .cause = cause}; }
Error too_many(std::string_view cause) { return {.kind = ErrorKind::over_limit, .cause = cause}; }

constexpr std::string_view bad_point = "a point is not finite, or is past limits::coordinate";
constexpr std::string_view bad_radius = "radius is not between limits::size and limits::coordinate";
constexpr std::string_view bad_rounding = "radius is negative, not finite, or past limits::coordinate";

struct Cutter {
  const Tuning& tuning;
  std::vector<Convex>& pieces;

  bool is_size(float value) const { return value >= tuning.min_size && value <= tuning.max_coordinate; }
  bool is_rounding(float value) const { return value >= 0 && value <= tuning.max_coordinate; }
  bool too_close(Vec2 a, Vec2 b) const { return glm::length(b - a) < tuning.min_size; }

  Error check(std::span<const Vec2> points) const {
    if (points.size() > limits::points) return too_many("it has more than limits::points points");
    const bool fine = std::ranges::all_of(points, [this](Vec2 point) { return in_range(point, tuning); });
    return fine ? Error{} : bad(bad_point);
  }

  Error add(const Convex& piece) const {
    pieces.push_back(piece);
    const std::string_view fault = fault_of(piece, tuning);
    return fault.empty() ? Error{} : bad(fault);
  }

  Error operator()(const Circle& circle) const {
    return is_size(circle.radius) ? add(Convex::of(circle)) : bad(bad_radius);
  }

  Error operator()(const Capsule& capsule) const {
    if (!is_size(capsule.radius)) return bad(bad_radius);
    return add(too_close(capsule.a, capsule.b) ? Convex::of(Circle{capsule.radius, capsule.a}) : Convex::of(capsule));
  }

  Error operator()(const Segment& segment) const {
    return too_close(segment.a, segment.b) ? bad("the segment is shorter than limits::size") : add(Convex::of(segment));
  }

  Error operator()(const Box& box) const {
    if (!is_size(box.size.x) || !is_size(box.size.y))
      return bad("size is not between limits::size and limits::coordinate");
    return is_finite(box.angle) ? add(Convex::of(box)) : bad("angle is not finite");
  }

  Error operator()(const Polygon& polygon) const {
    if (const Error error = check(polygon.points); !error.cause.empty()) return error;
    std::size_t count = polygon.points.size();
    for (const std::vector<Vec2>& hole : polygon.holes) {
      count += hole.size();
      if (count > limits::points) return too_many("it has more than limits::points points");
      if (const Error error = check(hole); !error.cause.empty()) return error;
    }
    if (!is_rounding(polygon.radius)) return bad(bad_rounding);
    const std::string_view fault = decompose(polygon.points, polygon.holes, outline_error * tuning.min_size, pieces);
    for (Convex& piece : pieces) piece.radius = polygon.radius;
    return bad(fault);
  }

  Error operator()(const Chain& chain) const {
    if (const Error error = check(chain.points); !error.cause.empty()) return error;
    if (chain.points.empty()) return bad("a chain needs two different points");
    Vec2 last = chain.points.front();
    const auto reach = [&](Vec2 point) {
      if (too_close(last, point)) return;
      pieces.push_back(Convex::of(Segment{last, point}));
      last = point;
    };
    for (const Vec2 point : chain.points) reach(point);
    if (pieces.empty()) return bad("a chain needs two different points");
    if (chain.loop && pieces.size() > 1) reach(chain.points.front());
    return {};
  }

  Error operator()(const Tiles& /*tiles*/) const { return bad("only a new shape can be Tiles"); }
};

}  // namespace

Error cut_into_pieces(const Geometry& geometry, const Tuning& tuning, std::vector<Convex>& pieces) {
  pieces.clear();
  return std::visit(Cutter{tuning, pieces}, geometry);
}

std::string_view fault_of(const Convex& piece, const Tuning& tuning) {
  if (piece.count < 1 || piece.count > Convex::max_points) return "a piece needs 1 to 8 points";
  if (!(piece.radius >= 0 && piece.radius <= tuning.max_coordinate)) return bad_rounding;
  for (const Vec2 corner : piece.corners()) {
    if (!in_range(corner, tuning)) return bad_point;
  }
  for (int i = 0; i < piece.count && piece.count > 1; ++i) {
    const Vec2 edge = edge_of(piece, i);
    const Vec2 next = edge_of(piece, next_corner(piece, i));
    if (edge == Vec2{0, 0}) return "two points of a piece coincide: it is too small for its distance from the origin";
    const float bend = cross(edge, next);
    if (bend < 0 && bend * bend > max_dent_sine * max_dent_sine * glm::dot(edge, edge) * glm::dot(next, next)) {
      return "a piece is not convex, or is wound from +y towards +x";
    }
  }
  return {};
}

}  // namespace ledge
