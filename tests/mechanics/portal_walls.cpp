// Mouths in walls and floors, under gravity.
#include "portal_rig.hpp"

using namespace ledge;
using namespace ledge::test;

namespace {

// The height that a body's energy would lift its centre to, under a gravity of 10.
float energy_of(const ConstBody& body) {
  const float spin = body.angular_velocity();
  return body.mass().mass * (10 * body.center().y + glm::dot(body.velocity(), body.velocity()) / 2) +
         body.mass().inertia * spin * spin / 2;
}

// A torso with a head and four limbs of two parts each.
std::vector<BodyId> add_ragdoll(World& world, Vec2 at, Vec2 velocity, std::vector<JointId>& joints) {
  std::vector<BodyId> parts;
  const auto add = [&](BodyId parent, Vec2 from, Vec2 to, float radius) {
    parts.push_back(world.create_body({.position = at + from, .velocity = velocity}));
    world.create_shape(parts.back(), Capsule{{0, 0}, to - from, radius}, {.filter = {.group = -1}});
    if (parent)
      joints.push_back(world.create_joint(parent, parts.back(), Revolute{.anchor = at + from, .limits = {-1, 1}}));
    return parts.back();
  };
  const BodyId torso = add({}, {0, 0.3f}, {0, -0.3f}, 0.15f);
  add(torso, {0, 0.4f}, {0, 0.6f}, 0.12f);
  for (const float side : {-0.1f, 0.1f}) {
    for (const float y : {0.3f, -0.3f}) {
      add(add(torso, {side, y}, {2 * side, y - 0.35f}, 0.07f), {2 * side, y - 0.35f}, {2 * side, y - 0.7f}, 0.06f);
    }
  }
  return parts;
}

}  // namespace

TEST_CASE("A body that falls through a mouth is not reported to touch the floor around it") {
  for_seeds(20, [](Random& random) {
    PortalWorld world;
    world.add_holes(random.chance());
    world.add_body({.position = {random.uniform(-0.3f, 0.3f), random.uniform(1, 20)}}, random.upright_shape(0.3f));
    std::size_t crossings = 0, begins = 0;
    world.run(steps_in(3), [&] {
      crossings += world.portals.crossings().size();
      begins += world.events().contact_begin.size();
    });
    CHECK(crossings > 0);
    CHECK(begins == 0);
  });
}

TEST_CASE("A body slides into one wall and out of another without a bump") {
  for_seeds(60, [](Random& random) {
    PortalWorld world;
    const float rise = random.uniform(-5, 5);
    const float half = random.uniform(0.2f, 1);
    const float speed = random.uniform(1, random.pick({12.f, 40.f}));
    world.add_rooms(random.chance(), rise);
    const Geometry shape = random.upright_shape(half);
    const Locks locks{.rotation = random.chance() || std::holds_alternative<Capsule>(shape)};
    const BodyId slider =
        world.add_body({.position = {-3, half}, .velocity = {speed, 0}, .locks = locks}, shape, {.friction = 0});
    const int steps = steps_in(7 / speed);
    float bump = 0;
    world.run(steps, [&] {
      const Vec2 at = world.body(slider).position();
      bump = std::max(bump, std::abs(at.y - half - (at.x > 25 ? rise : 0)));
    });
    CHECK(world.body(slider).position() == near({47 + speed * static_cast<float>(steps) * tick, rise + half}, 0.02));
    CHECK(bump < 0.005f);
  });
}

TEST_CASE("Friction in a doorway is that of the floor") {
  const bool tiled = GENERATE(false, true);
  PortalWorld world;
  world.add_rooms(tiled, 2, {.friction = 0.2f});
  const BodyId crate = world.add_body({.position = {-2, 0.5f}, .velocity = {4, 0}}, Box{}, {.friction = 0.2f});
  world.run(150);
  CHECK(world.body(crate).position() == near({52, 2.5f}, 0.05));
}

