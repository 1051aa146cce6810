// One-way shapes are solid from one side and absent from every other.
#include "platform_scenes.hpp"

using namespace ledge;
using namespace ledge::test;

namespace {

// A one-way ledge of any make, whose solid side passes through the body's origin.
BodyId add_ledge(Level& level, Random& random, BodyDef def, float width = 8, const OneWayDef& one_way = {}) {
  if (def.type == BodyType::dynamic) def.type = BodyType::static_;
  const BodyId ledge = level.create_body(def);
  const float thickness = random.pick({0.1f, 1.f});
  const float part = width / 8;
  const int make = random.integer(0, 4);
  UNSCOPED_INFO("make " << make << ", thickness " << thickness);
  Chain chain{{{-width / 2, 0}}};
  for (float i = 0; i < 8; ++i) {
    const float left = -width / 2 + i * part;
    chain.points.emplace_back(left + part, 0);
    if (make == 0)
      level.create_shape(ledge, Box{.size = {part, thickness}, .center = {left + part / 2, -thickness / 2}});
    if (make == 1) level.create_shape(ledge, Segment{{left, 0}, {left + part, 0}});
  }
  if (make == 2) level.create_shape(ledge, chain);
  if (make == 3) level.create_shape(ledge, Segment{{width / 2, 0}, {-width / 2, 0}});
  if (make == 4) level.create_shape(ledge, Box{.size = {width, thickness}, .center = {0, -thickness / 2}});
  return level.one_way(ledge, one_way);
}

BodyId add_walker(Level& level, Random& random, float x, float feet, const ShapeDef& shape = {}) {
  const float half = random.uniform(0.2f, 1);
  return level.add_upright({x, feet + half}, random.upright_shape(half), shape);
}

void jump(Level& level, BodyId body, float height) { level.body(body).set_velocity({0, std::sqrt(20 * height)}); }

}  // namespace

TEST_CASE("a jump is undisturbed, and ends on the ledge only if the feet cleared it") {
  for_seeds(60, [](Random& random) {
    Level level;
    level.add_floor();
    const BodyId jumper = add_walker(level, random, random.uniform(-2, 2), 0);
    const float top = random.uniform(3.2f, 4);
    add_ledge(level, random, {.position = {0, top}});
    const float margin = random.pick({-0.2f, -0.05f, -0.012f, 0.012f, 0.2f});
    jump(level, jumper, top + margin);
    CHECK(level.most(150, [&] { return level.feet(jumper); }) == near(top + margin, 0.002));
    CHECK(level.feet(jumper) == near(margin > 0 ? top : 0, 0.003));
  });
}

TEST_CASE("nothing falls through, at any speed or spin, even when the ledge moves") {
  for_seeds(80, [](Random& random) {
    Level level;
    const float rise = random.chance() ? 0 : random.uniform(-3, 3);
    const BodyId ledge = add_ledge(
        level, random, {.type = rise == 0 ? BodyType::static_ : BodyType::kinematic, .velocity = {0, rise}}, 200);
    const BodyDef def{.position = {random.uniform(-1, 1), random.uniform(3, 5)},
                      .angle = random.angle(),
                      .velocity = {0, -random.uniform(0, random.pick({0.f, 10.f, 30.f, 150.f}))},
                      .angular_velocity = random.uniform(-20, 20)};
    const BodyId faller = level.add_body(def, random.loose_shape(random.uniform(0.15f, 1)));
    CHECK(level.most(180, [&] { return level.at(ledge).y - level.at(faller).y; }) < 0);
  });
}

TEST_CASE("a tumbling body whose corner swings into the next piece within a step is held") {
  Level level;
  const BodyId ledge = level.create_body({.type = BodyType::static_});
  for (float x = -20.25f; x < 20; x += 0.5f) level.create_shape(ledge, Segment{{x, 0}, {x + 0.5f, 0}});
  level.one_way(ledge);
  Polygon octagon;
  for (float i = 0; i < 8; ++i) octagon.points.push_back(polar(0.7063267f, i * pi / 4));
  const BodyId body = level.add_body({.position = {0.8387986f, 2.8161892f},
                                      .angle = 5.3816747f,
                                      .velocity = {-4.451697f, -15.893038f},
                                      .angular_velocity = -18.229407f},
                                     octagon);
  level.run(60, 1 / 30.f);
  CHECK(level.at(body).y > 0.6f);
}

