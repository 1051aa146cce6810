// Plays the example game from its start to its goal with scripted keys, and checks that each move was made on the way.
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string_view>

#include "game.hpp"

namespace {

using ledge::CharacterMode;
using summit::Keys;

constexpr float tile = 16;
constexpr int patience = 900;  // Steps: the longest wait, for the ferry, is under half of it.

class Player {
 public:
  Player() {
    if (const ledge::Status status = game.load(SUMMIT_LEVEL); !status) {
      std::puts(status.error.c_str());
      std::exit(1);  // NOLINT(concurrency-mt-unsafe)
    }
  }

  ledge::World& world() { return game.scene().world(); }
  ledge::CharacterState state() { return world().find<ledge::Characters>()->state(game.hero()); }
  /// The place of the hero's middle and of its feet, in tiles.
  float column() { return world().body(game.hero()).position().x / tile; }
  float row() { return world().body(game.hero()).bounds().upper.y / tile; }
  float column_of(std::string_view name) { return world().body(game.scene().body(name)).position().x / tile; }
  ledge::Vec2 velocity() { return world().body(game.hero()).velocity(); }

  /// Holds keys until something is true.
  void hold(const Keys& keys, const char* goal, const std::function<bool()>& is_met) {
    for (int steps = 0; !is_met(); ++steps) {
      expect(steps < patience && game.progress().deaths == 0, goal);
      game.step(keys);
    }
  }
  void hold(const Keys& keys, int steps) {
    while (steps-- > 0) game.step(keys);
  }
  /// Holds keys until the hero is to the right of a column.
  void pass(const Keys& keys, float place) {
    hold(keys, "passing a column", [&] { return column() > place; });
  }
  /// Presses jump afresh, and holds it to the top.
  void jump(int x) {
    hold({.x = x}, 1);
    hold({.x = x, .jump = true}, 1);
    hold({.x = x, .jump = true}, "the top of a jump", [&] { return glm::dot(velocity(), state().up) <= 0; });
  }
  void land(int x) {
    hold({.x = x}, "landing", [&] { return state().grounded; });
  }
  void expect(bool holds, const char* what) {
    if (holds) return;
    std::printf("Failed at %s: step %d, column %.2f, row %.2f, %d deaths\n", what,
                static_cast<int>(world().step_count()), column(), row(), game.progress().deaths);
    std::exit(1);  // NOLINT(concurrency-mt-unsafe)
  }

