// What can be set can be read back, in the form that makes it again.
#include "support/churn.hpp"
#include "support/fixture.hpp"

namespace ledge::test {
namespace {

template <class Kind>
Kind read_back(const Kind& geometry) {
  TestWorld world;
  return std::get<Kind>(
      world.shape(world.shape_of(world.add_body({.position = {3, 4}, .angle = 1}, geometry))).geometry());
}

TEST_CASE("Each kind of geometry is read back") {
  CHECK(read_back(Circle{2, {1, -1}}).center == Vec2{1, -1});
  CHECK(read_back(Capsule{{0, 1}, {2, 3}, 0.25f}).b == Vec2{2, 3});
  CHECK(read_back(Segment{{0, 1}, {2, 3}}).a == Vec2{0, 1});
  CHECK(read_back(Box{.size = {2, 0.3f}}).size == Vec2{2, 0.3f});
  const Box box = read_back(Box{{0.5f, 4}, {1, 2}, -2.5f, 0.1f});
  CHECK(box.size == near({0.5f, 4}, 1e-5));
  CHECK(box.center == near({1, 2}, 1e-5));
  CHECK(box.angle == near(-2.5, 1e-5));
  CHECK(box.radius == 0.1f);

  const std::vector<Vec2> notched{{0, 0}, {9, 0}, {9, 9}, {5, 6}, {0, 9}}, hole{{1, 1}, {1, 2}, {2, 1}};
  const bool loop = GENERATE(false, true);
  const Chain chain = read_back(Chain{notched, loop});
  CHECK((chain.points == notched && chain.loop == loop));
  const Polygon polygon = read_back(Polygon{notched, 0.5f, {hole}});
  CHECK((polygon.points == notched && polygon.holes == std::vector(1, hole) && polygon.radius == 0.5f));
  const Tiles tiles = read_back(Tiles{{"#.#", "##"}, 2});
  CHECK((tiles.rows == std::vector<std::string>{"#.#", "##."} && tiles.size == 2));
}

TEST_CASE("A shape that is made from another's geometry has its mass") {
  for_seeds(200, [](Random& random) {
    TestWorld world;
    const BodyId original = world.add_body({}, random_geometry(random, true));
    const BodyId copy = world.add_body({}, world.shape(world.shape_of(original)).geometry());
    const Mass mass = world.body(original).mass();
    CHECK(world.body(copy).mass().mass == Approx(mass.mass).epsilon(1e-3));
    CHECK(world.body(copy).mass().center == near(mass.center, 1e-3));
  });
}

TEST_CASE("A body's given mass and pending load are read back") {
  TestWorld world;
  const Body body = world.body(world.add_box({0, 0}, {1, 1}, {.pre_solve = true}));
  CHECK(world.shape(world.shape_of(body.id())).def().pre_solve);
  CHECK(!body.custom_mass());
  body.set_mass({7, {0, 0}, 3});
  body.apply_force({2, 0}, {0, -1});
  CHECK((body.force() == Vec2{2, 0} && body.torque() == 2));
  body.set_type(BodyType::kinematic);
  CHECK(body.custom_mass().value_or(Mass{}).mass == 7);
  CHECK(body.def().type == BodyType::kinematic);
}

TEST_CASE("A joint that is made again in mid-motion goes on as the original does") {
  const std::vector<JointGeometry> kinds{
      Revolute{.anchor = {1, 0}, .limits = {-0.2f, 9}, .motor = {12, 500}},
      Revolute{.anchor = {1, 0}, .spring = {1, 0.5f}, .rest = 1},
      Prismatic{.anchor = {2, 0}, .axis = {1, 1}, .limits = {-1, 3}, .spring = {0.3f, 0.2f}, .rest = 0.5f},
      Wheel{.anchor = {2, 0}, .motor = {3, 5}, .spring = {1, 0.2f}, .rest = -1},
      DistanceJoint{.anchor = {0, 1}, .anchor_b = {2, 0}, .length = 1, .spring = {1, 0.2f}},
      DistanceJoint{.anchor = {0, 1}, .anchor_b = {2, 0}, .limits = {.upper = 5}},
      Weld{.anchor = {1, 0}, .linear_spring = {2, 0.3f}, .angular_spring = {0.5f, 0.2f}},
      MotorJoint{.target = Pose{{1, 3}, 2}, .max_force = 20, .max_torque = 1},
      Mouse{.anchor = {2.2f, 0}, .max_force = 15, .target = Vec2{5, 5}},
      Pulley{{0, 0}, {2, 0}, {0, 9}, {2, 9}, 2, 40}};
  for (const JointGeometry& kind : kinds) {
    CAPTURE(&kind - kinds.data());
    TestWorld world({.sleep = false}), other({.sleep = false});
    const BodyId a =
        world.add_body({.type = BodyType::kinematic, .angle = 0.4f, .angular_velocity = 0.3f}, Circle{0.1f});
    const BodyId b = world.add_body({.position = {2, 0}, .angle = -1}, Box{});
    const JointId joint = world.create_joint(a, b, kind);
    world.run(35);

    const BodyId new_a = other.add_body(world.body(a).def(), Circle{0.1f});
    const BodyId new_b = other.add_body(world.body(b).def(), Box{});
    const JointId remade = other.create_joint(new_a, new_b, world.joint(joint).geometry());
    CHECK(other.joint(remade).translation() == near(world.joint(joint).translation(), 1e-3));
    world.run(60);
    other.run(60);
    CHECK(other.body(new_b).position() == near(world.body(b).position(), 0.03));
    CHECK(wrap_angle(other.body(new_b).angle() - world.body(b).angle()) == near(0, 0.03));
  }
}

TEST_CASE("A gear is read back, and has no other geometry") {
  TestWorld world;
  const JointId first = world.create_joint({}, world.add_ball({0, 0}), Revolute{});
  const JointId second = world.create_joint({}, world.add_ball({3, 0}), Revolute{.anchor = {3, 0}});
  const ConstJoint gear = world.joint(world.create_joint(Gear{first, second, -2}));
  CHECK((gear.gear().first == first && gear.gear().second == second && gear.gear().ratio == -2));
  CHECK(world.refuses(ErrorKind::bad_value, "gear", [&] { gear.geometry(); }));
  CHECK(world.refuses(ErrorKind::bad_value, "gear", [&] { world.joint(first).gear(); }));
}

}  // namespace
}  // namespace ledge::test