TEST_CASE("a body whose feet are below the top passes through the ends") {
  for_seeds(60, [](Random& random) {
    Level level({.gravity = {0, 0}});
    add_ledge(level, random, {});
    const BodyId walker = add_walker(level, random, -7, -random.uniform(0.01f, 0.35f));
    const Vec2 velocity{random.uniform(2, 20), random.pick({0.f, -0.1f})};
    level.body(walker).set_velocity(velocity);
    level.run(steps_in(14 / velocity.x));
    CHECK(level.body(walker).velocity() == near(velocity, 1e-4));
  });
}

TEST_CASE("a body slides over the joins of a ledge, and on to solid ground, without a bump") {
  for_seeds(60, [](Random& random) {
    Level level;
    add_ledge(level, random, {});
    for (const float x : {-14.f, 14.f}) level.add_static({x, -2}, Box{.size = {20, 4}});
    const BodyId walker = add_walker(level, random, -6, 0, {.friction = 0});
    const float speed = random.uniform(1, 25);
    level.run(10);
    level.body(walker).set_velocity({speed, 0});
    CHECK(level.most(steps_in(12 / speed), [&] { return std::abs(level.feet(walker)); }) < 0.004f);
    CHECK(level.body(walker).velocity().x == near(speed, 0.01 * speed));
  });
}

TEST_CASE("a ledge bears a body under a heavy load, and lets it cross its joins") {
  for_seeds(10, [](Random& random) {
    Level level;
    add_ledge(level, random, {});
    const BodyId sled = level.add_upright({-3.5f, 0.2f}, Box{.size = {0.6f, 0.4f}}, {.friction = 0});
    const BodyId load = level.add_upright({-3.5f, 0.9f}, Box{}, {.density = 60, .friction = 0});
    level.run(60);
    CHECK(level.feet(sled) == near(0, 0.005));
    for (const BodyId body : {sled, load}) level.body(body).set_velocity({3, 0});
    level.run(120);
    CHECK(level.at(sled) == near({2.5f, 0.2f}, 0.1));
  });
}

TEST_CASE("the solid side turns with the body, unless it is fixed in the world") {
  for_seeds(40, [](Random& random) {
    Level level({.gravity = {0, 0}});
    const float angle = random.angle();
    const Vec2 up = polar(1, angle + pi / 2);
    const bool fixed = random.chance();
    add_ledge(level, random, {.angle = angle}, 8,
              {.direction = fixed ? 3.f * up : Vec2{0, 1}, .fixed_in_world = fixed});
    const float side = random.sign();
    const Vec2 velocity = -side * random.uniform(3, 40) * up;
    const BodyId ball = level.add_body({.position = 3 * side * up, .velocity = velocity}, Circle{0.4f});
    level.run(90);
    if (side > 0) CHECK(level.at(ball) == near(0.4f * up, 0.03));
    if (side < 0) CHECK(level.body(ball).velocity() == near(velocity, 1e-4));
  });
}

TEST_CASE("a ledge comes down through a standing body, and lifts it on the way back") {
  for_seeds(30, [](Random& random) {
    Level level;
    level.add_floor();
    const BodyId stander = add_walker(level, random, 0, 0);
    const float speed = random.uniform(1, 5);
    const BodyId ledge =
        add_ledge(level, random, {.type = BodyType::kinematic, .position = {0, 4}, .velocity = {0, -speed}});
    CHECK(level.most(steps_in(5 / speed), [&] { return std::abs(level.feet(stander)); }) < 0.003f);
    level.body(ledge).set_velocity({0, speed});
    level.run(steps_in(5 / speed));
    CHECK(level.feet(stander) == near(level.at(ledge).y, 0.005));
  });
}

TEST_CASE("a drop goes down exactly one ledge, takes nobody else, and a jump gets back on") {
  for_seeds(40, [](Random& random) {
    Level level;
    const float pitch = random.pick({0.15f, 0.3f, 1.f, 3.f});
    for (float i = 0; i < 3; ++i) add_ledge(level, random, {.position = {0, -i * pitch}});
    const BodyId dropper = add_walker(level, random, random.uniform(-2, 1), 0);
    const BodyId other = level.add_box({3, 0.5f});
    level.run(90);
    CHECK(level.one_ways.drop(dropper));
    level.run(90);
    CHECK(level.feet(dropper) == near(-pitch, 0.003));
    CHECK(level.feet(other) == near(0, 0.003));
    jump(level, dropper, pitch + 0.1f);
    level.run(90);
    CHECK(level.feet(dropper) == near(0, 0.003));
  });
}

