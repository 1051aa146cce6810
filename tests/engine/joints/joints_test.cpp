// Every kind of joint.

#include "support/fixture.hpp"

namespace ledge::test {
namespace {

TEST_CASE("A pendulum keeps its period and most of its swing") {
  for_seeds(12, [](Random& random) {
    const float length = random.uniform(1, 5);
    const Vec2 start = polar(length, 0.2f - pi / 2);
    TestWorld world({.sleep = false});
    const Body bob = world.body(world.add_ball(start, 0.1f));
    world.create_joint({}, bob.id(), random.pick<JointGeometry>({Revolute{}, DistanceJoint{.anchor_b = start}}));
    std::vector<float> passes;
    float swing = 0;
    world.run(900, [&] {
      if (bob.previous_pose().position.x > 0 && bob.position().x <= 0)
        passes.push_back(tick * static_cast<float>(world.step_count()));
      if (world.step_count() > 600) swing = std::max(swing, bob.position().x);
    });
    REQUIRE(passes.size() >= 3);
    const float period = 2 * pi * std::sqrt(length / 10);
    CHECK((passes.back() - passes.front()) / static_cast<float>(passes.size() - 1) == near(period, 0.015 * period));
    CHECK(swing == near(start.x, 0.05 * start.x));
  });
}

// A unit box of mass 1 at the origin, joined to the world or to a turned static body, which must make no difference.
struct Rig {
  explicit Rig(const JointGeometry& geometry, Vec2 gravity = {0, -10}, const JointDef& def = {})
      : world({.gravity = gravity, .sleep = false}),
        base(GENERATE(false, true) ? world.create_body({.type = BodyType::static_, .position = {3, 4}, .angle = 1})
                                   : BodyId{}),
        body(world.body(world.add_box({0, 0}))),
        joint(world.joint(world.create_joint(base, body.id(), geometry, def))) {}

