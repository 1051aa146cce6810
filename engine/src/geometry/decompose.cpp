// Thins the outline, triangulates it in one sweep, flips the triangles towards Delaunay's (Lawson), and joins
// them again while they stay convex (Hertel and Mehlhorn).
#include "geometry/decompose.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <iterator>
#include <numeric>
#include <queue>
#include <set>
#include <tuple>
#include <utility>

namespace ledge {
namespace {

using Point = glm::dvec2;
using Triangle = std::array<int, 3>;
constexpr int none = -1;

double cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }

// The exact sign of the turn from a through b to c, for points from `on_grid`. Positive is towards the left.
int turn(Point a, Point b, Point c) {
  const Point u = b - a, v = c - a;
  const double left = u.x * v.y, right = u.y * v.x;
  // Rounding keeps order, so only equal products need their rounding errors compared.
  const double sign = left != right ? left - right : std::fma(u.x, v.y, -left) - std::fma(u.y, v.x, -right);
  return (sign > 0) - (sign < 0);
}

float largest_coordinate(std::span<const Vec2> outline) {
  float largest = 0;
  for (const Vec2 p : outline) largest = std::max({largest, std::abs(p.x), std::abs(p.y)});
  return largest;
}

// Rounds away what is 2^50 times smaller than `largest`, so that every difference of coordinates is exact.
std::vector<Point> on_grid(std::span<const Vec2> outline, float largest) {
  int exponent = 0;
  std::frexp(largest, &exponent);
  const double cell = std::ldexp(1.0, exponent - 50);
  std::vector<Point> points;
  points.reserve(outline.size());
  for (const Vec2 p : outline) points.push_back(glm::round(Point(p) / cell) * cell);
  return points;
}

// The common case, which allocates nothing: a few points that are already convex, with none to drop.
bool append_if_convex(std::span<const Vec2> outline, double tolerance, std::vector<Convex>& pieces) {
  const int count = static_cast<int>(outline.size());
  if (count > Convex::max_points) return false;
  const auto at = [&](int i) { return Point(outline[i < count ? i : i - count]); };
  const double winding = cross(at(1) - at(0), at(2) - at(0)) > 0 ? 1 : -1;
  for (int i = 0; i < count; ++i) {
    const Point edge = at(i + 1) - at(i), chord = at(i + 2) - at(i);
    if (winding * cross(edge, chord) <= tolerance * glm::length(chord)) return false;
    for (int other = i + 3; other < i + count; ++other) {
      if (winding * cross(edge, at(other) - at(i)) <= 0) return false;
    }
  }
  Convex& piece = pieces.emplace_back();
  piece.count = count;
  for (int i = 0; i < count; ++i) piece.points[i] = outline[winding > 0 ? i : count - 1 - i];
  return true;
}

// Drops the flattest point first. Each edge remembers how far it has already strayed from the outline,
// so that a finely drawn curve stays a curve.
std::vector<Point> thinned(const std::vector<Point>& points, double tolerance) {
  constexpr double long_edge = 500;           // Tolerances.
  constexpr double straight = 0.2;            // Tolerances, between long edges.
  constexpr double float_rounding = 0x1p-23;  // Of a coordinate.
  struct Corner {
    int before, after;
    double strayed = 0;  // The edge to `after`.
    double cost = 0;     // Negative once dropped.
  };
  const int count = static_cast<int>(points.size());
  std::vector<Corner> corners(count);
  for (int i = 0; i < count; ++i) corners[i] = {(i + count - 1) % count, (i + 1) % count};

  using Candidate = std::pair<double, int>;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> cheapest;
  const auto price = [&](int i) {
    Corner& corner = corners[i];
    const Point chord = points[corner.after] - points[corner.before];
    const double area = std::abs(cross(chord, points[i] - points[corner.before]));
    const double height = area > 0 ? area / glm::length(chord) : 0;
    corner.cost = height + std::max(corner.strayed, corners[corner.before].strayed);
    // Between long edges a slighter bend is kept, since a wheel would feel the next one doubled.
    const double shorter =
        std::min(glm::length(points[i] - points[corner.before]), glm::length(points[i] - points[corner.after]));
    const bool needless =
        shorter < long_edge * tolerance || height <= straight * tolerance + float_rounding * glm::length(points[i]);
    if ((corner.cost <= tolerance && needless) || height == 0) cheapest.emplace(corner.cost, i);
  };
  for (int i = 0; i < count; ++i) price(i);

  for (int left = count; left >= 3 && !cheapest.empty();) {
    const auto [cost, i] = cheapest.top();
    cheapest.pop();
    Corner& corner = corners[i];
    if (cost != corner.cost) continue;
    corner.cost = -1;
    corners[corner.before].after = corner.after;
    corners[corner.before].strayed = cost;
    corners[corner.after].before = corner.before;
    price(corner.before);
    price(corner.after);
    --left;
  }

  std::vector<Point> kept;
  for (int i = 0; i < count; ++i) {
    if (corners[i].cost >= 0) kept.push_back(points[i]);
  }
  return kept;
}

// An outline and its holes: the points of each ring in turn.
struct Rings {
  struct Place {
    int ring, before, after;
  };