TEST_CASE("a drop works on the run, and from a moving ledge") {
  for_seeds(30, [](Random& random) {
    Level level;
    const Vec2 drift{0, random.uniform(-4, 4)};
    const BodyId ledge = add_ledge(level, random, {.type = BodyType::kinematic, .velocity = drift});
    const BodyId runner = add_walker(level, random, -3.5f, 0, {.friction = 0});
    level.body(runner).set_velocity(drift + Vec2{random.uniform(0, 12), 0});
    level.run(5);
    CHECK(level.one_ways.drop(runner));
    level.run(24);
    CHECK(level.feet(runner) - level.at(ledge).y == near(-0.8, 0.01));
  });
}

TEST_CASE("a drop that solid ground prevents is forgotten") {
  Level level;
  level.add_static({-2, -0.5f}, Box{.size = {4, 1}});
  level.one_way(level.add_static({2, 0}, Segment{{-2, 0}, {2, 0}}));
  const BodyId crate = level.add_upright({-2, 0.5f}, Box{}, {.friction = 0});
  CHECK_FALSE(level.one_ways.drop(crate));
  level.body(crate).set_position({0, 0.5f});
  CHECK(level.one_ways.drop(crate));
  level.run(30);
  level.body(crate).set_velocity({2, 0});
  level.run(60);
  CHECK(level.at(crate) == near({2, 0.5f}, 0.01));
}

TEST_CASE("a tolerance lifts on a jump that falls just short") {
  for_seeds(20, [](Random& random) {
    Level level;
    level.add_floor();
    add_ledge(level, random, {.position = {0, 3}}, 8, {.tolerance = 0.1f});
    const BodyId jumper = add_walker(level, random, random.uniform(-2, 2), 0);
    const float shortfall = random.pick({0.08f, 0.13f});
    jump(level, jumper, 3 - shortfall);
    CHECK(level.most(150, [&] { return level.feet(jumper); }) < 3.005f);
    CHECK(level.feet(jumper) == near(shortfall < 0.1f ? 3 : 0, 0.003));
    level.one_ways.drop(jumper);
    level.run(90);
    CHECK(level.feet(jumper) == near(0, 0.003));
  });
}

TEST_CASE("a body of several shapes does not hang by its head") {
  for_seeds(30, [](Random& random) {
    Level level;
    level.add_floor();
    add_ledge(level, random, {.position = {0, 3}});
    const BodyId figure = level.add_upright({random.uniform(-2, 2), 0.25f}, Box{.size = {0.2f, 0.5f}});
    level.create_shape(figure, random.pick<Geometry>({Circle{0.3f, {0, 1.2f}}, Box{{1.5f, 0.2f}, {0, 1.2f}}}));
    if (random.chance()) level.create_shape(figure, Box{{0.1f, 1}, {0, 0.7f}});
    jump(level, figure, random.uniform(1.8f, 2.9f));
    level.run(120);
    CHECK(level.feet(figure) == near(0, 0.003));
  });
}

TEST_CASE("a tilted plank lands on a ledge that is narrower than it is") {
  for_seeds(20, [](Random& random) {
    Level level;
    add_ledge(level, random, {}, 2);
    const BodyId plank =
        level.add_body({.position = {0, 2}, .angle = random.uniform(-0.3f, 0.3f)}, Box{.size = {5, 0.2f}});
    level.run(240);
    CHECK(level.feet(plank) == near(0, 0.01));
  });
}

TEST_CASE("a tile map is one-way row by row") {
  for_seeds(20, [](Random& random) {
    Level level;
    level.add_floor();
    level.one_way(level.add_static({-4, 3}, Tiles{{"########", "........", "########", "########"}}));
    const BodyId jumper = add_walker(level, random, random.uniform(-2, 2), 0);
    const auto [height, rest] = random.pick<std::pair<float, float>>({{4.5f, 0}, {5.5f, 5}, {6.9f, 5}, {7.2f, 7}});
    jump(level, jumper, height);
    level.run(180);
    CHECK(level.feet(jumper) == near(rest, 0.003));
  });
}