  TestWorld world;
  BodyId base;
  Body body;
  Joint joint;
};

TEST_CASE("A hinge's motor reaches its speed, and its angle counts whole turns") {
  Rig rig(Revolute{.motor = {5, 1000}});
  rig.world.run(180);
  CHECK(rig.body.angular_velocity() == near(5, 1e-3));
  CHECK(rig.joint.angle() == near(15, 0.05));
  CHECK(rig.joint.reaction_force() == near({0, 10}, 0.05));
  rig.joint.set_motor({0, 0.5f});  // Friction, on an inertia of 1/6.
  rig.world.run(60);
  CHECK(rig.body.angular_velocity() == near(2, 0.02));
  CHECK(rig.joint.reaction_torque() == near(-0.5, 0.01));
}

TEST_CASE("A hinge stops at its limits, also past a whole turn") {
  const float limit = GENERATE(0.f, 0.5f, 9.f), side = GENERATE(1.f, -1.f);
  Rig rig(Revolute{.limits = {-limit, limit}, .motor = {10 * side, 5}});
  rig.world.run(180);
  CHECK(rig.joint.angle() == near(side * limit, 0.01));
  rig.joint.set_limits({});
  rig.world.run(60);
  CHECK(side * rig.joint.angle() > limit + 5);
}

TEST_CASE("A spring has its frequency whatever the mass, and settles at its rest value") {
  const Spring spring{.hertz = 1, .damping = 0};
  const auto geometry = GENERATE_COPY(as<JointGeometry>(), Revolute{.spring = spring}, Prismatic{.spring = spring},
                                      Wheel{.spring = spring}, DistanceJoint{.anchor = {-2, 0}, .spring = spring});
  CAPTURE(geometry.index());
  Rig rig(geometry, {0, 0});
  rig.world.shape(rig.world.shape_of(rig.body.id())).set_density(GENERATE(1.f, 100.f));
  const auto coordinate = [&] {
    return rig.joint.kind() == JointKind::revolute ? rig.joint.angle() : rig.joint.translation();
  };
  const float start = coordinate();
  rig.joint.set_rest(start + 0.5f);
  rig.world.run(30);
  CHECK(coordinate() == near(start + 1, 0.04));
  rig.joint.set_spring({.hertz = 2, .damping = 1});
  rig.world.run(120);
  CHECK(coordinate() == near(start + 0.5f, 0.005));
}

TEST_CASE("A slider keeps to its axis, stops at its limit, and lifts what its motor can") {
  Rig rig(Prismatic{.anchor = {0.5f, 0}, .axis = {3, 4}, .limits = {-2, 1}});
  rig.world.run(120);
  CHECK(rig.body.position() == near({-1.2f, -1.6f}, 0.01));
  CHECK(rig.body.angle() == near(0, 0.005));
  rig.joint.set_motor({1, 7.5f});
  rig.world.run(60);
  CHECK(rig.joint.translation() == near(-2, 0.01));
  rig.joint.set_motor({1, 50});
  rig.world.run(60);
  CHECK(rig.joint.translation() == near(-1, 0.03));
  rig.world.run(180);
  CHECK(rig.joint.translation() == near(1, 0.01));
}

TEST_CASE("A rope is slack until it is taut, and a winch shortens it") {
  Rig rig(DistanceJoint{.anchor = {0, 1}, .limits = {.upper = 4}});
  rig.world.run(30);
  CHECK(rig.body.velocity().y == near(-5, 1e-3));
  rig.world.run(90);
  CHECK(rig.joint.translation() == near(4, 0.01));
  CHECK(rig.joint.reaction_force() == near({0, 10}, 0.1));
  rig.joint.set_motor({-1, 100});
  rig.world.run(60);
  CHECK(rig.joint.translation() == near(3, 0.03));
}

TEST_CASE("A weld holds a beam out, and reports the load") {
  Rig rig(Weld{.anchor = {-0.5f, 0}});
  rig.world.run(120);
  CHECK(rig.body.position() == near({0, 0}, 0.005));
  CHECK(rig.joint.reaction_force() == near({0, 10}, 0.05));
  CHECK(rig.joint.reaction_torque() == near(5, 0.05));
  rig.joint.set_spring({.hertz = 2});
  rig.world.run(120);
  CHECK(rig.body.angle() < -0.02f);
}

TEST_CASE("Separate anchors are pulled together") {
  const Vec2 anchor{2, 1}, on_body{0.5f, 0.5f};
  Rig rig(GENERATE_COPY(as<JointGeometry>(), Revolute{anchor, on_body}, Weld{anchor, on_body}));
  rig.body.set_angular_damping(5);
  rig.world.run(120);
  CHECK(rig.joint.anchor_a() == near(anchor, 1e-5));
  CHECK(rig.joint.anchor_b() == near(anchor, 0.005));
  CHECK(rig.body.transform() * on_body == near(anchor, 0.005));
}

TEST_CASE("A motor joint steers to a pose in its base's frame") {
  Rig rig(MotorJoint{}, {0, 0});
  rig.joint.set_target({{1, 2}, 0.5f});
  rig.world.run(120);
  const Pose base = rig.base ? rig.world.body(rig.base).pose() : Pose{};
  CHECK(rig.body.position() == near(base.transform() * Vec2{1, 2}, 0.005));
  CHECK(rig.body.angle() == near(base.angle + 0.5f, 0.005));
}

TEST_CASE("A motor joint without a spring is friction, the same in every direction") {
  Rig rig(MotorJoint{.max_force = 2, .max_torque = 0.5f, .spring = {}}, {0, 0});
  rig.body.set_velocity({3, 4});
  rig.body.set_angular_velocity(5);
  rig.world.run(60);
  CHECK(rig.body.velocity() == near({1.8f, 2.4f}, 0.02));
  CHECK(rig.body.angular_velocity() == near(2, 0.02));
}

TEST_CASE("A mouse joint wakes a body and drags it, with bounded force") {
  const float max_force = GENERATE(5.f, 1000.f);
  TestWorld world;
  world.add_floor();
  const Body crate = world.body(world.add_box({0, 0.5f}));
  const Joint mouse =
      world.joint(world.create_joint({}, crate.id(), Mouse{.anchor = {0, 0.7f}, .max_force = max_force}));
  world.run(90);
  mouse.set_target({{0, 5}});
  world.run(180);
  CHECK(mouse.anchor_b() == near({0, max_force > 10 ? 5 : 0.7f}, 0.03));
}

TEST_CASE("A pulley is Atwood's machine, and its rope can go slack") {
  const float ratio = GENERATE(1.f, 2.f);
  TestWorld world;
  const Body a = world.body(world.add_box({-2, 0}, {1, 1}, {.density = 3})), b = world.body(world.add_box({2, 0}));
  const Joint rope = world.joint(world.create_joint(a.id(), b.id(), Pulley{{-2, 0}, {2, 0}, {-2, 10}, {2, 10}, ratio}));
  world.run(60);
  const float fall = 10 * (3 - 1 / ratio) / (3 + 1 / (ratio * ratio));
  CHECK(a.velocity().y == near(-fall, 0.05));
  CHECK(b.velocity().y == near(fall / ratio, 0.05));
  CHECK(rope.translation() == near(10 + 10 * ratio, 0.01));
  a.set_velocity({0, 5});
  b.set_velocity({0, 5});
  world.run(6);
  CHECK(b.velocity().y == near(4, 0.05));
}

TEST_CASE("A gear couples hinges and sliders, and goes with either") {
  const bool rack = GENERATE(false, true);
  TestWorld world({.gravity = {0, 0}});
  const JointId first = world.create_joint({}, world.add_ball({0, 0}), Revolute{.motor = {4, 1000}});
  const BodyId driven = world.add_ball({3, 0});
  const JointId second = world.create_joint(
      {}, driven, rack ? JointGeometry(Prismatic{.anchor = {3, 0}, .axis = {0, 1}}) : Revolute{.anchor = {3, 0}});
  const JointId gear = world.create_joint(Gear{first, second, 2});
  world.run(180);
  CHECK(world.joint(first).angle() == near(12, 0.1));
  const float coordinate = rack ? world.joint(second).translation() : world.joint(second).angle();
  CHECK(world.joint(first).angle() + 2 * coordinate == near(0, 0.01));
  world.destroy(driven);
  CHECK(!world.contains(gear));
  CHECK(world.stats().joints == 1);
  world.run(2);
}

TEST_CASE("A car drives on sprung wheels") {
  TestWorld world;
  world.add_floor();
  const Body chassis = world.body(world.add_box({0, 1}, {3, 0.5f}));
  std::vector<JointId> axles;
  for (const float x : {-1.f, 1.f}) {
    axles.push_back(world.create_joint(chassis.id(), world.add_ball({x, 0.5f}),
                                       Wheel{.anchor = {x, 0.5f}, .limits = {-0.2f, 0.2f}, .motor = {-10, 2}}));
  }
  world.run(300);
  CHECK(chassis.velocity() == near({5, 0}, 0.05));
  for (const JointId axle : axles) CHECK(world.joint(axle).translation() == near(0.04, 0.03));
}

TEST_CASE("Joints between free bodies keep momentum") {
  const auto geometry =
      GENERATE(as<JointGeometry>(), Revolute{.anchor = {1, 0}, .limits = {-0.3f, 0.3f}},
               Prismatic{.limits = {-1, 1}, .motor = {1, 3}}, Wheel{.anchor = {2, 0}, .motor = {5, 1}},
               DistanceJoint{.anchor_b = {2, 0.4f}}, Weld{}, MotorJoint{});
  CAPTURE(geometry.index());
  TestWorld world({.gravity = {0, 0}});
  const Body a = world.body(world.add_body({.velocity = {1, 2}}, Box{})), b = world.body(world.add_box({2, 0}));
  world.create_joint(a.id(), b.id(), geometry);
  world.run(120);
  const auto spin = [](const Body& body) {
    return cross(body.position(), body.velocity()) + body.angular_velocity() / 6;
  };
  CHECK(a.velocity() + b.velocity() == near({1, 2}, 1e-3));
  CHECK(spin(a) + spin(b) == near(0, 0.1));
}

TEST_CASE("A joint breaks past its threshold, once, with an event") {
  const JointDef def =
      GENERATE(JointDef{.break_force = 15, .user_data = 7}, JointDef{.break_torque = 7.5f, .user_data = 7});
  Rig rig(Weld{.anchor = {-0.5f, 0}}, {0, 0}, def);
  std::vector<JointBreak> breaks;
  float gravity = 0;
  rig.world.run(200, [&] {
    for (const JointBreak& event : rig.world.events().joint_break) breaks.push_back(event);
    if (breaks.empty()) rig.world.set_gravity({0, -(gravity += 0.1f)});
  });
  CHECK(gravity == near(15, 0.3));
  REQUIRE(breaks.size() == 1);
  CHECK(breaks[0].joint == rig.joint.id());
  CHECK(breaks[0].body_b == rig.body.id());
  CHECK(breaks[0].user_data == 7);
  CHECK(breaks[0].force == near({0, 15}, 0.3));
  CHECK(!rig.world.contains(rig.joint.id()));
}

TEST_CASE("Joined bodies collide only when the joint says so") {
  TestWorld world;
  const BodyId floor = world.add_floor();
  const Body crate = world.body(world.add_box({0, 0.5f}));
  world.run(60);
  const Joint joint =
      world.joint(world.create_joint(floor, crate.id(), Prismatic{.axis = {0, 1}, .limits = {-0.4f, 1}}));
  world.run(90);
  CHECK(crate.position().y == near(0.1, 0.01));
  if (GENERATE(false, true)) {
    joint.set_def({.collide = true});
  } else {
    world.destroy(joint.id());
  }
  world.run(90);
  CHECK(crate.position().y == near(0.5, 0.01));
}

TEST_CASE("A long chain with a weight holds together, and so does a hub with many spokes") {
  const bool hub = GENERATE(false, true);
  TestWorld world;
  BodyId last = world.add_box({0, 0}, {1, 1}, {.density = 20, .filter = {.group = -1}});
  std::vector<JointId> joints{world.create_joint({}, last, Revolute{})};
  for (int i = 0; i < 40; ++i) {
    const Vec2 from = hub ? polar(0.5f, static_cast<float>(i)) : Vec2{0.5 * i, 0};
    const BodyId link = world.add_box(from + Vec2{0.25f, 0}, {0.5f, 0.2f},
                                      {.density = !hub && i == 39 ? 10.f : 1.f, .filter = {.group = -1}});
    joints.push_back(world.create_joint(last, link, Revolute{.anchor = from}));
    if (!hub) last = link;
  }
  world.run(600);
  for (const JointId joint : joints) CHECK(world.joint(joint).anchor_a() == near(world.joint(joint).anchor_b(), 0.05));
}

TEST_CASE("A small body on a long arm is held by a weld, a limit or a motor") {
  TestWorld world;
  const Body bead = world.body(world.add_body({.position = {3, 0}, .velocity = {0, -5}}, Circle{.radius = 0.05f}));
  const Joint joint = world.joint(world.create_joint(
      {}, bead.id(), GENERATE(as<JointGeometry>(), Weld{}, Revolute{.limits = {0, 1}}, Revolute{.motor = {0, 100}})));
  world.run(25);
  CHECK(bead.position() == near({3, 0}, 0.01));
  const double torque = 3 * 10 * bead.mass().mass;
  CHECK(joint.reaction_torque() == near(torque, 0.02 * torque));
}

TEST_CASE("Two bodies that are welded far from both spin as one, and gain no energy") {
  for_seeds(20, [](Random& random) {
    TestWorld world({.gravity = {0, 0}});
    const Body a = world.body(world.add_body({.velocity = random.point(5)}, random.loose_shape(0.05f)));
    const Body b = world.body(world.add_body({.position = {1, 0}}, random.loose_shape(0.3f)));
    world.create_joint(a.id(), b.id(), Weld{.anchor = 4.f * random.direction()});
    const float speed = glm::length(a.velocity());
    world.run(300);
    CHECK(glm::length(a.velocity()) <= speed);
    CHECK(glm::distance(a.position(), b.position()) == near(1, 0.005));
  });
}

TEST_CASE("A free hinge that is given a motor turns, and coasts once it is taken away") {
  TestWorld world;
  const Body wheel = world.body(world.add_ball({0, 0}));
  const Joint hinge = world.joint(world.create_joint({}, wheel.id(), Revolute{}));
  world.run(5);
  for (const float speed : {2.f, -3.f}) {
    hinge.set_motor({speed, 100});
    world.run(5);
    CHECK(wheel.angular_velocity() == near(speed, 1e-3));
  }
  hinge.set_motor({});
  wheel.set_angular_velocity(7);
  world.run(5);
  CHECK(wheel.angular_velocity() == near(7, 1e-3));
}

}  // namespace
}  // namespace ledge::test
