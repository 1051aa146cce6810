// What the tests of platforms and one-way shapes share.
#pragma once

#include <ledge/ledge.hpp>

#include "support/fixture.hpp"

namespace ledge::test {

/// A world with platforms and one-way shapes, which keeps count of pinches.
class Level : public TestWorld {
 public:
  explicit Level(WorldDef def = {}) : TestWorld(std::move(def)), platforms(add<Platforms>()), one_ways(add<OneWays>()) {
    on_after_step([this](float) {
      for (const Pinch& pinch : platforms.events().pinch_begin) {
        ++begins;
        trapped.assign(pinch.bodies.begin(), pinch.bodies.end());
        obstacle = pinch.obstacle;
      }
      ends += static_cast<int>(platforms.events().pinch_end.size());
    });
  }

  /// A platform with one shape, at the start of its path.
  BodyId add_platform(const Geometry& geometry, const PlatformDef& def, const ShapeDef& shape = {}) {
    const BodyId id = add_body({.type = BodyType::kinematic}, geometry, shape);
    platforms.add(id, def);
    return id;
  }
  /// A platform that is a box, and goes once from one point to another after half a second.
  BodyId add_lift(Vec2 size, Vec2 from, Vec2 to, float speed, OnCrush on_crush = OnCrush::halt) {
    return add_platform(
        Box{.size = size},
        {.path = {from, to}, .speed = speed, .mode = PathMode::once, .delay = 0.5f, .on_crush = on_crush});
  }
  /// Makes every shape of a body one-way.
  BodyId one_way(BodyId id, const OneWayDef& def = {}) {
    std::vector<ShapeId> shapes;
    body(id).shapes(shapes);
    for (const ShapeId shape : shapes) one_ways.add(shape, def);
    return id;
  }
  /// A body that cannot turn.
  BodyId add_upright(Vec2 position, const Geometry& geometry, const ShapeDef& shape = {}) {
    return add_body({.position = position, .locks = {.rotation = true}}, geometry, shape);
  }

  Vec2 at(BodyId id) const { return body(id).position(); }
  float feet(BodyId id) const { return body(id).bounds().lower.y; }
  float speed(BodyId id) const { return length(body(id).velocity()); }
  /// The signed gap between two bodies, up to a metre.
  float gap(BodyId a, BodyId b) const {
    float least = 1;
    for (const Convex& piece_a : pieces_of(a)) {
      for (const Convex& piece_b : pieces_of(b)) least = std::min(least, collide(piece_a, piece_b, 1).separation());
    }
    return least;
  }
  /// The deepest overlap of any contact of these bodies.
  float overlap(const std::vector<BodyId>& ids) const {
    float deepest = 0;
    std::vector<Touch> touches;
    for (const BodyId id : ids) {
      body(id).contacts(touches);
      for (const Touch& touch : touches) deepest = std::max(deepest, -touch.manifold.separation());
    }
    return deepest;
  }
  /// Takes that many steps, and returns the largest value that `measure()` had after any.
  template <class Measure>
  float most(int steps, Measure measure) {
    float largest = -unlimited;
    run(steps, [&] { largest = std::max(largest, static_cast<float>(measure())); });
    return largest;
  }

  Platforms& platforms;
  OneWays& one_ways;
  int begins = 0;
  int ends = 0;
  std::vector<BodyId> trapped;  ///< In the last pinch to begin.
  BodyId obstacle;              ///< Likewise.

 private:
  std::vector<Convex> pieces_of(BodyId id) const {
    std::vector<ShapeId> shapes;
    std::vector<Convex> all;
    std::vector<Convex> some;
    body(id).shapes(shapes);
    for (const ShapeId one : shapes) {
      shape(one).pieces(some);
      all.insert(all.end(), some.begin(), some.end());
    }
    return all;
  }
};

/// The number of steps in that many seconds.
inline int steps_in(float seconds) { return static_cast<int>(std::lround(seconds / tick)); }

}  // namespace ledge::test
