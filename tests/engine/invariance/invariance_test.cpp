// The same world, built another way, moves the same. The tag [many_seeds] runs each property on 10,000 further seeds.
#include "trial.hpp"

namespace ledge::test::invariance {
namespace {

using Cut = Build::Cut;

Build any_cut(Random& random) {
  return {.cut = random.pick({Cut::chain, Cut::tiles, Cut::parts, Cut::parts, Cut::parts}),
          .many_bodies = random.chance()};
}

template <class Vary>
int check_build(Random& random, const Vary& vary) {
  const Trial trial(random);
  Build build;
  vary(build);
  return check_alike(trial, build, random);
}

int cut_anyhow(Random& random) {
  return check_build(random, [&](Build& build) {
    build = any_cut(random);
    build.kinematic_share = random.pick({0.f, 0.5f, 1.f});
    if (build.kinematic_share == 1 && random.chance()) build.drift = random.point(2);
  });
}

int with_idle_extras(Random& random) {
  return check_build(random, [&](Build& build) {
    build = any_cut(random);
    build.hooked_share = random.pick({0.f, 0.5f, 1.f});
    build.idle_module = random.chance();
    build.mixed_filters = random.chance();
  });
}

int through_setters(Random& random) {
  return check_build(random, [&](Build& build) {
    build.by_setters = random.chance(0.7f);
    build.idle_setters = !build.by_setters || random.chance();
  });
}

int in_another_frame(Random& random) {
  return check_build(random, [&](Build& build) {
    build.mirrored = random.chance();
    if (random.chance(0.25f)) {
      build.origin = 20'000.f * random.pick({Vec2{1, 0}, Vec2{0, -1}, Vec2{-1, 1}});
      return;
    }
    build.turn = random.pick({0.f, pi, random.angle()});  // Mirrored and turned by pi, y is down.
    build.units_per_meter = random.pick({1.f, 16.f, 100.f});
  });
}

// A tower is made asleep, or falls asleep, crate by crate. Then its foot is taken from under it. One that fell
// asleep is pressed like a spring, which in a taller tower comes to more than 1 cm once it is let go.
int asleep_either_way(Random& random) {
  const int count = random.integer(2, 3), made_asleep_from = random.integer(0, count - 1), way = random.integer(0, 6);
  const BodyType shelf_type = random.pick({BodyType::static_, BodyType::kinematic});
  const float width = random.uniform(0.6f, 2);
  CAPTURE(count, made_asleep_from, way);
  // Of the lowest crate that is left. Higher ones add the few millimetres that each is pressed in by, or is not yet.
  const auto drop = [&](int first_asleep) {
    TestWorld world;
    const Body shelf = world.body(world.add_body({.type = shelf_type, .position = {0, -0.5f}}, Box{.size = {4, 1}}));
    std::vector<BodyId> crates;
    for (int i = 0; i <= count; ++i) {
      if (i == first_asleep) world.run(45);
      const BodyDef def{.position = {0, 0.5f + static_cast<float>(i)}, .awake = i < first_asleep};
      if (i < count) crates.push_back(world.add_body(def, Box{.size = {width, 1}}));
    }
    world.run(2);
    for (const BodyId crate : crates) REQUIRE(!world.body(crate).is_awake());
    const Body foot = world.body(crates[0]);
    const Shape shape = world.shape(world.shape_of(crates[0]));
    if (way == 0) foot.set_position({10, 0.5f});
    if (way == 1) world.destroy(crates[0]);
    if (way == 2) world.destroy(shape.id());
    if (way == 3) shape.set_filter({.mask = 0});
    if (way == 4) shape.set_sensor(true);
    if (way == 5) foot.set_enabled(false);
    if (way == 6 && shelf_type == BodyType::static_) shelf.set_position({10, 0});
    if (way == 6 && shelf_type == BodyType::kinematic) shelf.set_velocity({0, 1});
    world.run(20);
    return 0.5f - world.body(crates[way == 6 ? 0 : 1]).position().y + (way == 6 ? 0 : 1);
  };
  const float fallen = drop(count);
  CHECK(std::abs(fallen) > 0.3f);
  CHECK(drop(made_asleep_from) == near(fallen, 0.01));
  return 20;
}

// A block with an uneven top, as one outline, as tiles, or as a box for each column.
int weighed_and_blasted(Random& random) {
  const int columns = random.integer(2, 6);
  Polygon outline{{{columns, 0}, {0, 0}}};
  Tiles tiles{std::vector<std::string>(4)};
  std::vector<Geometry> boxes;
  for (int x = 0; x < columns; ++x) {
    const int height = random.integer(1, 4);
    outline.points.insert(outline.points.end(), {Vec2{x, height}, Vec2{x + 1, height}});
    for (int row = 0; row < 4; ++row) tiles.rows[static_cast<std::size_t>(row)] += 4 - row <= height ? '#' : '.';
    boxes.emplace_back(Box{{1, height}, Vec2{2 * x + 1, height} / 2.f});
  }
  const Explosion blast{.position = random.point(8), .radius = random.uniform(1, 6), .falloff = 12};
  const float angle = random.angle();
  const auto outcome = [&](const std::vector<Geometry>& parts) {
    TestWorld world;
    const Body body = world.body(world.create_body({.angle = angle}));
    for (const Geometry& part : parts) world.create_shape(body.id(), part);
    world.explode(blast);
    return std::tuple(body.mass(), body.velocity(), body.angular_velocity());
  };
  const auto [mass, velocity, spin] = outcome({outline});
  for (const std::vector<Geometry>& parts : {boxes, std::vector<Geometry>{tiles}}) {
    const auto [other_mass, other_velocity, other_spin] = outcome(parts);
    CHECK(other_mass.mass == near(mass.mass, 1e-3));
    CHECK(other_mass.center == near(mass.center, 1e-3));
    CHECK(other_mass.inertia == near(mass.inertia, 1e-2));
    CHECK(other_velocity == near(velocity, 0.01));
    CHECK(other_spin == near(spin, 0.01));
  }
  return velocity != Vec2{0, 0} ? 20 : 0;
}

// Each property returns how many telling steps it compared, so that it cannot pass by comparing none.
void check_property(int first_seed, int count) {
  const auto [name, property] =
      GENERATE(table<const char*, int (*)(Random&)>({{"cut anyhow", cut_anyhow},
                                                     {"idle extras", with_idle_extras},
                                                     {"setters", through_setters},
                                                     {"another frame", in_another_frame},
                                                     {"asleep", asleep_either_way},
                                                     {"mass and blast", weighed_and_blasted}}));
  INFO(name);
  int compared = 0;
  for (int seed = first_seed; seed < first_seed + count; ++seed) {
    CAPTURE(seed);
    Random random(static_cast<std::uint64_t>(seed));
    compared += property(random);
  }
  CHECK(compared > 15 * count);
}

TEST_CASE("The same world, built another way, moves the same") { check_property(0, 300); }
TEST_CASE("The same world moves the same on many more seeds", "[.][many_seeds]") { check_property(300, 10'000); }

}  // namespace
}  // namespace ledge::test::invariance
