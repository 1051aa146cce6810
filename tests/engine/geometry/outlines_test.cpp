// Outlines of any form become convex pieces.

#include "support/fixture.hpp"
#include "support/oracle.hpp"

namespace ledge::test {
namespace {

std::vector<Convex> pieces_of(const std::vector<Vec2>& outline) {
  TestWorld world;
  std::vector<Convex> pieces;
  world.shape(world.shape_of(world.add_static({0, 0}, Polygon{outline}))).local_pieces(pieces);
  return pieces;
}

bool is_convex(const Convex& piece) {
  for (int i = 0; i < piece.count; ++i) {
    if (area(std::array{piece.points[i], piece.points[(i + 1) % piece.count], piece.points[(i + 2) % piece.count]}) <=
        0)
      return false;
  }
  return piece.count >= 3;
}

double area_of(const std::vector<Convex>& pieces) {
  double sum = 0;
  for (const Convex& piece : pieces) sum += area(piece.corners());
  return sum;
}

bool encloses(std::span<const Vec2> outline, Vec2 point) {
  bool inside = false;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Vec2 a = outline[i], b = outline[(i + 1) % outline.size()];
    if ((a.y > point.y) != (b.y > point.y) && (area(std::array{a, b, point}) > 0) == (b.y > a.y)) inside = !inside;
  }
  return inside;
}

// Points of a small grid, which gives many upright and collinear sides, joined so that no two sides cross.
std::vector<Vec2> untangled_outline(Random& random) {
  std::vector<Vec2> points(random.integer(4, 16));
  for (Vec2& point : points) point = {random.integer(0, 12), random.integer(0, 12)};
  const int count = static_cast<int>(points.size());
  const auto straddles = [&](int line, int side) {
    const Vec2 from = points[line], along = points[(line + 1) % count] - from;
    return cross(along, points[side] - from) * cross(along, points[(side + 1) % count] - from) < 0;
  };
  for (bool tangled = true; std::exchange(tangled, false);) {
    for (int i = 0; i < count; ++i) {
      for (int j = i + 2; j < count; ++j) {
        if (!straddles(i, j) || !straddles(j, i)) continue;
        std::reverse(points.begin() + i + 1, points.begin() + j + 1);
        tangled = true;
      }
    }
  }
  return points;
}

bool touches_itself(const std::vector<Vec2>& points) {
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = 2; j < points.size(); ++j) {
      const Vec2 a = points[i], b = points[(i + 1) % points.size()], c = points[(i + j) % points.size()];
      if (cross(b - a, c - a) == 0 && glm::dot(c - a, c - b) <= 0) return true;
    }
  }
  return false;
}

TEST_CASE("Convex pieces cover an outline exactly once, and use only its points") {
  for_seeds(1500, [](Random& random) {
    const std::vector<Vec2> outline = untangled_outline(random);
    if (touches_itself(outline)) return;
    const std::vector<Convex> pieces = pieces_of(outline);
    REQUIRE(std::ranges::all_of(pieces, is_convex));
    REQUIRE(area_of(pieces) == std::abs(area(outline)));
    for (const Convex& piece : pieces) {
      for (const Vec2 corner : piece.corners()) REQUIRE(std::ranges::count(outline, corner) == 1);
    }
    for (int i = 0; i < 10; ++i) {
      const Vec2 point = 6.f + random.point(6);
      const auto covers = [&](const Convex& piece) { return encloses(piece.corners(), point); };
      REQUIRE(std::ranges::count_if(pieces, covers) == (encloses(outline, point) ? 1 : 0));
    }
  });
}

TEST_CASE("An outline reads the same in either winding, and with repeated or needless points") {
  const auto outline =
      GENERATE(std::vector<Vec2>{{0, 0}, {4, 0}, {4, 2}, {0, 2}}, std::vector<Vec2>{{0, 2}, {4, 2}, {4, 0}, {0, 0}},
               std::vector<Vec2>{{0, 0}, {4, 0}, {4, 0}, {4, 2}, {0, 2}, {0, 0}},
               std::vector<Vec2>{{1, 0}, {2, 1e-5f}, {3, 0}, {4, 0}, {4, 1}, {4, 2}, {2, 2}, {0, 2}, {0, 1}, {0, 0}});
  const std::vector<Convex> pieces = pieces_of(outline);
  REQUIRE(pieces.size() == 1);
  CHECK(pieces[0].count == 4);
  CHECK(area_of(pieces) == 8);
}

TEST_CASE("A notched outline has few pieces, and the mass of its own area") {
  const std::vector<Vec2> outline{{0, 0}, {10, 0}, {10, 5}, {5, 3}, {0, 5}};
  TestWorld world;
  CHECK(world.body(world.add_body({}, Polygon{outline})).mass().mass == near(40, 1e-4));
  CHECK(pieces_of(outline).size() <= 3);
}

TEST_CASE("Outlines of 100,000 points keep their area") {
  const float roughness = GENERATE(0.f, 50.f);
  const float radius = roughness > 0 ? 2000 : 20;
  Random random(1);
  std::vector<Vec2> outline;
  for (int i = 0; i < 100'000; ++i)
    outline.push_back(polar(radius + random.uniform(0, roughness), 2e-5f * pi * static_cast<float>(i)));
  const std::vector<Convex> pieces = pieces_of(outline);
  CHECK(std::ranges::all_of(pieces, is_convex));
  CHECK(area_of(pieces) / area(outline) == near(1, 1e-3));
}

TEST_CASE("A bad outline is refused with its cause") {
  TestWorld world;
  const BodyId body = world.create_body();
  const auto refuses = [&](const char* cause, const std::vector<Vec2>& outline) {
    return world.refuses(ErrorKind::bad_value, cause, [&] { CHECK(!world.create_shape(body, Polygon{outline})); });
  };
  CHECK(refuses("three", {{0, 0}, {1, 0}}));
  CHECK(refuses("collinear", {{0, 0}, {1, 1}, {2, 2}, {3, 3}}));
  CHECK(refuses("collinear", {{1, 1}, {1, 1}, {1, 1}}));
  CHECK(refuses("crosses", {{0, 0}, {2, 2}, {2, 0}, {0, 2}}));
  CHECK(refuses("crosses",
                {polar(1, 0), polar(1, 0.8f * pi), polar(1, 1.6f * pi), polar(1, 0.4f * pi), polar(1, 1.2f * pi)}));
  CHECK(refuses("touches", {{0, 0}, {4, 0}, {4, 2}, {2, 0}, {0, 2}}));
  CHECK(world.stats().shapes == 0);
}

}  // namespace
}  // namespace ledge::test
