// Every query against brute force, while the world changes at random.
#include <functional>

#include "support/churn.hpp"
#include "support/fixture.hpp"
#include "support/oracle.hpp"

namespace ledge::test {
namespace {

constexpr double fuzz = 2e-3;

// The world as it stands, and the shapes that a random filter lets a query see.
struct Situation {
  const World& world;
  Random& random;
  QueryFilter filter;
  std::vector<PlacedShape> visible;

  const PlacedShape& find(ShapeId id) const {
    const auto found = std::ranges::find(visible, id, &PlacedShape::id);
    REQUIRE(found != visible.end());
    return *found;
  }
  // `found` must have each shape whose `measure` is clearly negative, once, and none whose measure is clearly positive.
  void check_found(const std::vector<ShapeId>& found, const std::function<double(const PlacedShape&)>& measure,
                   double margin = fuzz) const {
    for (const ShapeId id : found) REQUIRE(measure(find(id)) < margin);
    for (const PlacedShape& shape : visible) {
      const auto count = std::ranges::count(found, shape.id);
      if (count > 1 || (count == 0 && measure(shape) < -margin))
        FAIL("found shape " << shape.id.index << " " << count << " times");
    }
  }
};

Situation random_situation(const World& world, Random& random, const std::vector<PlacedShape>& shapes) {
  Situation now{world, random, {}, {}};
  const PlacedShape self = random.pick(shapes);
  if (random.chance()) {
    now.filter = {.mask = random.pick({all_categories, std::uint64_t{6}}),
                  .ignore = random.pick(shapes).body,
                  .as = random.chance(0.3f) ? self.id : ShapeId{},
                  .statics = random.chance(0.8f),
                  .kinematics = random.chance(0.8f),
                  .dynamics = random.chance(0.8f),
                  .sensors = random.chance()};
  }
  const QueryFilter& filter = now.filter;
  std::ranges::copy_if(shapes, std::back_inserter(now.visible), [&](const PlacedShape& shape) {
    const bool kind =
        shape.sensor ? filter.sensors
                     : std::array{filter.statics, filter.kinematics, filter.dynamics}[static_cast<int>(shape.type)];
    return kind && (shape.filter.category & filter.mask) != 0 && shape.body != filter.ignore &&
           (!filter.as || may_meet(world, self, shape));
  });
  return now;
}

// Asks before the first step, after changes, after steps and after restores.
void in_changing_worlds(const std::function<void(const Situation&)>& ask) {
  for_seeds(10, [&](Random& random) {
    const Arena arena{.bodies = random.pick({10U, 60U, 300U})};
    TestWorld world({.gravity = {0, 0}});
    for (std::size_t i = 0; i < arena.bodies; ++i) add_random_body(world, random, arena);
    Snapshot snapshot;
    world.save(snapshot);
    for (int round = 0; round < 25; ++round) {
      const std::vector<PlacedShape> shapes = placed_shapes(world);
      for (int question = 0; question < 4 && !shapes.empty(); ++question) {
        CAPTURE(round, question);
        ask(random_situation(world, random, shapes));
      }
      world.run(random.pick({0, 1, 10}));
      if (random.chance(0.2f)) world.save(snapshot);
      if (random.chance(0.1f)) world.restore(snapshot);
      for (int changes = random.pick({0, 3, 40}); changes > 0; --changes) change_at_random(world, random, arena);
    }
  });
}

// The least gap to a shape while a piece slides; large if it never comes near.
double closest_approach(const Convex& piece, Vec2 move, const PlacedShape& shape) {
  double least = unlimited;
  const Aabb swept = piece.bounds().swept(move).grown(0.1f);
  for (const Convex& own : shape.pieces) {
    if (swept.overlaps(own.bounds())) least = std::min(least, least_gap(piece, move, own));
  }
  return least;
}

std::vector<ShapeId> shapes_of(const std::vector<Hit>& hits) {
  std::vector<ShapeId> shapes(hits.size());
  std::ranges::transform(hits, shapes.begin(), &Hit::shape);
  return shapes;
}

TEST_CASE("Overlap queries match brute force") {
  in_changing_worlds([](const Situation& now) {
    std::vector<ShapeId> found{ShapeId{}};
    const Vec2 point = now.random.point(12);
    now.world.overlap_point(point, found, now.filter);
    now.check_found(found, [&](const PlacedShape& shape) { return shape.gap(dot_at(point)); });

    const Convex piece = random_piece(now.random, point);
    now.world.overlap_shape(piece, found, now.filter);
    now.check_found(found, [&](const PlacedShape& shape) { return shape.gap(piece); });

    const Aabb box = piece.bounds().grown(now.random.pick({0.f, 2.f, 30.f}));
    now.world.overlap_box(box, found, now.filter);
    now.check_found(found, [&](const PlacedShape& shape) {
      float least = unlimited;
      for (const Convex& own : shape.pieces) {
        const Vec2 gaps = glm::max(own.bounds().lower - box.upper, box.lower - own.bounds().upper);
        least = std::min(least, std::max(gaps.x, gaps.y));
      }
      return least;
    });
  });
}

TEST_CASE("nearest and manifolds match brute force") {
  in_changing_worlds([](const Situation& now) {
    const Convex piece = random_piece(now.random, now.random.point(14));
    const float limit = now.random.pick({0.1f, 0.5f, 100.f});
    double least = unlimited;
    for (const PlacedShape& shape : now.visible) least = std::min(least, std::max(0.0, shape.gap(piece)));
    if (const std::optional<Nearest> nearest = now.world.nearest(piece, limit, now.filter)) {
      REQUIRE(nearest->distance.distance <= limit);
      REQUIRE(nearest->distance.distance == near(least, fuzz));
      REQUIRE(std::max(0.0, now.find(nearest->shape).gap(piece)) == near(least, fuzz));
    } else {
      REQUIRE(least > limit - fuzz);
    }

    // Joins may hide some pieces, but never the nearest surface.
    std::vector<Proximity> found;
    now.world.manifolds(piece, 0.5f, found, now.filter);
    double closest = unlimited;
    for (const Proximity& proximity : found) {
      const double gap = now.find(proximity.shape).gap(piece);
      REQUIRE(proximity.manifold.separation() <= 0.5f);
      REQUIRE(proximity.manifold.separation() >= gap - 0.005);
      closest = std::min(closest, gap);
    }
    if (least > 0 && least < 0.45) REQUIRE(closest == near(least, 0.02));
  });
}

TEST_CASE("Rays match brute force") {
  in_changing_worlds([](const Situation& now) {
    const Vec2 from = now.random.point(14);
    const Vec2 move = now.random.pick({now.random.point(20), now.random.point(2), Vec2{9, 0}, Vec2{0, -9}});
    const Ray ray{from, from + move};
    std::vector<Hit> hits;
    now.world.cast_ray_all(ray, hits, now.filter);
    const auto gap_to_line = [&](const PlacedShape& shape, float fraction) {
      return shape.gap(Convex{.points = {from, from + fraction * move}, .count = 2});
    };
    now.check_found(shapes_of(hits), [&](const PlacedShape& shape) { return gap_to_line(shape, 1); });
    REQUIRE(std::ranges::is_sorted(hits, {}, &Hit::fraction));
    for (const Hit& hit : hits) {
      const PlacedShape& shape = now.find(hit.shape);
      REQUIRE(hit.body == shape.body);
      REQUIRE(hit.point == near(from + hit.fraction * move, fuzz));
      if (hit.started_inside) {
        REQUIRE((hit.fraction == 0 && hit.normal == Vec2{0, 0} && shape.gap(dot_at(from)) < fuzz));
        continue;
      }
      REQUIRE(gap_to_line(shape, hit.fraction) == near(0, fuzz));
      REQUIRE(shape.gap(dot_at(hit.point)) == near(0, fuzz));
      REQUIRE(glm::dot(hit.normal, move) < 0);
      const auto is_tangent = [&](const Convex& own) {
        return std::abs(gap_along(own, dot_at(hit.point), hit.normal)) < 0.01;
      };
      REQUIRE(std::ranges::any_of(shape.pieces, is_tangent));
    }
    const std::optional<Hit> first = now.world.cast_ray(ray, now.filter), any = now.world.cast_ray_any(ray, now.filter);
    REQUIRE(first.has_value() == !hits.empty());
    REQUIRE(any.has_value() == !hits.empty());
    if (first) REQUIRE(first->fraction == near(hits[0].fraction, 1e-6));
    if (any) REQUIRE(std::ranges::count(hits, any->shape, &Hit::shape) == 1);
  });
}

TEST_CASE("Shape casts match brute force") {
  in_changing_worlds([](const Situation& now) {
    const ShapeCast cast{random_piece(now.random, now.random.point(14)), now.random.point(4)};
    const double slack = 2 * now.world.slop() + fuzz;
    std::vector<Hit> hits;
    now.world.cast_shape_all(cast, hits, now.filter);
    REQUIRE(std::ranges::is_sorted(hits, {}, &Hit::fraction));
    const std::optional<Hit> first = now.world.cast_shape(cast, now.filter);
    REQUIRE(first.has_value() == !hits.empty());
    if (first) REQUIRE(first->fraction == near(hits[0].fraction, 1e-4));

    const auto approach = [&](const PlacedShape& shape) {
      const double whole_way = closest_approach(cast.piece, cast.move, shape);
      if (whole_way > -slack || !first || !may_have_joins(shape, now.visible)) return whole_way;
      // Its neighbours may hide it, but only if they stop the piece first.
      return first->started_inside ? 0
                                   : std::min(0.0, closest_approach(cast.piece, first->fraction * cast.move, shape));
    };
    now.check_found(shapes_of(hits), approach, slack);
    for (const Hit& hit : hits) {
      const PlacedShape& shape = now.find(hit.shape);
      if (hit.started_inside) {
        REQUIRE(shape.gap(cast.piece) < -slack + 2 * fuzz);
        continue;
      }
      const Convex stopped = cast.piece.transformed({hit.fraction * cast.move});
      // Past the first hit, the piece may come into a shape by a face that a neighbour hides.
      const float open = may_have_joins(shape, now.visible) ? first->fraction : hit.fraction;
      REQUIRE(closest_approach(cast.piece, open * cast.move, shape) > -slack);
      REQUIRE(shape.gap(stopped) < slack);
      REQUIRE(shape.gap(dot_at(hit.point)) == near(0, slack));
      REQUIRE(signed_gap(dot_at(hit.point), stopped) == near(0, slack));
      REQUIRE(glm::dot(hit.normal, cast.move) < 0);
    }
  });
}

}  // namespace
}  // namespace ledge::test
