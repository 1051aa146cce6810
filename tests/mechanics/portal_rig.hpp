// Worlds for the tests of portals and characters.
#pragma once

#include <ledge/ledge.hpp>

#include "support/fixture.hpp"

namespace ledge::test {

/// The number of steps in that many seconds.
inline int steps_in(float seconds, float dt = tick) { return static_cast<int>(std::lround(seconds / dt)); }

/// A world with portals.
struct PortalWorld : TestWorld {
  explicit PortalWorld(WorldDef def = {}) : TestWorld(std::move(def)) {}

  /// Takes that many steps, and returns the number of crossings in them.
  int count_crossings(int steps, float dt = tick) {
    std::size_t count = 0;
    run(
        steps, [&] { count += portals.crossings().size(); }, dt);
    return static_cast<int>(count);
  }
  std::vector<Passage> passages() const {
    std::vector<Passage> all;
    portals.passages(all);
    return all;
  }
  /// Two rooms with floors at y = 0 and `rise`, and a door 3 high from the wall at x = 0 to the wall at x = 50.
  PortalId add_rooms(bool tiled, float rise = 0, const ShapeDef& shape = {}) {
    if (tiled) {
      std::vector<std::string> rows(6, std::string(20, '.') + "##");
      rows.emplace_back(22, '#');
      add_static({-20, -1}, Tiles{rows}, shape);
      for (std::string& row : rows) std::ranges::reverse(row);
      add_static({48, rise - 1}, Tiles{rows}, shape);
    } else {
      add_static({-9.5f, -0.5f}, Box{.size = {21, 1}}, shape);
      add_static({0.5f, 3}, Box{.size = {1, 6}}, shape);
      add_static({59.5f, rise - 0.5f}, Box{.size = {21, 1}}, shape);
      add_static({49.5f, rise + 3}, Box{.size = {1, 6}}, shape);
    }
    return portals.add({.a = {{0, 1.5f}, pi}, .b = {{50, rise + 1.5f}, 0}, .width = 3});
  }
  /// A floor at y = 0 with mouths at x = 0 and x = 10.
  PortalId add_holes(bool tiled, float width = 2) {
    if (tiled) {
      add_static({-30, -3}, Tiles{std::vector(3, std::string(60, '#'))});
    } else {
      add_floor();
    }
    return portals.add({.a = {{0, 0}, pi / 2}, .b = {{10, 0}, pi / 2}, .width = width});
  }

  Portals& portals = add<Portals>();
};

/// Two mouths at random angles in a weightless world. Local points are in the frame of mouth a, which faces +x.
struct RandomPortal : PortalWorld {
  RandomPortal(Random& random, float width, float wall_depth) : PortalWorld({.gravity = {0, 0}}) {
    def = {.b = {.position = {60, random.uniform(-20, 20)}}, .width = width};
    for (Mouth* mouth : {&def.a, &def.b}) {
      mouth->angle = random.chance() ? random.angle() : static_cast<float>(random.integer(-1, 2)) * pi / 2;
      if (wall_depth == 0) continue;
      add_body({.type = BodyType::static_, .position = mouth->position, .angle = mouth->angle},
               Box{.size = {wall_depth, 12}, .center = {-wall_depth / 2, 0}});
    }
    turn = Rotation::of(def.b.angle - def.a.angle + pi);
    id = portals.add(def);
  }
  explicit RandomPortal(Random& random) : RandomPortal(random, 4, random.pick({0.f, 0.3f, 3.f})) {}

  Vec2 here(Vec2 local) const { return Rotation::of(def.a.angle) * local; }
  /// Where a point behind mouth a really is.
  Vec2 beyond(Vec2 local) const { return def.b.position + turn * here(local); }

  PortalDef def;
  PortalId id;
  Rotation turn;
};

/// Half the height of a test character.
inline constexpr float half_height = 0.9f;

/// A capsule or a box, 0.8 wide and 1.8 high.
inline Geometry figure(bool round, float scale = 1) {
  if (round) return Capsule{{0, -0.5f * scale}, {0, 0.5f * scale}, 0.4f * scale};
  return Box{.size = Vec2{0.8f, 2 * half_height} * scale};
}

/// A world with one character.
struct HeroWorld : PortalWorld {
  explicit HeroWorld(WorldDef def = {}) : PortalWorld(std::move(def)) {}

  void spawn(bool round, Vec2 at_feet = {0, 0}, const CharacterDef& def = {}) {
    hero = add_body({.position = at_feet + Vec2{0, half_height}}, figure(round));
    characters.add(hero, def);
  }
  Vec2 feet() const { return body(hero).position() - Vec2{0, half_height}; }
  Vec2 velocity() const { return body(hero).velocity(); }
  CharacterState state() const { return characters.state(hero); }
  void move(float input) { characters.move(hero, input); }
  void jump() { characters.jump(hero); }
  /// Takes that many steps, and returns the greatest height of the feet in them.
  float peak(int steps, float dt = tick) {
    float highest = -unlimited;
    run(
        steps, [&] { highest = std::max(highest, feet().y); }, dt);
    return highest;
  }
  /// Takes that many steps, and returns how many of them ended in the air.
  int steps_in_air(int steps) {
    int count = 0;
    run(steps, [&] { count += state().grounded ? 0 : 1; });
    return count;
  }

  Characters& characters = add<Characters>();
  BodyId hero;
};

}  // namespace ledge::test