TEST_CASE("A stack rests half through a doorway, sleeps, and wakes from either side") {
  const bool tiled = GENERATE(false, true);
  const float x = GENERATE(-0.6f, -0.01f, 0.f);
  CAPTURE(tiled, x);
  PortalWorld world;
  world.add_rooms(tiled);
  const BodyId plank = world.add_box({x, 0.25f}, {4, 0.5f});
  const BodyId near_crate = world.add_box({-0.2f, 1});
  const BodyId far_crate = world.add_box({50.9f, 1});
  world.run(120);
  const auto unfolded = [&](BodyId body) {
    const Vec2 at = world.body(body).position();
    return at.x > 25 ? at - Vec2{50, 0} : at;
  };
  CHECK(unfolded(plank) == near({x, 0.25f}, 0.01));
  CHECK(unfolded(near_crate) == near({-0.2f, 1}, 0.01));
  CHECK(unfolded(far_crate) == near({0.9f, 1}, 0.01));
  CHECK_FALSE(world.body(plank).is_awake());
  CHECK_FALSE(world.body(far_crate).is_awake());
  world.body(far_crate).apply_impulse({-1, 0});
  world.run(2);
  CHECK(world.body(near_crate).is_awake());
}

TEST_CASE("A plank that overhangs a drop beyond a doorway tips over the rim") {
  PortalWorld world;
  world.add_floor();
  world.add_static({0.5f, 3}, Box{.size = {1, 6}});
  world.add_static({49.5f, 10}, Box{.size = {1, 20}});
  world.portals.add({.a = {{0, 1.5f}, pi}, .b = {{50, 11.5f}, 0}, .width = 3});
  const BodyId plank = world.add_box({-0.3f, 0.1f}, {3, 0.2f});
  world.run(60);
  CHECK(world.body(plank).position() == near({-0.3f, 0.1f}, 0.01));
  world.add_box({50.9f, 10.5f}, {0.5f, 0.5f}, {.density = 3});
  world.run(400);
  CHECK(world.body(plank).position().x > 50);
  CHECK(world.body(plank).position().y < 1.6f);
}

TEST_CASE("A crate stands on the rim of a floor mouth only while its centre is over the floor") {
  const bool tiled = GENERATE(false, true);
  PortalWorld world;
  world.add_holes(tiled, 3);
  const BodyId safe = world.add_box({-1.6f, 0.5f});
  const BodyId bridge = world.add_box({10, 0.1f}, {3.4f, 0.2f});
  CHECK(world.count_crossings(120) == 0);
  CHECK(world.body(safe).position() == near({-1.6f, 0.5f}, 0.01));
  CHECK(world.body(bridge).position() == near({10, 0.1f}, 0.01));
  world.destroy(bridge);
  world.body(safe).set_position({-1.3f, 0.5f});
  CHECK(world.count_crossings(70) > 0);
}

TEST_CASE("A slab slides over a narrow floor mouth, and so does a body that may not pass") {
  const bool tiled = GENERATE(false, true);
  const auto [geometry, category] =
      GENERATE(table<Geometry, std::uint64_t>({{Box{.size = {3, 1}}, 1}, {Box{}, 2}, {Circle{}, 2}}));
  PortalWorld world;
  world.portals.set_mask(world.add_holes(tiled, 1.2f), 1);
  const BodyId body = world.add_body({.position = {-4, 0.5f}, .velocity = {4, 0}}, geometry,
                                     {.friction = 0, .filter = {.category = category}});
  CHECK(world.count_crossings(120) == 0);
  CHECK(world.body(body).position() == near({4, 0.5f}, 0.02));
}

TEST_CASE("A mouth works in a chain, and in a long wall although its angle was rounded") {
  const Geometry ground =
      GENERATE(Geometry{Chain{{{-100, 0}, {0.3f, 0}, {100, 0}}}}, Geometry{Box{.size = {200, 2}, .center = {0, -1}}});
  PortalWorld world;
  world.add_static({0, 0}, ground);
  world.portals.add({.a = {{0, 0}, 1.57f}, .b = {{10, 0}, 1.57f}, .width = 2});
  const BodyId crate = world.add_box({0, 3});
  CHECK(world.count_crossings(92) == 1);
  CHECK(world.body(crate).position() == near({10, 3}, 0.02));
}

TEST_CASE("A pile in a floor mouth gains no energy, and nothing ends up in the floor") {
  for_seeds(6, [](Random& random) {
    PortalWorld world;
    world.add_holes(random.chance(), 3);
    for (const float x : {-4.f, 14.f}) world.add_static({x, 10}, Box{.size = {1, 20}});
    std::vector<BodyId> bodies;
    for (int i = 0; i < 16; ++i) {
      const Vec2 at{static_cast<float>(i % 4) - 1.5f + (i % 8 < 4 ? 0.f : 10.f), 1 + static_cast<float>(i) / 4};
      bodies.push_back(world.add_body({.position = at, .angle = random.angle()}, random.loose_shape(0.45f)));
    }
    const auto energy = [&] {
      float sum = 0;
      for (const BodyId body : bodies) sum += energy_of(world.body(body));
      return sum;
    };
    const float initial = energy();
    float highest = 0;
    float lowest_center = 0;
    world.run(900, [&] {
      highest = std::max(highest, energy());
      for (const BodyId body : bodies) lowest_center = std::min(lowest_center, world.body(body).center().y);
    });
    CHECK(highest < 1.01f * initial);
    CHECK(energy() < 0.5f * initial);
    CHECK(lowest_center > -0.01f);
  });
}

