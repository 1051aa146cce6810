// What the mechanics cost. The same bodies, moved by hand outside the timed step, are the baseline in either engine.
#include <ledge/ledge.hpp>

#include "suite.hpp"

namespace ledge::bench {
namespace {

// How many there are of each.
struct Cast {
  int platforms = 0;
  int runners = 0;   // Each has a lane of ten one-way shapes.
  int shafts = 0;    // Each is a pair of portals that three crates fall through for ever.
  bool busy = true;  // Otherwise there are no riders, characters or crates: nothing is near the mechanics.
};

constexpr int warm_up = 120;
constexpr int timed_steps = 600;
constexpr float run_speed = 4;
constexpr float jump_speed = 4;
constexpr float shaft_height = 9;

const Box deck{.size = {3, 0.5f}};
const Box crate{.size = {0.8f, 0.8f}};
const Box plank{.size = {1.5f, 0.2f}};
const Capsule figure{{0, -0.5f}, {0, 0.5f}, 0.4f};

// The middle of the `index`th cell of a grid. Each kind has a band of its own.
Vec2 cell(int band, int index) { return {1000 * band + 20 * (index % 40), 12 * (index / 40)}; }

struct Shuttle {
  explicit Shuttle(int index)
      : start(cell(-1, index)),
        velocity(Rotation::of(static_cast<float>(index)) * Vec2{2, 0}),
        leg_steps(90 + index % 60) {}

  BodyDef body() const { return {.type = BodyType::kinematic, .position = start}; }
  BodyDef rider() const { return {.position = start + Vec2{0, 0.65f}}; }

  Vec2 start;
  Vec2 velocity;
  int leg_steps;
};

struct Runner {
  int index;

