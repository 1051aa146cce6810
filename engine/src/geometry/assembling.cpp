#include "geometry/assembling.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <utility>
#include <vector>

#include "geometry/convex.hpp"

namespace ledge {
namespace {

Box box_of(const Convex& piece, const Tuning& tuning) {
  const Vec2 width = piece.points[1] - piece.points[0], height = piece.points[3] - piece.points[0];
  const bool upright = width.y == 0 && width.x > 0;
  // Rounding may have made the smallest box smaller.
  const Vec2 size = glm::max(Vec2{glm::length(width), glm::length(height)}, tuning.min_size);
  // The longer side gives the truer angle.
  const float angle = upright ? 0 : angle_of(size.x >= size.y ? width : -perp(height));
  return {size, 0.5f * (piece.points[0] + piece.points[2]), angle, piece.radius};
}

Chain chain_of(std::span<const Convex> pieces) {
  Chain chain;
  for (const Convex& piece : pieces) chain.points.push_back(piece.points[0]);
  const Vec2 end = pieces.back().points[1];
  chain.loop = end == chain.points.front();
  if (!chain.loop) chain.points.push_back(end);
  return chain;
}

// The edges that two pieces share are cuts. The others make rings that do not touch, so one leaves each point.
Polygon polygon_of(std::span<const Convex> pieces) {
  Polygon polygon{.radius = pieces.front().radius};
  if (pieces.size() == 1) {
    polygon.points.assign(pieces.front().corners().begin(), pieces.front().corners().end());
    return polygon;
  }
  using Point = std::pair<float, float>;
  using Edge = std::pair<Point, Point>;
  std::vector<Edge> all, boundary;
  for (const Convex& piece : pieces) {
    for (int i = 0; i < piece.count; ++i) {
      const Vec2 from = corner_of(piece, i), to = corner_of(piece, next_corner(piece, i));
      all.push_back({{from.x, from.y}, {to.x, to.y}});
    }
  }
  std::ranges::sort(all);
  std::ranges::copy_if(all, std::back_inserter(boundary), [&](const Edge& edge) {
    return !std::ranges::binary_search(all, Edge{edge.second, edge.first});
  });

  std::vector<bool> used(boundary.size());
  for (std::size_t first = 0; first < boundary.size(); ++first) {
    if (used[first]) continue;
    // The leftmost point is on the outline, since holes lie inside it.
    std::vector<Vec2>& ring = first == 0 ? polygon.points : polygon.holes.emplace_back();
    for (std::size_t at = first; at < boundary.size() && !used[at];) {
      used[at] = true;
      ring.emplace_back(boundary[at].first.first, boundary[at].first.second);
      at = static_cast<std::size_t>(std::ranges::lower_bound(boundary, boundary[at].second, {}, &Edge::first) -
                                    boundary.begin());
    }
  }
  return polygon;
}

}  // namespace

Geometry assemble(ShapeKind kind, std::span<const Convex> pieces, const Tuning& tuning) {
  if (pieces.empty()) return {};
  const Convex& first = pieces.front();
  switch (kind) {
    case ShapeKind::circle:
      return Circle{first.radius, first.points[0]};
    case ShapeKind::capsule:
      return Capsule{first.corners().front(), first.corners().back(), first.radius};
    case ShapeKind::segment:
      return Segment{first.points[0], first.points[1]};
    case ShapeKind::box:
      return box_of(first, tuning);
    case ShapeKind::chain:
      return chain_of(pieces);
    default:
      return polygon_of(pieces);
  }
}

}  // namespace ledge
