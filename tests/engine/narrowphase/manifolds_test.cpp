// Distances and manifolds, against plain geometry.

#include "support/churn.hpp"
#include "support/fixture.hpp"
#include "support/oracle.hpp"

namespace ledge::test {
namespace {

TEST_CASE("distance finds the nearest points of any two pieces") {
  for_seeds(3000, [](Random& random) {
    const Convex a = random_piece(random, {0, 0}), b = random_piece(random, random.point(2.5f));
    const Distance found = distance(a, b);
    REQUIRE(found.distance == near(std::max(0.0, signed_gap(a, b)), 1e-4));
    if (found.distance < 1e-2f) return;
    REQUIRE(signed_gap(dot_at(found.point_a), a) == near(0, 1e-4));
    REQUIRE(signed_gap(dot_at(found.point_b), b) == near(0, 1e-4));
    REQUIRE(found.point_b - found.point_a == near(found.distance * found.normal, 1e-4));
  });
}

// Two pieces, moved along their best direction until the gap is about `gap`.
std::pair<Convex, Convex> pieces_at_gap(Random& random, float gap) {
  const Convex a = random_piece(random, {0, 0}), b = random_piece(random, 5.f * random.direction());
  const Distance apart = distance(a, b);
  return {a, b.transformed({(gap - apart.distance) * apart.normal})};
}

void check_manifold(const Manifold& manifold, const Convex& a, const Convex& b) {
  const double gap = signed_gap(a, b);
  REQUIRE(manifold.count > 0);
  REQUIRE(glm::length(manifold.normal) == near(1, 1e-4));
  // A side's normal may be preferred to a slightly better one, so that it does not flicker.
  REQUIRE(gap_along(a, b, manifold.normal) == near(gap, 0.003));
  REQUIRE(manifold.separation() == near(gap, 0.003));
  for (const ManifoldPoint& point : manifold.used()) {
    const Vec2 half = point.separation / 2 * manifold.normal;
    // Both points lie on one line across the normal.
    const double slack =
        0.003 + std::abs(manifold.used().front().separation) + std::abs(manifold.used().back().separation);
    REQUIRE(signed_gap(dot_at(point.position - half), a) == near(0, slack + 0.1 * a.radius));
    REQUIRE(signed_gap(dot_at(point.position + half), b) == near(0, slack + 0.1 * b.radius));
  }
}

TEST_CASE("collide gives the true normal, gap and points of pieces that touch or nearly do") {
  for_seeds(5000, [](Random& random) {
    const auto [a, b] = pieces_at_gap(random, random.uniform(-0.03f, 0.015f));
    check_manifold(collide(a, b, 0.02f), a, b);
  });
}

TEST_CASE("collide gives nothing beyond its gap, and the shortest way out of a deep overlap") {
  for_seeds(5000, [](Random& random) {
    const Convex a = random_piece(random, {0, 0}), b = random_piece(random, random.point(2));
    const double gap = signed_gap(a, b);
    const Manifold manifold = collide(a, b, 0.3f);
    CAPTURE(gap, a.count, b.count, a.radius, b.radius);
    if (gap > 0.31) REQUIRE(manifold.count == 0);
    if (gap > 0.29) return;
    REQUIRE(manifold.count > 0);
    REQUIRE(gap_along(a, b, manifold.normal) == near(gap, 0.003));
    REQUIRE(manifold.separation() >= gap - 0.003);
  });
}

TEST_CASE("Flat sides meet at two points, and pieces on one spot still get a normal") {
  const std::array pieces{Convex::of(Box{}), Convex::of(Capsule{{-1, 0}, {1, 0}, 0.5f}),
                          Convex::of(Box{.size = {2, 0.8f}, .radius = 0.1f})};
  for (const Convex& a : pieces) {
    for (const Convex& b : pieces) {
      const Manifold manifold = collide(a, b.transformed({{0.2f, 1}}), 0.02f);
      CHECK(manifold.count == 2);
      CHECK(manifold.normal == near({0, 1}, 1e-5));
    }
  }
  for (const Convex& piece : {pieces[0], pieces[1], Convex::of(Circle{})}) {
    const Manifold manifold = collide(piece, piece, 0);
    CHECK(glm::length(manifold.normal) == near(1, 1e-5));
    CHECK(manifold.separation() == near(-1, 1e-5));
  }
}

TEST_CASE("The step's manifolds are as true as those of collide, with every instruction set") {
  TestWorld world({.gravity = {0, 0}, .max_simd = GENERATE(Simd::scalar, Simd::avx512)});
  Random random(1);
  constexpr int count = 400;
  for (int i = 0; i < count; ++i) {
    const auto [a, b] = pieces_at_gap(random, random.uniform(-0.03f, 0.015f));
    for (const Convex& piece : {a, b}) {
      Geometry geometry = Polygon{{piece.corners().begin(), piece.corners().end()}, piece.radius};
      if (piece.count == 1) geometry = Circle{piece.radius, piece.points[0]};
      if (piece.count == 2) geometry = Capsule{piece.points[0], piece.points[1], std::max(piece.radius, 0.002f)};
      world.add_body({.position = 10.f * Vec2{i % 20 - 10, i / 20 - 10}}, geometry, {.pre_solve = true});
    }
  }
  int seen = 0;
  world.on_pre_solve([&](const Contact& contact) {
    ++seen;
    check_manifold(contact.manifold(), contact.piece_a(), contact.piece_b());
  });
  world.step(tick);
  CHECK(seen == count);
}

}  // namespace
}  // namespace ledge::test