  void add(const std::vector<Point>& ring) {
    const int first = static_cast<int>(points.size()), size = static_cast<int>(ring.size());
    points.insert(points.end(), ring.begin(), ring.end());
    for (int i = 0; i < size; ++i) places.push_back({count, first + (i + size - 1) % size, first + (i + 1) % size});
    ++count;
  }

  std::vector<Point> points;
  std::vector<Place> places;
  int count = 0;
};

// Sweeps a line towards +x. Each stretch of it that is inside the outline has a front: the chain of points
// behind which all is triangles. Edges that become neighbours are checked for crossing (Shamos and Hoey).
class Sweep {
 public:
  explicit Sweep(const Rings& rings)
      : points_(rings.points), places_(rings.places), met_(rings.count), edges_(points_.size()), active_(Below{this}) {}

  // False when the rings cross or touch, or a hole is not in the filled part.
  bool triangulate(std::vector<Triangle>& triangles) {
    std::vector<int> order(points_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, [&](int a, int b) { return earlier(a, b); });
    if (std::ranges::adjacent_find(order, {}, [&](int i) { return points_[i]; }) != order.end()) return false;
    if (!std::ranges::all_of(order, [&](int i) { return visit(i); })) return false;
    triangles = std::move(triangles_);
    return true;
  }

 private:
  // Orders the edges that the line cuts, and finds a point among them.
  struct Below {
    using is_transparent = void;
    const Sweep* sweep;

    bool operator()(int edge, Point point) const { return sweep->side(edge, point) > 0; }
    bool operator()(int a, int b) const {
      const Edge &first = sweep->edges_[a], &second = sweep->edges_[b];
      if (first.from == second.from) return sweep->side(a, sweep->points_[second.to]) > 0;
      return sweep->earlier(first.from, second.from) ? sweep->side(a, sweep->points_[second.from]) > 0
                                                     : sweep->side(b, sweep->points_[first.from]) < 0;
    }
  };
  using Active = std::set<int, Below>;
  struct Link {
    int point, down, up;
  };
  struct Front {
    int bottom = none, newest = none, top = none;  // Links.
  };
  struct Edge {
    int from = none, to = none;  // Points, in the order of the sweep.
    Active::iterator place{};
    Front front{};  // Of the stretch above it. Empty when that is outside.
  };

  bool earlier(int a, int b) const {
    return std::tie(points_[a].x, points_[a].y) < std::tie(points_[b].x, points_[b].y);
  }
  int side(int edge, Point point) const { return turn(points_[edges_[edge].from], points_[edges_[edge].to], point); }
  bool straddles(int edge, int line) const {
    return side(line, points_[edges_[edge].from]) * side(line, points_[edges_[edge].to]) < 0;
  }
  bool crosses(int a, int b) const { return a != none && b != none && straddles(a, b) && straddles(b, a); }

  int add_link(int point, int down, int up) {
    const int link = static_cast<int>(links_.size());
    links_.push_back({point, down, up});
    if (down != none) links_[down].up = link;
    if (up != none) links_[up].down = link;
    return link;
  }
  bool clip(int low, int middle, int high) {
    if (turn(points_[high], points_[middle], points_[low]) <= 0) return false;
    triangles_.push_back({high, middle, low});
    return true;
  }
  // Joins `point` to one end of a front, and cuts off every triangle that it sees.
  Front extend_top(int bottom, int top, int point) {
    while (top != bottom && clip(links_[links_[top].down].point, links_[top].point, point)) top = links_[top].down;
    const int link = add_link(point, top, none);
    return {bottom, link, link};
  }
  Front extend_bottom(int bottom, int top, int point) {
    while (bottom != top && clip(point, links_[bottom].point, links_[links_[bottom].up].point)) {
      bottom = links_[bottom].up;
    }
    const int link = add_link(point, none, bottom);
    return {link, link, top};
  }