TEST_CASE("A body that settles between two floor mouths stays on one side") {
  PortalWorld world;
  world.add_holes(false);
  const BodyId ball = world.add_body({.position = {0, 1}, .linear_damping = 2}, Circle{});
  world.run(600);
  CHECK(world.count_crossings(120) == 0);
  CHECK(world.body(ball).position().y == near(0, 0.005));
}

TEST_CASE("Bodies stay in a closed room, wherever its mouths are") {
  for_seeds(24, [](Random& random) {
    PortalWorld world;
    if (random.chance()) {
      std::vector<std::string> rows(12, "##........##");
      rows[0] = rows[1] = rows[10] = rows[11] = std::string(12, '#');
      world.add_static({-6, -6}, Tiles{rows});
    } else {
      for (const Vec2 at : {Vec2{-5, 0}, Vec2{5, 0}, Vec2{0, -5}, Vec2{0, 5}}) {
        world.add_static(at, Box{.size = at.x == 0 ? Vec2{12, 2} : Vec2{2, 12}});
      }
    }
    // On one wall side by side, at a corner, face to face, or on a floor and a far wall.
    const auto [a, b] = random.pick<std::pair<Mouth, Mouth>>({{{{-1.3f, -4}, pi / 2}, {{1.3f, -4}, pi / 2}},
                                                              {{{-4, -2.75f}, 0}, {{-4, 0}, 0}},
                                                              {{{-2.75f, -4}, pi / 2}, {{-4, -2.75f}, 0}},
                                                              {{{-4, -2.75f}, 0}, {{4, -2.75f}, pi}},
                                                              {{{0, -4}, pi / 2}, {{4, 1}, pi}}});
    CAPTURE(a.position, b.position);
    world.portals.add({.a = a, .b = b, .width = 2.5f});
    std::vector<BodyId> bodies;
    for (int i = 0; i < 12; ++i) {
      const Vec2 at{1.5f * static_cast<float>(i % 4) - 2, 1.5f * std::floor(static_cast<float>(i) / 4) - 1};
      bodies.push_back(
          world.add_body({.position = at, .velocity = random.point(15), .angular_velocity = random.uniform(-5, 5)},
                         random.loose_shape(0.5f), {.friction = 0.2f, .restitution = 0.5f}));
    }
    float farthest = 0;
    world.run(400, [&] {
      for (const BodyId body : bodies) {
        const Vec2 center = glm::abs(world.body(body).center());
        farthest = std::max({farthest, center.x, center.y});
      }
    });
    CHECK(farthest < 4.02f);
  });
}

TEST_CASE("A fast and spinning body that is aimed at a rim goes through the mouth or stays out of the wall") {
  for_seeds(4000, [](Random& random) {
    RandomPortal world(random, 3, random.pick({0.05f, 0.3f, 3.f}));
    const Vec2 way = polar(1, random.uniform(-1.25f, 1.25f));
    const Vec2 start = Vec2{0, 1.5f + random.uniform(-0.5f, 0.5f)} + random.uniform(2.5f, 4) * way;
    const BodyId body = world.add_body({.position = world.here(start),
                                        .angle = random.angle(),
                                        .velocity = world.here(-random.uniform(20, 120) * way),
                                        .angular_velocity = random.uniform(-1, 1) * random.pick({0.f, 20.f, 150.f})},
                                       random.loose_shape(random.uniform(0.1f, 0.5f)), {.restitution = 0.5f});
    int crossings = 0;
    for (int step = 0; step < 15; ++step) {
      crossings += world.count_crossings(1);
      const Mouth& mouth = crossings % 2 == 0 ? world.def.a : world.def.b;
      const Vec2 local = Rotation::of(-mouth.angle) * (world.body(body).center() - mouth.position);
      if (std::abs(local.y) > 5) break;  // Past the end of the wall.
      REQUIRE(local.x > -0.02f);
    }
  });
}

