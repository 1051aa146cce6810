// ledge_soak [STEPS]: constant creation, removal, rollback and portal traffic in a closed room, by default for a
// million steps. Fails on any error, lost body, unpaired event or inexact rollback, or if memory keeps growing.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <deque>
#include <string>

#include "playground.hpp"
#include "support/ledger.hpp"

namespace ledge::test {
namespace {

// The game's side of the state, which is rolled back with the world.
struct Game {
  Random random{1};
  std::deque<BodyId> loose;
  Ledger ledger;
  long crossings = 0;

  void spawn(World& world) {
    // The damping bounds the speed of an endless fall.
    const BodyDef def{.position = {random.uniform(-10, 6), random.uniform(-2, 6)},
                      .angle = random.angle(),
                      .velocity = random.point(10),
                      .linear_damping = 0.2f};
    const BodyId body = loose.emplace_back(world.create_body(def));
    world.create_shape(body, random.loose_shape(random.uniform(0.2f, 0.6f)), {.restitution = random.pick({0.f, 0.5f})});
    if (!random.chance(0.1f)) return;
    const BodyId tail =
        loose.emplace_back(world.create_body({.position = def.position + Vec2{0.7f, 0}, .linear_damping = 0.2f}));
    world.create_shape(tail, Circle{.radius = 0.25f});
    world.create_joint(body, tail, Revolute{.anchor = def.position});
  }

  void step(World& world) {
    if (random.chance(0.15f)) spawn(world);
    for (; loose.size() > 40; loose.pop_front()) world.destroy(loose.front());
    if (random.chance(0.01f)) world.explode({.position = random.point(8), .radius = 5, .impulse_per_length = 3});
    world.step(1 / 60.f);
    ledger.record(world);
    crossings += std::ssize(world.find<Portals>()->crossings());
  }
};

// A body may be behind a wall only while it is in a portal.
void require_none_lost(const World& world, const Game& game) {
  std::vector<Passage> passages;
  world.find<Portals>()->passages(passages);
  for (const BodyId id : game.loose) {
    const Vec2 center = world.body(id).center();
    const bool inside = std::abs(center.x) < 12.1f && std::abs(center.y) < 8.1f;
    if (inside || std::ranges::count(passages, id, &Passage::body) > 0) continue;
    std::fprintf(stderr, "Step %lld: body %u is at (%g, %g)\n", static_cast<long long>(world.step_count()), id.index,
                 center.x, center.y);
    require(false, "every body is in the room");
  }
}

void soak(long steps) {
  World world(
      {.on_error = [](const Error& error) { require(false, ("no call fails: " + std::string(error.cause)).c_str()); }});
  add_mechanics(world);
  add_room(world);
  Game game;
  Snapshot snapshot;
  // The least in the second quarter and in the last, since what an impact takes is given back only later.
  std::size_t early_bytes = SIZE_MAX, final_bytes = SIZE_MAX;
  constexpr long period = 50, replayed = 5;
  for (long done = 0; done < steps; done += period) {
    world.save(snapshot);
    Game ahead = game;
    for (long i = 0; i < replayed; ++i) ahead.step(world);
    world.restore(snapshot);
    for (long i = 1; i <= period; ++i) {
      game.step(world);
      if (i == replayed) require(game.ledger.digest == ahead.ledger.digest, "a rollback repeats the run");
      require_none_lost(world, game);
    }
    require(game.ledger.unpaired == 0, "every event is paired");
    if (4 * done / steps == 1) early_bytes = std::min(early_bytes, world.stats().memory_bytes);
    if (4 * done / steps == 3) final_bytes = std::min(final_bytes, world.stats().memory_bytes);
  }
  std::printf("%ld steps, %d begins, %ld crossings; %zu bytes in the second quarter, and %zu in the last\n", steps,
              game.ledger.begins, game.crossings, early_bytes, final_bytes);
  require(game.crossings > steps / 100, "the portals are busy");
  require(final_bytes <= early_bytes + early_bytes / 4, "memory is flat");

  std::vector<BodyId> bodies;
  world.bodies(bodies);
  for (const BodyId body : bodies) {
    if (world.contains(body)) world.destroy(body);
  }
  world.step(1 / 60.f);
  game.ledger.record(world);
  require(game.ledger.unpaired == 0 && game.ledger.touches.empty() && game.ledger.overlaps.empty(),
          "every begin has had its end");
}

}  // namespace
}  // namespace ledge::test

int main(int argc, char** argv) { ledge::test::soak(argc > 1 ? std::stol(argv[1]) : 1'000'000); }
