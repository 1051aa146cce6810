// What is joined stays joined, at default settings and under loads of up to a thousand links.
#include "rigid_scenes.hpp"

namespace ledge::test {
namespace {

TEST_CASE("A rope with a heavy load does not stretch, in metres or in pixels with y down") {
  const float unit = GENERATE(1.f, 32.f);
  const float ratio = GENERATE(1.f, 30.f, 1000.f);
  CAPTURE(unit, ratio);
  TestWorld world({.units_per_meter = unit, .gravity = {0, unit == 1 ? -10 : 10 * unit}});
  const Vec2 end{10 * unit, 0};
  const Chained rope = add_chain(world, {}, {0, 0}, end, 40, 0.1f * unit);
  const BodyId load = add_weight(world, end, ratio * world.body(rope.links[0]).mass().mass, 0.4f * unit);
  world.create_joint(rope.links.back(), load, Revolute{.anchor = end});
  float reach = 0;
  world.run(300, [&] { reach = std::max(reach, glm::length(world.body(load).position())); });
  CHECK(reach / end.x == near(1, 0.003));
}

TEST_CASE("A slack chain stops a falling load without stretching or throwing it back") {
  TestWorld world;
  const Chained chain = add_chain(world, {}, {0, 0}, {5, 0}, 20, 0.1f);
  const BodyId load = add_weight(world, {5, 0}, 25);
  world.create_joint(chain.links.back(), load, Revolute{.anchor = {5, 0}});
  world.body(load).set_velocity({-6, 3});
  const float energy = kinetic_energy(world, {load});
  world.run(300, [&] {
    REQUIRE(glm::length(world.body(load).position()) < 5.05f);
    REQUIRE(kinetic_energy(world, {load}) + 250 * world.body(load).position().y < energy + 15);
  });
}

TEST_CASE("Every kind of joint bears a thousand times the mass of the bodies that it joins") {
  const int kind = GENERATE(range(0, 6));
  CAPTURE(kind);
  TestWorld world;
  BodyId last;
  Vec2 at{0, 0};
  for (int i = 0; i < 6; ++i) {
    const Vec2 next = at - Vec2{0, 1};
    const BodyId body = add_weight(world, next, i == 5 ? 1000 : 1);
    const std::array<JointGeometry, 6> kinds{
        Weld{.anchor = at},
        DistanceJoint{.anchor = at, .anchor_b = next},
        DistanceJoint{.anchor = at, .anchor_b = next, .limits = {.upper = 1}},
        Prismatic{.anchor = next, .axis = {0, 1}, .limits = {0, 1}},
        Prismatic{.anchor = next, .axis = {0, 1}, .motor = {0, 2e4f}},
        Wheel{.anchor = next, .limits = {0, 0.5f}, .spring = {}},
    };
    world.create_joint(last, body, kinds[kind]);
    last = body;
    at = next;
  }
  world.run(120, [&] { REQUIRE(world.body(last).position() == near(at, 0.005)); });
}

TEST_CASE("A train of gears and a rack lift a heavy load") {
  TestWorld world;
  JointId driver, last;
  for (int i = 0; i < 4; ++i) {
    const Vec2 at{2 * i, 0};
    const JointId axle = world.create_joint({}, add_weight(world, at, 1), Revolute{.anchor = at});
    if (last) world.create_joint(Gear{last, axle, 1});
    if (!driver) driver = axle;
    last = axle;
  }
  const BodyId load = add_weight(world, {8, 0}, 1000);
  world.create_joint(Gear{last, world.create_joint({}, load, Prismatic{.anchor = {8, 0}, .axis = {0, 1}}), 2});
  world.joint(driver).set_motor({1, 1e6f});
  world.run(120);
  CHECK(world.body(load).position().y == near(1, 0.01));
}

TEST_CASE("Heavy loads balance over a pulley through light links") {
  TestWorld world;
  std::array<BodyId, 2> hooks, loads;
  for (int side = 0; side < 2; ++side) {
    const Vec2 top{4 * side, -2}, end = top - Vec2{0, 2};
    hooks[side] = add_weight(world, top, 1, 0.2f);
    loads[side] = add_weight(world, end, 1000);
    world.create_joint(add_chain(world, hooks[side], top, end, 4, 0.2f).links.back(), loads[side],
                       Revolute{.anchor = end});
  }
  world.create_joint(hooks[0], hooks[1], Pulley{{0, -2}, {4, -2}, {0, 0}, {4, 0}});
  world.run(120);
  for (const BodyId load : loads) CHECK(world.body(load).position().y == near(-4, 0.005));
}

TEST_CASE("A crane on wheels winds a load up, and its joints report the true forces") {
  TestWorld world;
  world.add_floor();
  const BodyId chassis = world.add_box({0, 1.2f}, {8, 0.6f}, {.density = 1000, .filter = no_self_collision});
  for (const float x : {-3.f, 3.f})
    world.create_joint(chassis, add_weight(world, {x, 0.5f}, 5, 0.5f),
                       Revolute{.anchor = {x, 0.5f}, .motor = {0, 1e5f}});
  const Vec2 tip{8, 9.5f};
  const Chained boom = add_chain(world, chassis, {0, 1.5f}, tip, 4, 0.3f, [](Vec2 at) { return Weld{.anchor = at}; });
  const BodyId hook = add_weight(world, {8, 3}, 0.5f, 0.1f);
  const JointId winch = world.create_joint(boom.links.back(), hook,
                                           DistanceJoint{.anchor = tip, .anchor_b = {8, 3}, .motor = {-1, 1e5f}});
  const Chained sling = add_chain(world, hook, {8, 3}, {8, 1}, 5, 0.1f);
  const BodyId load = world.add_box({8, 0.5f}, {1, 1}, {.density = 500, .filter = no_self_collision});
  const JointId shackle = world.create_joint(sling.links.back(), load, Revolute{.anchor = {8, 1}});
  world.run(120);
  CHECK(world.body(load).position() == near({8, 2.5}, 0.03));
  CHECK(world.joint(shackle).reaction_force() == near({0, 5000}, 50));
  CHECK(world.joint(boom.joints[0]).reaction_torque() == near(8 * 5007 + 4 * 34, 400));

  for (int step = 1; step <= 30; ++step, world.run(1)) world.joint(winch).set_motor({step / 30.f - 1, 1e5f});
  world.joint(winch).set_motor({});
  world.run(60);
  CHECK(world.body(load).position().y == near(2.74, 0.03));

  world.joint(shackle).set_break_force(5100);
  world.run(30);
  CHECK(world.contains(shackle));
  world.joint(shackle).set_break_force(4900);
  world.run(1);
  CHECK_FALSE(world.contains(shackle));
}

TEST_CASE("A lorry crosses a suspension bridge") {
  TestWorld world;
  for (const float x : {-10.f, 30.f})
    world.add_static({x, -0.875f}, Box{.size = {20, 2}}, {.filter = no_self_collision});
  const Chained deck = add_chain(world, {}, {0, 0}, {20, 0}, 20, 0.25f);
  std::vector<JointId> hinges = deck.joints;
  hinges.push_back(world.create_joint(deck.links.back(), {}, Revolute{.anchor = {20, 0}}));
  const auto cable_at = [](int i) { return Vec2{i, 2 + 0.04f * static_cast<float>((i - 10) * (i - 10))}; };
  BodyId last;
  for (int i = 0; i < 20; i += 2) {
    const BodyId link = add_bar(world, cable_at(i), cable_at(i + 2), 0.05f, {.filter = {.mask = 0}});
    hinges.push_back(world.create_joint(last, link, Revolute{.anchor = cable_at(i)}));
    if (i > 0) {
      const float length = cable_at(i).y;
      world.create_joint(link, deck.links[i],
                         DistanceJoint{.anchor = cable_at(i), .anchor_b = {i, 0}, .limits = {.upper = length}});
    }
    last = link;
  }
  hinges.push_back(world.create_joint(last, {}, Revolute{.anchor = cable_at(20)}));
  const BodyId lorry = world.add_box({-4, 1.3f}, {4, 0.8f}, {.density = 30});
  for (const float x : {-5.3f, -2.7f}) {
    const BodyId wheel = world.add_ball({x, 0.625f}, 0.5f, {.density = 10, .friction = 1});
    world.create_joint(lorry, wheel, Wheel{.anchor = {x, 0.625f}, .limits = {-0.1f, 0.1f}, .motor = {-8, 1000}});
  }
  world.run(480, [&] {
    REQUIRE(widest_gap(world, hinges) < 0.005f);
    REQUIRE(world.body(lorry).position().y > 0.7f);
  });
  CHECK(world.body(lorry).position().x > 24);
}

TEST_CASE("A catapult gives a stone the speed that its counterweight's fall pays for") {
  TestWorld world;
  const Chained arm = add_chain(world, {}, {0, 0}, {-4, 0}, 4, 0.1f, [](Vec2 at) -> JointGeometry {
    if (at.x == 0) return Revolute{.anchor = at, .limits = {-1, 0}};
    return Weld{.anchor = at};
  });
  const BodyId weight = add_weight(world, {1, 0}, 100);
  world.create_joint(arm.links[0], weight, Weld{.anchor = {0, 0}});
  world.create_shape(arm.links.back(), Box{.size = {0.05f, 0.5f}, .center = {0.5f, -0.25f}},
                     {.filter = no_self_collision});
  const BodyId stone = world.add_ball({-3.775f, 0.25f}, 0.2f, {.density = 4});
  std::vector<BodyId> bodies = arm.links;
  bodies.insert(bodies.end(), {weight, stone});
  const auto energy = [&] {
    float sum = kinetic_energy(world, bodies);
    for (const BodyId id : bodies) sum += 10 * world.body(id).mass().mass * world.body(id).center().y;
    return sum;
  };
  const float at_first = energy();
  while (world.joint(arm.joints[0]).angle() > -0.9f && world.step_count() < 60) world.run(1);
  CHECK(energy() == near(at_first, 15));  // Of about 800 J that the weight has given.
  const float spin = -world.body(weight).angular_velocity();
  world.run(8);
  CHECK(world.joint(arm.joints[0]).angle() == near(-1, 0.002));
  CHECK(glm::length(world.body(stone).velocity()) > 0.9f * 3.78f * spin);
}

TEST_CASE("A spring keeps its frequency in a chain that is solved exactly") {
  TestWorld world({.gravity = {0, 0}, .sleep = false});
  const Chained post = add_chain(world, {}, {0, 0}, {5, 0}, 5, 0.1f, [](Vec2 at) { return Weld{.anchor = at}; });
  const BodyId base = add_weight(world, {5, 0}, 1000);
  world.create_joint(post.links.back(), base, Weld{.anchor = {5, 0}});
  const BodyId bob = add_weight(world, {7, 0}, 1);
  world.create_joint(base, bob, DistanceJoint{.anchor = {5, 0}, .anchor_b = {7, 0}, .spring = {2, 0}});
  world.body(bob).set_velocity({1, 0});
  int crossings = 0;
  bool out = true;
  world.run(308, [&] { crossings += std::exchange(out, world.body(bob).position().x > 7) != out ? 1 : 0; });
  CHECK(crossings == 20);
}

TEST_CASE("Two hinges on one axis share a door's weight, with no force between them") {
  TestWorld world({.sleep = false});
  const Chained post =
      add_chain(world, {}, {3.3f, 7.1f}, {8.3f, 7.1f}, 5, 0.2f, [](Vec2 at) { return Weld{.anchor = at}; });
  const BodyId door = add_weight(world, {8.3f, 6.1f}, 50);
  const JointId first = world.create_joint(post.links.back(), door, Revolute{.anchor = {8.1f, 7.1f}});
  const JointId second = world.create_joint(post.links.back(), door, Revolute{.anchor = {8.5f, 7.1f}});
  world.run(60);
  for (const JointId hinge : {first, second}) CHECK(world.joint(hinge).reaction_force() == near({0, 250}, 15));
}

TEST_CASE("Past what can be solved exactly, a load stretches joints no further as time goes on") {
  TestWorld world({.sleep = false});
  constexpr int side = 36;
  std::vector<BodyId> knots;
  for (int i = 0; i < side * side; ++i) {
    const Vec2 at{i % side, -(i / side)};
    knots.push_back(add_weight(world, at, 0.1f));
    world.create_joint(i < side ? BodyId{} : knots[i - side], knots[i], Revolute{.anchor = at + Vec2{0, 0.5f}});
    if (i % side > 0) world.create_joint(knots[i - 1], knots[i], Revolute{.anchor = at - Vec2{0.5f, 0}});
  }
  const Vec2 at = world.body(knots[side * side - side / 2]).position();
  const BodyId load = add_weight(world, at, 1000);
  world.body(load).set_linear_damping(2);
  world.create_joint(knots[side * side - side / 2], load, Revolute{.anchor = at});
  world.run(360);
  const float sag = at.y - world.body(load).position().y;
  world.run(120);
  CHECK(sag < 10);
  CHECK(at.y - world.body(load).position().y == near(sag, 0.5));
}

TEST_CASE("A chain survives a load of a million links, a teleport, and ends that are pulled too far apart") {
  const int trial = GENERATE(0, 1, 2);
  CAPTURE(trial);
  TestWorld world;
  Chained chain = add_chain(world, {}, {0, 0}, {10, 0}, 20, 0.1f);
  const BodyId load = add_weight(world, {10, 0}, trial == 0 ? 5e4f : 5);
  chain.joints.push_back(world.create_joint(chain.links.back(), load, Revolute{.anchor = {10, 0}}));
  world.run(20);
  if (trial == 1) world.body(chain.links[10]).set_position({30, 20});
  if (trial == 2) {
    world.body(load).set_type(BodyType::static_);
    world.body(load).set_position({12, 0});
  }
  world.run(300);
  CHECK(widest_gap(world, chain.joints) < (trial == 2 ? 0.12f : 0.01f));
  CHECK(top_speed_of(world, chain.links) < (trial == 2 ? 1 : 40));
}

TEST_CASE("Exact solving repeats after a rollback or a load, on any instruction set and thread count", "[threads]") {
  const auto fill = [](TestWorld& world) {
    world.add_floor();
    for (int i = 0; i < 30; ++i) {
      const Vec2 top{6 * i - 90, 5}, end = top + Vec2{4.5f, 0};
      const Chained rope = add_chain(world, {}, top, end, 9 + i % 3, 0.1f);
      world.create_joint(rope.links.back(), add_weight(world, end, 1 + static_cast<float>(i)), Weld{.anchor = end});
      for (int level = 0; level < 4; ++level)
        world.add_box({top.x, 0.3f + 0.7f * level}, {0.6f, 0.6f},
                      {.density = level == 3 ? 50.f : 1.f, .restitution = i % 2 * 0.6f});
    }
  };
  TestWorld plain({.max_simd = Simd::scalar}), other({.threads = 2});
  fill(plain);
  fill(other);
  Snapshot snapshot;
  for (int step = 0; step < 100; ++step) {
    CAPTURE(step);
    if (step % 7 == 0) {
      other.save(snapshot);
      other.run(3);
      step % 2 == 0 ? other.restore(snapshot) : void(other.load(snapshot.bytes()));
    }
    plain.run(1);
    other.run(1);
    REQUIRE(plain.hash() == other.hash());
  }
}

}  // namespace
}  // namespace ledge::test