TEST_CASE("a one-way hill is crossed from above as a solid one is, and from below as if it were not there") {
  for_seeds(30, [](Random& random) {
    Level level;
    level.add_floor();
    const std::vector<Vec2> points{{0, 0}, {2, 0.4f}, {4, 1.5f}, {6, 1.5f}, {7, 1.2f}, {8, 2}, {12, 2}};
    const BodyId hill = level.add_static({0, 0}, Segment{points[0], points[1]});
    if (random.chance()) {
      level.create_shape(hill, Chain{{points.begin() + 1, points.end()}});
    } else {
      for (std::size_t i = 2; i < points.size(); ++i) level.create_shape(hill, Segment{points[i - 1], points[i]});
    }
    level.one_way(hill);
    const float way = random.sign();
    const BodyId walker =
        level.add_body({.position = {way > 0 ? -1 : 13, 0.4f}, .locks = {.rotation = random.chance()}},
                       random.upright_shape(0.4f), {.friction = 0});
    float highest = 0;
    for (int step = 0; step < 600 && way * (level.at(walker).x - 6) < (way > 0 ? 5 : 7); ++step) {
      level.body(walker).set_velocity({3 * way, level.body(walker).velocity().y});
      level.step(tick);
      highest = std::max(highest, level.feet(walker));
    }
    if (way > 0) CHECK(level.feet(walker) > 1.99f);
    if (way < 0) CHECK(highest < 0.02f);
  });
}

TEST_CASE("a loose one-way body rests on the level, and holds only what comes from above") {
  Level level;
  level.add_floor();
  const BodyId table = level.one_way(level.add_box({0, 0.5f}, {2, 1}));
  const BodyId cup = level.add_box({0, 3}, {0.3f, 0.3f});
  const BodyId ball = level.add_body({.position = {-3, 0.3f}, .velocity = {4, 0}}, Circle{0.3f}, {.friction = 0});
  level.run(90);
  CHECK(level.at(table) == near({0, 0.5f}, 0.003));
  CHECK(level.feet(cup) == near(1, 0.003));
  CHECK(level.at(ball).x == near(3, 0.003));
}

TEST_CASE("casts made for a shape see the same rule, and others see a solid shape") {
  Level level;
  const BodyId ledge = level.one_way(level.add_static({0, -0.5f}, Box{.size = {8, 1}}));
  const BodyId crate = level.add_box({20, 0});
  const QueryFilter as_crate{.as = level.shape_of(crate)};
  const auto cast = [&](Vec2 from, Vec2 move) {
    return level.cast_shape({Convex::of(Box{.center = from}), move}, as_crate).has_value();
  };
  CHECK(cast({0, 3}, {0, -5}));
  CHECK(cast({-9, 5}, {9, -9}));
  CHECK_FALSE(cast({0, -3}, {0, 5}));
  CHECK_FALSE(cast({-9, 0.4f}, {20, 0}));
  CHECK_FALSE(cast({0, 0.4f}, {0, -5}));
  CHECK(level.cast_ray({{0, 3}, {0, -3}}, as_crate));
  CHECK_FALSE(level.cast_ray({{0, -3}, {0, 3}}, as_crate));
  CHECK(level.cast_ray({{0, -3}, {0, 3}}));
  level.one_ways.remove(level.shape_of(ledge));
  CHECK(cast({0, -3}, {0, 5}));
}

TEST_CASE("a change of a ledge's rule wakes what rests on it") {
  Level level;
  const ShapeId floor = level.shape_of(level.add_floor());
  const BodyId crate = level.add_box({0, 0.5f});
  level.run(90);
  level.one_ways.add(floor);
  level.run(90);
  CHECK(level.feet(crate) == near(0, 0.003));
  level.one_ways.add(floor, {.direction = Vec2{-2, 0}});
  CHECK(level.one_ways.direction(floor) == near({-1, 0}, 1e-6));
  level.run(60);
  CHECK(level.feet(crate) < -4);
}

TEST_CASE("a bad one-way shape is refused with its cause") {
  Level level;
  const BodyId floor = level.add_floor();
  const ShapeId shape = level.shape_of(floor);
  OneWays& one_ways = level.one_ways;
  CHECK(level.refuses(ErrorKind::bad_value, "zero", [&] { one_ways.add(shape, {.direction = Vec2{0, 0}}); }));
  CHECK(level.refuses(ErrorKind::bad_value, "finite", [&] { one_ways.add(shape, {.direction = Vec2{NAN, 1}}); }));
  CHECK(level.refuses(ErrorKind::bad_value, "tolerance", [&] { one_ways.add(shape, {.tolerance = -1}); }));
  CHECK(level.refuses(ErrorKind::bad_id, "not one-way", [&] { one_ways.remove(shape); }));
  CHECK(level.refuses(ErrorKind::bad_value, "not dynamic", [&] { one_ways.drop(floor); }));
  one_ways.add(shape);
  level.destroy(shape);
  CHECK_FALSE(one_ways.contains(shape));
  CHECK(level.refuses(ErrorKind::bad_id, "stale", [&] { one_ways.add(shape); }));
}