  // Takes the fronts on either side of `point` past it. `over` is the front above the edges that end there,
  // and becomes the one above those that begin there.
  void advance(int point, int beginning, Front& under, Front& over) {
    const bool inside_under = under.top != none;
    if (beginning == 2 && inside_under) {  // The stretch splits at its newest point.
      const Link newest = links_[under.newest];
      const int twin = add_link(newest.point, none, under.newest == under.top ? none : newest.up);
      over = extend_bottom(twin, under.newest == under.top ? twin : under.top, point);
      under = extend_top(under.bottom, under.newest, point);
      return;
    }
    if (inside_under) under = extend_top(under.bottom, under.top, point);
    if (over.top != none) over = extend_bottom(over.bottom, over.top, point);
    if (beginning == 0 && inside_under) {  // Two stretches merge.
      const int rest = links_[over.bottom].up;
      links_[under.top].up = rest;
      links_[rest].down = under.top;
      under.top = over.top;
    }
  }

  bool visit(int point) {
    // Edge i joins point i to the one after it.
    const auto [ring, before, after] = places_[point];
    std::array<int, 2> begun{}, ended{};
    int beginning = 0, ending = 0;
    for (const auto& [edge, other] : {std::pair{before, before}, std::pair{point, after}}) {
      if (earlier(point, other)) {
        edges_[edge] = {point, other};
        begun[beginning++] = edge;
      } else {
        active_.erase(edges_[edge].place);
        ended[ending++] = edge;
      }
    }
    const Below is_below{this};
    if (ending == 2 && is_below(ended[1], ended[0])) std::swap(ended[0], ended[1]);
    if (beginning == 2 && side(begun[0], points_[edges_[begun[1]].to]) == 0) return false;
    if (beginning == 2 && is_below(begun[1], begun[0])) std::swap(begun[0], begun[1]);

    const auto next = active_.lower_bound(points_[point]);
    const int above = next == active_.end() ? none : *next;
    const int below = next == active_.begin() ? none : *std::prev(next);
    if (above != none && side(above, points_[point]) == 0) return false;
    if (beginning == 0 ? crosses(below, above) : crosses(below, begun[0]) || crosses(begun[beginning - 1], above)) {
      return false;
    }

    Front outside, over = ending > 0 ? edges_[ended[ending - 1]].front : Front{};
    Front& under = below == none ? outside : edges_[below].front;
    if (std::exchange(met_[ring], 1) == 0 && ring > 0 && under.top == none) return false;
    if (under.top == none && ending == 2) {
      const Front& closing = edges_[ended[0]].front;
      extend_top(closing.bottom, closing.top, point);
    } else if (under.top == none && beginning == 2) {
      const int link = add_link(point, none, none);
      edges_[begun[0]].front = {link, link, link};
    } else {
      advance(point, beginning, under, over);
    }
    if (beginning > 0) edges_[begun[beginning - 1]].front = over;
    for (int i = 0; i < beginning; ++i) edges_[begun[i]].place = active_.insert(next, begun[i]);
    return true;
  }

  const std::vector<Point>& points_;
  const std::vector<Rings::Place>& places_;
  std::vector<char> met_;  // By ring: the line has reached it.
  std::vector<Edge> edges_;
  Active active_;
  std::vector<Link> links_;
  std::vector<Triangle> triangles_;
};

// Convex faces as rings of half-edges. A diagonal is a pair of twins.
class Mesh {
 public:
  Mesh(const std::vector<Point>& points, const std::vector<Triangle>& triangles) : points_(points) {
    std::vector<std::tuple<int, int, int>> by_ends;
    for (const Triangle& triangle : triangles) {
      const int first = static_cast<int>(halves_.size());
      for (int i = 0; i < 3; ++i) {
        const int from = triangle[i], to = triangle[(i + 1) % 3];
        halves_.push_back({from, first + (i + 1) % 3, first + (i + 2) % 3});
        by_ends.emplace_back(std::min(from, to), std::max(from, to), first + i);
      }
    }
    std::ranges::sort(by_ends);
    for (std::size_t i = 1; i < by_ends.size(); ++i) {
      const auto [low, high, half] = by_ends[i - 1];
      const auto [other_low, other_high, twin] = by_ends[i];
      if (low != other_low || high != other_high) continue;
      halves_[half].twin = twin;
      halves_[twin].twin = half;
      diagonals_.push_back(half);
    }
  }

  // Turns diagonals to be rid of slivers. A few outlines would need n^2 flips, so the effort is capped.
  void flip_slivers() {
    std::queue<int> doubtful;
    for (const int half : diagonals_) doubtful.push(half);
    for (std::size_t flips = 32 * points_.size() + 4096; flips > 0 && !doubtful.empty(); doubtful.pop()) {
      const int half = doubtful.front(), twin = halves_[half].twin;
      if (twin == none || !is_sliver(half) || !is_convex_without(half)) continue;
      const Half left = halves_[half], right = halves_[twin];
      halves_[half].point = halves_[right.previous].point;
      halves_[twin].point = halves_[left.previous].point;
      for (const Triangle& ring :
           {Triangle{half, left.previous, right.next}, Triangle{twin, right.previous, left.next}}) {
        for (int i = 0; i < 3; ++i) link(ring[i], ring[(i + 1) % 3]);
        doubtful.push(ring[1]);
        doubtful.push(ring[2]);
      }
      --flips;
    }
  }

