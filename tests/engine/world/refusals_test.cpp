// Every public call with bad values, with bad ids and at the wrong moment.
#include <cfenv>
#include <functional>
#include <limits>

#include "support/fixture.hpp"

namespace ledge::test {
namespace {

constexpr float nan = std::numeric_limits<float>::quiet_NaN(), infinity = std::numeric_limits<float>::infinity();

// What a number may not be, besides NaN and infinite.
enum class Rule { none, finite, bounded, not_negative, positive };

// The arguments of a call. With these defaults, and ids from `fill`, every call is good.
struct Arguments {
  World& world;
  BodyId body{}, image{};
  ShapeId shape{}, sensor{};
  JointId hinge{}, other_hinge{}, mouse{};
  float x = 1;
};

struct Call {
  std::string name;
  std::string takes;  // b, s or j for each kind of id, and ! when it changes the world.
  Rule rule;
  std::function<void(const Arguments&)> run;
};

#define CALL(name, takes, rule, ...)                  \
  Call {                                              \
    name, takes, Rule::rule, [](const Arguments& a) { \
      [[maybe_unused]] const float x = a.x;           \
      (void)(__VA_ARGS__);                            \
    }                                                 \
  }
#define WORLD(method, takes, rule, ...) CALL("World::" #method, takes, rule, a.world.method(__VA_ARGS__))
#define BODY(method, takes, rule, ...) CALL("Body::" #method, "b" takes, rule, a.world.body(a.body).method(__VA_ARGS__))
#define SHAPE(method, takes, rule, ...) \
  CALL("Shape::" #method, "s" takes, rule, a.world.shape(a.shape).method(__VA_ARGS__))
#define JOINT(method, takes, rule, ...) \
  CALL("Joint::" #method, "j" takes, rule, a.world.joint(a.hinge).method(__VA_ARGS__))
#define NEW_SHAPE(rule, ...) WORLD(create_shape, "b!", rule, a.body, __VA_ARGS__)
#define NEW_JOINT(rule, ...) WORLD(create_joint, "!", rule, {}, a.body, __VA_ARGS__)

template <class T>
std::vector<T>& scratch() {
  static std::vector<T> list;
  return list;
}

Convex disc(float x, float radius = 1) { return {.points = {Vec2{x, 0}}, .radius = radius}; }

// clang-format off
std::vector<Call> every_call() {
  return {
      WORLD(create_body, "!", bounded, {.position = {x, 0}}), WORLD(create_body, "!", finite, {.angle = x}),
      WORLD(create_body, "!", bounded, {.velocity = {0, x}}), WORLD(create_body, "!", bounded, {.angular_velocity = x}),
      WORLD(create_body, "!", not_negative, {.linear_damping = x}), WORLD(create_body, "!", bounded, {.gravity_scale = x}),
      WORLD(create_body, "!", not_negative, {.angular_damping = x}),

      NEW_SHAPE(positive, Circle{.radius = x}), NEW_SHAPE(bounded, Circle{.center = {x, 0}}),
      NEW_SHAPE(positive, Capsule{.radius = x}), NEW_SHAPE(bounded, Capsule{.a = {x, 0}}),
      NEW_SHAPE(bounded, Segment{.b = {0, x}}), NEW_SHAPE(positive, Box{.size = {1, x}}),
      NEW_SHAPE(bounded, Box{.center = {x, 0}}), NEW_SHAPE(finite, Box{.angle = x}), NEW_SHAPE(not_negative, Box{.radius = x}),
      NEW_SHAPE(bounded, Polygon{{{0, 0}, {1, 0}, {0, x}}}), NEW_SHAPE(not_negative, Polygon{{{0, 0}, {1, 0}, {0, 1}}, x}),
      NEW_SHAPE(bounded, Chain{{{0, 0}, {1, 0}, {2, x}}}), NEW_SHAPE(positive, Tiles{{"#"}, x}),
      NEW_SHAPE(not_negative, Box{}, {.density = x}), NEW_SHAPE(not_negative, Box{}, {.friction = x}),
      NEW_SHAPE(not_negative, Box{}, {.restitution = x}), NEW_SHAPE(bounded, Box{}, {.surface_speed = x}),
      NEW_SHAPE(not_negative, Box{}, {.rolling_resistance = x}),

      NEW_JOINT(bounded, Revolute{.anchor = {x, 0}}), NEW_JOINT(bounded, Revolute{.anchor_b = Vec2{x, 0}}),
      NEW_JOINT(finite, Revolute{.limits = {.lower = x}}), NEW_JOINT(bounded, Revolute{.motor = {x, 1}}),
      NEW_JOINT(not_negative, Revolute{.spring = {x, 1}}), NEW_JOINT(not_negative, Wheel{.spring = {1, x}}),
      NEW_JOINT(finite, Prismatic{.axis = {x, 0}}), NEW_JOINT(finite, Wheel{.axis = {0, x}}),
      NEW_JOINT(bounded, DistanceJoint{.anchor_b = {x, 0}}), NEW_JOINT(not_negative, DistanceJoint{.anchor_b = {1, 0}, .length = x}),
      NEW_JOINT(bounded, Weld{.anchor = {0, x}}), NEW_JOINT(not_negative, Weld{.angular_spring = {x, 1}}),
      NEW_JOINT(bounded, MotorJoint{.target = Pose{{x, 0}}}), NEW_JOINT(bounded, Mouse{.anchor = {x, 0}}),
      NEW_JOINT(bounded, Pulley{.ground_a = {x, 5}, .ground_b = {0, 5}}), NEW_JOINT(positive, Pulley{{}, {}, {0, 5}, {0, 5}, x}),
      WORLD(create_joint, "j!", bounded, Gear{a.hinge, a.other_hinge, x}),
      WORLD(create_image, "b!", bounded, a.body, {.to = {.pose = {{x, 0}}}}),
      WORLD(create_image, "b!", bounded, a.body, {.from = {.angular_velocity = x}}),
      WORLD(destroy, "b!", none, a.body), WORLD(destroy, "s!", none, a.shape), WORLD(destroy, "j!", none, a.hinge),

      WORLD(step, "!", not_negative, x), WORLD(set_gravity, "!", bounded, {x, 0}), WORLD(set_sleep, "!", none, false),
      WORLD(shift_origin, "!", bounded, {x, 0}), WORLD(explode, "!", bounded, {.position = {x, 0}}),
      WORLD(explode, "!", not_negative, {.radius = x}), WORLD(explode, "!", not_negative, {.falloff = x}),
      WORLD(explode, "!", bounded, {.impulse_per_length = x}),

      WORLD(cast_ray, "", bounded, {{x, 0}, {0, 1}}), WORLD(cast_ray_any, "", bounded, {{0, 0}, {0, x}}),
      WORLD(cast_ray_all, "", bounded, {{x, 0}, {0, 1}}, scratch<Hit>()), WORLD(cast_shape, "", bounded, {disc(x), {0, 1}}),
      WORLD(cast_shape, "", bounded, {disc(0), {0, x}}), WORLD(cast_shape_all, "", not_negative, {disc(0, x), {0, 1}}, scratch<Hit>()),
      WORLD(overlap_point, "", bounded, {x, 0}, scratch<ShapeId>()), WORLD(overlap_box, "", finite, {{0, 0}, {1, x}}, scratch<ShapeId>()),
      WORLD(overlap_shape, "", bounded, disc(x), scratch<ShapeId>()), WORLD(nearest, "", bounded, disc(x), 1),
      WORLD(nearest, "", finite, disc(0), x), WORLD(manifolds, "", bounded, disc(x), 1, scratch<Proximity>()),
      WORLD(manifolds, "", finite, disc(0), x, scratch<Proximity>()),

      BODY(set_pose, "!", bounded, {{0, x}}), BODY(set_pose, "!", finite, {{0, 0}, x}), BODY(set_position, "!", bounded, {x, 0}),
      BODY(nudge, "!", bounded, {{0, x}}), JOINT(axis, "", none, ),
      BODY(set_angle, "!", finite, x), BODY(set_velocity, "!", bounded, {x, 0}), BODY(set_angular_velocity, "!", bounded, x),
      BODY(move_towards, "!", bounded, {{x, 0}}, 1), BODY(move_towards, "!", positive, {}, x),
      BODY(apply_force, "!", bounded, {x, 0}), BODY(apply_force, "!", bounded, {1, 0}, {0, x}), BODY(apply_torque, "!", bounded, x),
      BODY(apply_impulse, "!", bounded, {0, x}), BODY(apply_impulse, "!", bounded, {1, 0}, {0, x}),
      BODY(apply_angular_impulse, "!", bounded, x), BODY(set_type, "!", none, BodyType::kinematic),
      BODY(set_mass, "!", positive, {.mass = x}), BODY(set_mass, "!", bounded, {.center = {x, 0}}),
      BODY(set_mass, "!", not_negative, {.inertia = x}), BODY(reset_mass, "!", none, ),
      BODY(set_linear_damping, "!", not_negative, x), BODY(set_angular_damping, "!", not_negative, x),
      BODY(set_gravity_scale, "!", bounded, x), BODY(set_locks, "!", none, {.x = true}), BODY(set_bullet, "!", none, true),
      BODY(wake, "!", none, ), BODY(sleep, "!", none, ), BODY(set_can_sleep, "!", none, false),
      BODY(set_enabled, "!", none, false), BODY(set_user_data, "!", none, 1),
      CALL("Body::set_image_map", "!", bounded, a.world.body(a.image).set_image_map({.to = {.velocity = {x, 0}}})),
      BODY(type, "", none, ), BODY(source, "", none, ), BODY(position, "", none, ), BODY(angle, "", none, ), BODY(pose, "", none, ),
      BODY(transform, "", none, ), BODY(previous_pose, "", none, ), BODY(center, "", none, ), BODY(bounds, "", none, ),
      BODY(velocity, "", none, ), BODY(angular_velocity, "", none, ), BODY(velocity_at, "", finite, {x, 0}), BODY(mass, "", none, ),
      BODY(linear_damping, "", none, ), BODY(angular_damping, "", none, ), BODY(gravity_scale, "", none, ), BODY(locks, "", none, ),
      BODY(is_bullet, "", none, ), BODY(is_awake, "", none, ), BODY(can_sleep, "", none, ), BODY(is_enabled, "", none, ),
      BODY(user_data, "", none, ), BODY(shapes, "", none, scratch<ShapeId>()), BODY(joints, "", none, scratch<JointId>()),
      BODY(contacts, "", none, scratch<Touch>()),

      SHAPE(set_density, "!", not_negative, x), SHAPE(set_material, "!", not_negative, {.friction = x}),
      SHAPE(set_material, "!", not_negative, {.restitution = x}), SHAPE(set_material, "!", bounded, {.surface_speed = x}),
      SHAPE(set_filter, "!", none, {.mask = 0}), SHAPE(set_sensor, "!", none, true), SHAPE(set_reports, "!", none, {.hit = true}),
      SHAPE(set_user_data, "!", none, 1), SHAPE(set_pre_solve, "!", none, false), SHAPE(set_tile, "!", none, 0, 0, false),
      SHAPE(body, "", none, ), SHAPE(source, "", none, ), SHAPE(kind, "", none, ), SHAPE(density, "", none, ),
      SHAPE(material, "", none, ), SHAPE(filter, "", none, ), SHAPE(is_sensor, "", none, ), SHAPE(reports, "", none, ),
      SHAPE(user_data, "", none, ), SHAPE(bounds, "", none, ), SHAPE(pieces, "", none, scratch<Convex>()),
      SHAPE(local_pieces, "", none, scratch<Convex>()), CALL("Shape::overlaps", "s", none, a.world.shape(a.sensor).overlaps(scratch<ShapeId>())), SHAPE(tile, "", none, 0, 0),

      JOINT(set_limits, "!", finite, {.upper = x}), JOINT(set_motor, "!", bounded, {x, 1}), JOINT(set_motor, "!", finite, {1, x}),
      JOINT(set_spring, "!", not_negative, {x, 1}), JOINT(set_rest, "!", bounded, x), JOINT(set_def, "!", finite, {.break_force = x}),
      CALL("Joint::set_target", "j!", bounded, a.world.joint(a.mouse).set_target({{x, 0}})),
      JOINT(kind, "", none, ), JOINT(body_a, "", none, ), JOINT(body_b, "", none, ), JOINT(anchor_a, "", none, ),
      JOINT(anchor_b, "", none, ), JOINT(angle, "", none, ), JOINT(translation, "", none, ), JOINT(limits, "", none, ),
      JOINT(motor, "", none, ), JOINT(spring, "", none, ), JOINT(reaction_force, "", none, ), JOINT(reaction_torque, "", none, ),
      JOINT(def, "", none, )};
}
// clang-format on

Arguments fill(TestWorld& world) {
  Arguments made{world};
  made.shape = world.shape_of(world.add_static({-2, -1}, Tiles{{"####"}}, {.pre_solve = true}));
  made.sensor = world.shape_of(world.add_static({0, 0}, Circle{}, {.sensor = true}));
  made.body = world.add_box({0, 0.5f});
  made.image = world.create_image(made.body, {.to = {.pose = {{50, 50}}}});
  made.hinge = world.create_joint({}, world.add_ball({5, 5}), Revolute{.anchor = {5, 5}});
  made.other_hinge = world.create_joint({}, world.add_ball({8, 5}), Revolute{.anchor = {8, 5}});
  made.mouse = world.create_joint({}, made.body, Mouse{.anchor = {0, 0.5f}});
  world.step(tick);
  return made;
}

std::vector<std::byte> state_of(const World& world) {
  Snapshot snapshot;
  world.save(snapshot);
  const std::span<const std::byte> bytes = snapshot.bytes();
  return {bytes.begin(), bytes.end()};
}

void check_refused(TestWorld& world, const Call& call, const Arguments& arguments, ErrorKind kind) {
  const std::vector<RecordedError> errors = world.errors_of([&] { call.run(arguments); });
  CHECK(errors.size() == 1);
  for (const RecordedError& error : errors) {
    CAPTURE(error.cause);
    CHECK(error.call == call.name);
    CHECK(!error.cause.empty());
    CHECK((error.kind == kind || (kind == ErrorKind::bad_value && error.kind == ErrorKind::over_limit)));
  }
}

// Runs `check(world, call, arguments)` for each call, in a new world.
template <class Check>
void for_every_call(Check check) {
  int row = 0;
  for (const Call& call : every_call()) {
    CAPTURE(call.name, ++row);
    TestWorld world;
    check(world, call, fill(world));
  }
}

TEST_CASE("Every call refuses a bad number, and changes nothing") {
  for_every_call([](TestWorld& world, const Call& call, Arguments arguments) {
    const std::vector<std::byte> before = state_of(world);
    for (const auto& [rule, value] : {std::pair{Rule::finite, nan},
                                      {Rule::finite, infinity},
                                      {Rule::finite, -infinity},
                                      {Rule::bounded, 1e30f},
                                      {Rule::not_negative, -1.f},
                                      {Rule::positive, 0.f}}) {
      if (call.rule < rule) continue;
      CAPTURE(value);
      arguments.x = value;
      check_refused(world, call, arguments, ErrorKind::bad_value);
      CHECK((state_of(world) == before));
    }
    arguments.x = 1;
    call.run(arguments);
    world.step(tick);
  });
}

TEST_CASE("Every call refuses a null, stale, foreign or made-up id, and changes nothing") {
  for_every_call([](TestWorld& world, const Call& call, const Arguments& stale) {
    if (call.takes.find_first_of("bsj") == std::string::npos) return;
    TestWorld other;
    const Arguments foreign = fill(other);
    const auto check_with = [&](BodyId body, ShapeId shape, JointId joint) {
      const std::vector<std::byte> before = state_of(world);
      CHECK((!world.contains(body) && !world.contains(shape) && !world.contains(joint)));
      check_refused(world, call, {world, body, {}, shape, shape, joint, stale.other_hinge, joint}, ErrorKind::bad_id);
      CHECK((state_of(world) == before));
    };
    check_with({}, {}, {});
    check_with(foreign.body, foreign.shape, foreign.hinge);
    check_with({~0U, 1}, {~0U, 1}, {~0U, 1});
    world.destroy(stale.body);
    world.destroy(stale.shape);
    world.destroy(stale.hinge);
    check_with(stale.body, stale.shape, stale.hinge);
    fill(world);
    check_with(stale.body, stale.shape, stale.hinge);
  });
}

TEST_CASE("Every call has the same effect in any rounding mode, and leaves the mode as it was") {
  for (const Call& call : every_call()) {
    CAPTURE(call.name);
    const auto effect = [&](int mode) {
      TestWorld world;
      Arguments arguments = fill(world);
      arguments.x = 0.7f;
      world.body(arguments.body).set_pose({{0.1f, 0.6f}, 0.3f});
      std::fesetround(mode);
      call.run(arguments);
      const volatile float one = 1, tiny = 1e-10f;
      const bool rounds_up = one + tiny > one;
      std::fesetround(FE_TONEAREST);
      CHECK(rounds_up == (mode == FE_UPWARD));
      return world.checksum();
    };
    CHECK(effect(FE_UPWARD) == effect(FE_TONEAREST));
  }
}

struct Mourner final : Module {
  Mourner(World&, std::function<void()> action) : hook(std::move(action)) {}
  std::string_view name() const override { return "mourner"; }
  void body_destroyed(BodyId) override { hook(); }
  std::function<void()> hook;
};

TEST_CASE("Hooks that may only read can make every read and no change; the others can make both") {
  const std::string hook = GENERATE("pre_solve", "accept_hit", "body_destroyed", "before_step", "after_step");
  CAPTURE(hook);
  for_every_call([&](TestWorld& world, const Call& call, const Arguments& arguments) {
    const bool refused = call.name == "World::step" || (call.takes.ends_with('!') && !hook.ends_with("_step"));
    bool called = false;
    const auto attempt = [&] {
      if (std::exchange(called, true)) return;
      if (!refused) return call.run(arguments);
      const std::uint64_t hash = world.hash();
      check_refused(world, call, arguments, ErrorKind::wrong_moment);
      CHECK(world.hash() == hash);
    };
    if (hook == "pre_solve") world.on_pre_solve([&](Contact&) { attempt(); });
    if (hook == "before_step") world.on_before_step([&](float) { attempt(); });
    if (hook == "after_step") world.on_after_step([&](float) { attempt(); });
    if (hook == "body_destroyed") {
      world.add<Mourner>(attempt);
      world.destroy(world.create_body());
    }
    if (hook == "accept_hit") {
      world.on_accept_hit([&](const PendingHit&) { return attempt(), true; });
      world.cast_ray({{1, 1}, {1, -1}}, {.as = world.shape_of(arguments.body)});
    }
    world.run(2);
    CHECK(called);
  });
}

}  // namespace
}  // namespace ledge::test