TEST_CASE("A ragdoll falls into a floor and out of a wall in one piece") {
  for_seeds(12, [](Random& random) {
    PortalWorld world;
    world.add_floor();
    world.add_static({19, 5}, Box{.size = {2, 10}});
    world.portals.add({.a = {{0, 0}, pi / 2}, .b = {{20, 3}, 0}, .width = 2});
    std::vector<JointId> joints;
    const Vec2 start{random.uniform(-0.5f, 0.5f), random.uniform(1.5f, 8)};
    const std::vector<BodyId> parts = add_ragdoll(world, start, {0, 0}, joints);
    world.body(parts[0]).set_angular_velocity(random.uniform(-8, 8));
    float stretch = 0;
    world.run(300, [&] {
      for (const JointId joint : joints) {
        stretch = std::max(stretch, glm::distance(world.joint(joint).anchor_a(), world.joint(joint).anchor_b()));
      }
    });
    CHECK(stretch < 0.15f);  // At the landing, where it moves 0.2 m a step.
    for (const JointId joint : joints)
      CHECK(world.joint(joint).anchor_a() == near(world.joint(joint).anchor_b(), 0.005));
    for (const BodyId part : parts) {
      CHECK(world.body(part).center().x > 20);
      CHECK(world.body(part).center().y == near(0.7, 0.7));
    }
  });
}

TEST_CASE("A tied rope hangs out of the far mouth, and falls out there when it is cut") {
  PortalWorld world;
  world.add_floor();
  world.add_static({19, 5}, Box{.size = {2, 10}});
  world.portals.add({.a = {{0, 0}, pi / 2}, .b = {{20, 8}, 0}, .width = 1});
  std::vector<BodyId> links;
  std::vector<JointId> joints;
  for (int i = 0; i < 10; ++i) {
    const float y = 1 + 0.4f * static_cast<float>(i);
    links.push_back(
        world.add_body({.position = {0, y + 0.2f}, .linear_damping = 1}, Capsule{{0, -0.2f}, {0, 0.2f}, 0.08f}));
    if (i > 0) joints.push_back(world.create_joint(links[links.size() - 2], links.back(), Revolute{.anchor = {0, y}}));
  }
  const JointId tether =
      world.create_joint({}, links.back(), DistanceJoint{.anchor = {0, 8}, .anchor_b = {0, 5}, .limits = {0, 7}});
  CHECK(world.count_crossings(600) == 0);
  const std::vector<Passage> passages = world.passages();
  const auto tip = std::ranges::find(passages, links[0], &Passage::body);
  REQUIRE(tip != passages.end());
  CHECK(world.body(tip->image).position().x == near(20.2, 0.15));
  CHECK(world.body(tip->image).position().y < 6);
  world.destroy(tether);
  CHECK(world.count_crossings(300) == 10);
  for (const BodyId link : links) CHECK(world.body(link).position().x > 20);
}

TEST_CASE("A car drives through a doorway") {
  PortalWorld world;
  world.add_rooms(GENERATE(false, true), 3);
  const BodyId chassis = world.add_box({-6, 0.8f}, {3, 0.5f});
  for (const float x : {-7.f, -5.f}) {
    world.create_joint(chassis, world.add_ball({x, 0.4f}, 0.4f), Wheel{.anchor = {x, 0.4f}, .motor = {-10, 20}});
  }
  world.run(60);
  float lurch = 0;
  world.run(120, [&] { lurch = std::max(lurch, glm::distance(world.body(chassis).velocity(), {4, 0})); });
  CHECK(world.body(chassis).position().x > 53);
  CHECK(lurch < 0.05f);
}

TEST_CASE("A platform pushes a row of crates through a doorway") {
  PortalWorld world;
  world.add_rooms(GENERATE(false, true));
  const float speed = GENERATE(1.f, 5.f);
  auto& platforms = world.add<Platforms>();
  const BodyId ram = world.add_body({.type = BodyType::kinematic, .position = {-8, 1}}, Box{.size = {1, 1.8f}});
  platforms.add(ram, {.path = {{-8, 1}, {-0.6f, 1}}, .speed = speed, .mode = PathMode::once});
  std::vector<BodyId> crates;
  for (const float x : {-6.f, -4.5f, -3.f}) crates.push_back(world.add_box({x, 0.5f}));
  std::size_t pinches = 0;
  world.run(steps_in(8 / speed + 1), [&] { pinches += platforms.events().pinch_begin.size(); });
  CHECK(pinches == 0);
  CHECK(platforms.state(ram).finished);
  for (const BodyId crate : crates) {
    CHECK(world.body(crate).position().x > 50);
    CHECK(world.body(crate).position().y == near(0.5, 0.01));
  }
}