  // Removes the diagonals that are not needed, longest first, which leaves short cuts between stout pieces.
  void join_faces() {
    std::vector<std::pair<double, int>> by_length;
    by_length.reserve(diagonals_.size());
    for (const int half : diagonals_) by_length.emplace_back(-glm::distance(at(half), at(halves_[half].twin)), half);
    std::ranges::sort(by_length);
    for (const auto& [length, half] : by_length) {
      const int twin = halves_[half].twin;
      if (sides(half) + sides(twin) - 2 > Convex::max_points || !is_convex_without(half)) continue;
      link(halves_[half].previous, halves_[twin].next);
      link(halves_[twin].previous, halves_[half].next);
      halves_[half].point = halves_[twin].point = none;
    }
  }

  // Uses the mesh up.
  void move_faces_to(std::vector<Convex>& pieces) {
    for (int first = 0; first < static_cast<int>(halves_.size()); ++first) {
      if (halves_[first].point == none) continue;
      Convex& piece = pieces.emplace_back();
      piece.count = 0;
      for (int half = first; halves_[half].point != none; half = halves_[half].next) {
        piece.points[piece.count++] = Vec2(at(half));
        halves_[half].point = none;
      }
    }
  }

 private:
  struct Half {
    int point, next, previous;  // It starts at `point`, and has its face on the left.
    int twin = none;
  };

  Point at(int half) const { return points_[halves_[half].point]; }
  void link(int half, int next) {
    halves_[half].next = next;
    halves_[next].previous = half;
  }
  int sides(int first) const {
    int count = 1;
    for (int half = halves_[first].next; half != first; half = halves_[half].next) ++count;
    return count;
  }
  bool is_convex_without(int diagonal) const {
    const auto is_convex_at = [&](int half) {
      const int onward = halves_[halves_[half].twin].next;
      return turn(at(halves_[half].previous), at(half), at(halves_[onward].next)) > 0;
    };
    return is_convex_at(diagonal) && is_convex_at(halves_[diagonal].twin);
  }
  // Whether the two angles that face this diagonal add up to clearly more than half a turn.
  bool is_sliver(int diagonal) const {
    const auto facing_angle = [&](int half) {
      const Point apex = at(halves_[half].previous), u = at(half) - apex, v = at(halves_[half].next) - apex;
      return Point(glm::dot(u, v), cross(u, v));
    };
    const Point a = facing_angle(diagonal), b = facing_angle(halves_[diagonal].twin);
    constexpr double margin = 1e-9;  // Far past rounding, so that four points on a circle are not flipped for ever.
    return a.y * b.x + a.x * b.y < -margin * (std::abs(a.y * b.x) + std::abs(a.x * b.y));
  }

  const std::vector<Point>& points_;
  std::vector<Half> halves_;
  std::vector<int> diagonals_;
};

}  // namespace

std::string_view decompose(std::span<const Vec2> outline, std::span<const std::vector<Vec2>> holes, float tolerance,
                           std::vector<Convex>& pieces) {
  if (outline.size() < 3) return "the outline has fewer than three points";
  if (holes.empty() && append_if_convex(outline, tolerance, pieces)) return {};

  float largest = largest_coordinate(outline);
  for (const std::vector<Vec2>& hole : holes) largest = std::max(largest, largest_coordinate(hole));
  Rings rings;
  rings.add(thinned(on_grid(outline, largest), tolerance));
  if (rings.points.size() < 3) return "the outline has no area: its points are collinear";
  for (const std::vector<Vec2>& hole : holes) {
    if (hole.size() < 3) return "holes has one with fewer than three points";
    const std::vector<Point> points = thinned(on_grid(hole, largest), tolerance);
    if (points.size() < 3) return "holes has one with no area: its points are collinear";
    rings.add(points);
  }
  std::vector<Triangle> triangles;
  if (!Sweep(rings).triangulate(triangles)) {
    return holes.empty()
               ? "the outline crosses or touches itself"
               : "the outline or a hole crosses or touches itself or another, or a hole is not in the filled part";
  }

  Mesh mesh(rings.points, triangles);
  mesh.flip_slivers();
  mesh.join_faces();
  mesh.move_faces_to(pieces);
  return {};
}

}  // namespace ledge