  summit::Game game;
};

constexpr Keys right{.x = 1};

void crouch_and_carry(Player& p) {
  p.pass(right, 14.5f);
  p.pass({.x = 1, .y = -1}, 16);
  p.pass(right, 21.1f);
  p.hold({.grab = true}, 1);
  p.expect(static_cast<bool>(p.state().load), "picking up the crate");
  p.pass(right, 22.5f);
  p.jump(1);
  p.pass(right, 25.5f);
  p.hold({.grab = true}, 1);
  p.hold({}, "opening the door", [&] { return !p.world().body(p.game.scene().body("Door")).is_enabled(); });
  // It can push the crate, but not the boulder.
  for (int hurdles = 0; p.column() < 35.2f; ++hurdles) {
    p.expect(hurdles < 5, "the boulder");
    p.hold(right, "a hurdle", [&] { return p.column() > 35.2f || (p.state().wall_right && p.velocity().x < 1); });
    p.hold({.x = 1, .jump = true}, p.column() < 35.2f ? 12 : 0);
  }
}

void climb_stomp_and_dash(Player& p) {
  p.hold({.y = 1}, "the ladder", [&] { return p.state().mode == CharacterMode::climb; });
  p.hold({.y = 1}, "the top of the ladder", [&] { return p.state().grounded; });
  p.hold(right, "a knock-back", [&] { return p.state().stun_time > 0; });
  p.hold({}, 60);
  const ledge::ConstBody beetle = p.world().body(p.game.scene().body("Beetle"));
  p.hold(right, "the beetle", [&] { return p.column_of("Beetle") - p.column() < 2.2f; });
  p.jump(1);
  for (int steps = 0; beetle.is_enabled(); ++steps) {
    p.expect(steps < 60, "a stomp");
    const float ahead = p.column_of("Beetle") - p.column() - p.velocity().x / tile / 12;
    p.hold({.x = ahead > 0.1f ? 1 : ahead < -0.1f ? -1 : 0}, 1);
  }
  p.hold({}, 2);
  p.expect(p.velocity().y < 0, "the bounce of a stomp");
  p.land(0);

  p.pass(right, 45);
  p.jump(1);
  p.hold({.x = 1, .dash = true}, 12);
  p.expect(p.game.progress().can_dash || p.column() < 51, "the crystal");
  p.jump(1);
  p.hold({.x = 1, .dash = true}, 12);
  p.land(1);
  p.expect(p.column() > 55.5f && p.row() < 10.1f, "the gap");
}

void swim_and_swing(Player& p) {
  p.hold(right, "the water", [&] { return p.state().mode == CharacterMode::swim; });
  p.pass({.x = 1, .y = -1}, 69.5f);
  p.hold({.x = 1, .y = 1}, "the surface", [&] { return p.row() < 12; });
  p.jump(1);
  p.pass(right, 79);
  p.jump(1);
  p.pass(right, 82.8f);
  p.hold({.x = 1, .grab = true}, 1);
  p.expect(p.state().mode == CharacterMode::hang, "the rope");
  p.pass({.x = 1, .grab = true}, 85.5f);
  p.hold({.x = 1, .jump = true, .grab = true}, 20);
  p.jump(1);
  p.pass(right, 99.5f);
}

void scale_walls(Player& p) {
  for (int way = 1; p.row() > 9 || way < 0; way = -way) {
    p.expect(p.world().step_count() < 6000, "the shaft");
    if (p.state().grounded) p.jump(way);
    p.hold({.x = way, .jump = true}, "a wall",
           [&] { return p.column() > 102.5f || (way > 0 ? p.state().wall_right : p.state().wall_left); });
    if (p.column() > 102.5f) break;
    p.hold({.x = -way}, 1);
    p.hold({.x = -way, .jump = true}, 2);
  }
  p.pass(right, 106.5f);
  p.land(0);
  p.hold({.x = 1, .y = 1, .grab = true}, "clinging", [&] { return p.state().mode == CharacterMode::climb; });
  p.pass({.x = 1, .y = 1, .grab = true}, 111.5f);
  p.pass(right, 114.5f);
  p.land(0);
  p.pass(right, 120.5f);
  p.land(0);
}

void orbit_fly_and_ride(Player& p) {
  p.pass(right, 122.8f);
  p.jump(1);
  p.hold(right, "the planet", [&] { return p.state().ground == p.game.scene().body("Planet"); });
  p.hold(right, "its underside", [&] { return p.state().up.y > 0.95f; });
  p.hold(right, "its top", [&] { return p.state().up.y < -0.95f; });
  p.hold(right, "its far side", [&] { return p.state().up.x > 0.95f; });
  p.hold({.jump = true}, 12);
  p.hold({.y = 1, .dash = true}, 12);
  p.hold({}, "the floor", [&] { return p.state().grounded && p.row() > 17; });
  if (p.column() < 136) {
    p.pass(right, 135);
    p.jump(1);
  }

  p.hold(right, "the bubble", [&] { return p.state().mode == CharacterMode::fly; });
  p.hold({.y = 1}, "the roof", [&] { return p.row() < 3.5f; });
  p.pass(right, 145.6f);
  p.land(0);
  p.pass(right, 146.3f);
  p.jump(0);
  p.pass(right, 147);
  p.land(0);
  p.hold({}, "the ferry to leave", [&] { return p.column_of("Ferry") > 150; });
  p.hold({}, "the ferry", [&] { return p.column_of("Ferry") < 149.05f; });

  p.pass(right, 148.4f);
  p.hold({}, "the far bank", [&] { return p.column_of("Ferry") > 156.9f; });
  p.hold(right, "the cannon", [&] { return p.state().mode == CharacterMode::manual; });
  p.hold(right, "the goal", [&] { return p.game.progress().won; });
}

}  // namespace

int main() {
  Player player;
  for (const auto part : {crouch_and_carry, climb_stomp_and_dash, swim_and_swing, scale_walls, orbit_fly_and_ride})
    part(player);
  std::printf("Reached the goal in %d steps.\n", static_cast<int>(player.world().step_count()));
}