TEST_CASE("A crate rides a lift while it is half through a mouth on it") {
  PortalWorld world;
  auto& platforms = world.add<Platforms>();
  const BodyId lift = world.add_body({.type = BodyType::kinematic}, Box{.size = {6, 1}, .center = {-2, -0.5f}});
  world.create_shape(lift, Box{.size = {1, 4}, .center = {0.5f, 2}});
  platforms.add(lift, {.path = {{0, 0}, {0, 4}}, .speed = 3, .delay = 0.5f});
  world.add_static({55, -0.5f}, Box{.size = {12, 1}});
  world.portals.add({.a = {{0, 1.5f}, pi, lift}, .b = {{50, 1.5f}, 0}, .width = 3});
  const BodyId crate = world.add_box({-0.3f, 0.5f}, {2, 1});
  float drift = 0;
  world.run(400, [&] {
    drift = std::max(drift, glm::distance(world.body(crate).position() - world.body(lift).position(), {-0.3f, 0.5f}));
  });
  CHECK(drift < 0.02f);
}

TEST_CASE("Closing, moving or removing a portal leaves a body whole, on the side of its centre") {
  const int way = GENERATE(range(0, 4));
  const bool has_crossed = GENERATE(false, true);
  CAPTURE(way, has_crossed);
  PortalWorld world;
  const PortalId door = world.add_rooms(true);
  const BodyId carrier = world.create_body({.type = BodyType::kinematic});
  world.portals.place(door, PortalEnd::b, {{50, 1.5f}, 0, carrier});
  const BodyId crate = world.add_box({has_crossed ? 50.2f : -0.2f, 0.5f}, {2, 1});
  world.run(60);
  REQUIRE(world.passages().size() == 1);
  if (way == 0) world.portals.set_open(door, false);
  if (way == 1) world.portals.remove(door);
  if (way == 2) world.portals.place(door, PortalEnd::a, {{-10, 0}, pi / 2});
  if (way == 3) world.destroy(carrier);
  CHECK(world.passages().empty());
  CHECK(world.portals.contains(door) == (way % 2 == 0));
  world.run(30);
  CHECK(world.body(crate).position() == near({has_crossed ? 51 : -1, 0.5f}, 0.01));
}

TEST_CASE("A hook that hangs over a rim beyond a doorway is lifted out of the floor when it closes") {
  PortalWorld world;
  world.add_floor();
  world.add_static({0.5f, 3}, Box{.size = {1, 6}});
  const PortalId door = world.portals.add({.a = {{0, 1.5f}, pi}, .b = {{50, 11.5f}, 0}, .width = 3});
  const BodyId hook =
      world.add_body({}, Polygon{{{-3, 0}, {0.2f, 0}, {0.2f, -0.7f}, {0.5f, -0.7f}, {0.5f, 0.3f}, {-3, 0.3f}}});
  world.run(60);
  CHECK(world.body(hook).position() == near({0, 0}, 0.01));
  world.portals.set_open(door, false);
  CHECK(world.body(hook).position() == near({-0.5f, 0.7f}, 0.01));
}

TEST_CASE("A portal that opens under a sleeping body takes it") {
  PortalWorld world;
  const PortalId hole = world.add_holes(true);
  world.portals.set_open(hole, false);
  const BodyId crate = world.add_box({0, 0.5f});
  world.run(90);
  REQUIRE_FALSE(world.body(crate).is_awake());
  world.portals.set_open(hole, true);
  CHECK(world.count_crossings(30) == 1);
}

TEST_CASE("A mouth on a dynamic body takes the weight that rests on its rims") {
  PortalWorld world;
  const BodyId tray =
      world.add_body({.locks = {.x = true, .rotation = true}}, Box{.size = {4, 0.25f}, .center = {0, -0.125f}});
  const JointId rod = world.create_joint({}, tray, DistanceJoint{.anchor = {0, -5}, .anchor_b = {0, 0}});
  world.portals.add({.a = {{0, 0}, pi / 2, tray}, .b = {{50, 0}, -pi / 2}, .width = 1});
  const BodyId ball = world.add_ball({0, 0.6f}, 0.6f);
  world.run(120);
  CHECK(world.body(ball).position() == near({0, std::sqrt(0.36f - 0.25f)}, 0.01));
  CHECK(world.joint(rod).reaction_force().y == near(10 * (1 + 0.36 * pi), 0.2));
}