  BodyDef body() const { return {.position = cell(0, index) + Vec2{0, 1}, .locks = {.rotation = true}}; }
  BodyDef ground(int tile) const {
    return {.type = BodyType::static_, .position = cell(0, index) + Vec2{1.5f * static_cast<float>(tile) - 6.75f, 0}};
  }
  float input(int step) const { return (step + index % 90) / 90 % 2 == 0 ? 1 : -1; }
  bool jumps(int step) const { return (step + index) % 180 == 179; }
};

BodyDef faller(int shaft, int place) {
  return {.position = cell(1, shaft) + Vec2{0, 1.5f + 3 * static_cast<float>(place)}, .linear_damping = 1};
}

template <class Before, class Step>
void time_steps(benchmark::State& state, Before before, Step step) {
  int count = 0;
  for (; count < warm_up; ++count) {
    before(count);
    step();
  }
  while (state.KeepRunning()) {
    before(count++);
    state.SetIterationTime(seconds_of(step));
  }
}

void with_mechanics(benchmark::State& state, const Cast& cast) {
  World world;
  auto& platforms = world.add<Platforms>();
  auto& one_ways = world.add<OneWays>();
  auto& portals = world.add<Portals>();
  auto& characters = world.add<Characters>();
  const auto add = [&](const BodyDef& def, const Geometry& geometry) {
    return world.create_shape(world.create_body(def), geometry);
  };

  for (int i = 0; i < cast.platforms; ++i) {
    const Shuttle shuttle(i);
    const Vec2 end = shuttle.start + shuttle.velocity * tick * static_cast<float>(shuttle.leg_steps);
    platforms.add(world.shape(add(shuttle.body(), deck)).body(), {.path = {shuttle.start, end}, .speed = 2});
    if (cast.busy) add(shuttle.rider(), crate);
  }
  std::vector<BodyId> runners;
  for (int i = 0; i < cast.runners; ++i) {
    for (int tile = 0; tile < 10; ++tile) one_ways.add(add(Runner{i}.ground(tile), plank));
    if (!cast.busy) continue;
    runners.push_back(world.shape(add(Runner{i}.body(), figure)).body());
    characters.add(runners.back(), {.speed = run_speed, .jump_height = jump_speed * jump_speed / 20});
  }
  for (int i = 0; i < cast.shafts; ++i) {
    portals.add({.a = {cell(1, i), pi / 2}, .b = {cell(1, i) + Vec2{0, shaft_height}, -pi / 2}, .width = 2});
    for (int place = 0; cast.busy && place < 3; ++place) add(faller(i, place), crate);
  }

  double crossings = 0;
  const auto play = [&](int step) {
    crossings += static_cast<double>(portals.crossings().size());
    for (int i = 0; i < std::ssize(runners); ++i) {
      characters.move(runners[i], Runner{i}.input(step));
      if (Runner{i}.jumps(step)) characters.jump(runners[i]);
    }
  };
  time_steps(state, play, [&] { world.step(tick); });
  state.counters["crossings"] = crossings;
  state.counters["fallen"] = static_cast<double>(
      std::ranges::count_if(runners, [&](BodyId runner) { return world.body(runner).velocity().y < -2 * jump_speed; }));
}

void by_hand(benchmark::State& state, const Cast& cast, MakeEngine make) {
  const std::unique_ptr<Engine> engine = make({});
  std::vector<Handle> decks;
  std::vector<Handle> riders;
  std::vector<Handle> runners;
  std::vector<Handle> fallers;
  for (int i = 0; i < cast.platforms; ++i) {
    decks.push_back(engine->add(Shuttle(i).body(), deck));
    if (cast.busy) riders.push_back(engine->add(Shuttle(i).rider(), crate));
  }
  for (int i = 0; i < cast.runners; ++i) {
    for (int tile = 0; tile < 10; ++tile) engine->add(Runner{i}.ground(tile), plank);
    if (cast.busy) runners.push_back(engine->add(Runner{i}.body(), figure, {.friction = 0}));
  }
  for (int i = 0; cast.busy && i < 3 * cast.shafts; ++i) fallers.push_back(engine->add(faller(i / 3, i % 3), crate));

  const auto play = [&](int step) {
    for (int i = 0; i < cast.platforms; ++i) {
      const Shuttle shuttle(i);
      if (step % shuttle.leg_steps != 0) continue;
      const Vec2 velocity = step / shuttle.leg_steps % 2 == 0 ? shuttle.velocity : -shuttle.velocity;
      engine->set_velocity(decks[i], velocity);
      if (cast.busy) engine->set_velocity(riders[i], velocity);
    }
    for (int i = 0; i < std::ssize(runners); ++i) {
      const float since_jump = static_cast<float>((step + i + 1) % 180) * tick;
      const float rise = step >= 180 && since_jump < jump_speed / 5 ? jump_speed - 10 * since_jump : 0;
      engine->set_velocity(runners[i], {run_speed * Runner{i}.input(step), rise});
    }
    for (int i = 0; i < std::ssize(fallers); ++i) {
      const Vec2 place = engine->transform(fallers[i]).position;
      if (place.y < cell(1, i / 3).y) engine->set_position(fallers[i], place + Vec2{0, shaft_height});
    }
  };
  time_steps(state, play, [&] { engine->step(); });
}

bool add_mechanics_benchmarks() {
  const std::pair<std::string, Cast> casts[] = {
      {"all", {1000, 1000, 100}},        {"all_x10", {10000, 10000, 1000}}, {"platforms", {.platforms = 1000}},
      {"characters", {.runners = 1000}}, {"portals", {.shafts = 100}},      {"idle", {1000, 1000, 100, false}},
  };
  for (const auto& [name, cast] : casts) {
    const auto add = [&subject = name](const char* variant, auto... trial) {
      benchmark::RegisterBenchmark(("mechanics/" + subject + "/" + variant).c_str(), trial...)
          ->UseManualTime()
          ->Unit(benchmark::kMicrosecond)
          ->Iterations(timed_steps);
    };
    add("ledge", with_mechanics, cast);
    add("ledge_by_hand", by_hand, cast, make_ledge);
#ifdef LEDGE_BENCH_BOX2D
    add("box2d", by_hand, cast, make_box2d);
#endif
  }
  return true;
}

[[maybe_unused]] const bool added = add_mechanics_benchmarks();

}  // namespace
}  // namespace ledge::bench
