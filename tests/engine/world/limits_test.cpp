// Refusals that need a particular situation, and the stated limits.
#include <limits>

#include "support/fixture.hpp"

namespace ledge::test {
namespace {

constexpr float nan = std::numeric_limits<float>::quiet_NaN();

TEST_CASE("A bad world setting is reported, and its default is used") {
  WorldDef def = GENERATE(WorldDef{.units_per_meter = 0, .gravity = {0, -10}, .bounce_speed = 1},
                          WorldDef{.gravity = {nan, 0}}, WorldDef{.substeps = 0}, WorldDef{.substeps = 1 << 30},
                          WorldDef{.bounce_speed = -1}, WorldDef{.threads = 0},
                          WorldDef{.threads = limits::threads + 1}, WorldDef{.max_simd = static_cast<Simd>(9)});
  int errors = 0;
  def.on_error = [&](const Error&) { ++errors; };
  World world(def);
  const BodyId body = world.create_body();
  world.step(1);
  CHECK(errors == 1);
  CHECK(world.body(body).position() == near({0, -5}, 1e-3));
}

TEST_CASE("Degenerate and oversized geometry is refused") {
  TestWorld world;
  const BodyId body = world.create_body();
  const auto refuses = [&](ErrorKind kind, const Geometry& geometry) {
    return world.refuses(kind, "create_shape", [&] { CHECK(!world.create_shape(body, geometry)); });
  };
  CHECK(refuses(ErrorKind::bad_value, Segment{{1, 1}, {1, 1}}));
  CHECK(refuses(ErrorKind::bad_value, Circle{.radius = limits::size / 2}));
  CHECK(refuses(ErrorKind::bad_value, Chain{}));
  CHECK(refuses(ErrorKind::bad_value, Chain{{{1, 1}, {1, 1}}}));
  CHECK(refuses(ErrorKind::bad_value, Polygon{}));
  CHECK(refuses(ErrorKind::bad_value, Tiles{}));
  CHECK(refuses(ErrorKind::over_limit, Chain{std::vector<Vec2>(limits::points + 1)}));
  CHECK(refuses(ErrorKind::over_limit, Polygon{std::vector<Vec2>(limits::points + 1)}));
  Tiles ragged{std::vector<std::string>(100'000)};
  ragged.rows[0].resize(100'000, '#');
  CHECK(refuses(ErrorKind::over_limit, ragged));
  CHECK(world.stats().shapes == 0);
}

TEST_CASE("A call that does not suit its object is refused") {
  TestWorld world;
  const BodyId wall = world.add_static({0, 0}, Tiles{{"##"}}), crate = world.add_box({5, 5});
  const Shape map = world.shape(world.shape_of(wall));
  const Joint weld = world.joint(world.create_joint({}, crate, Weld{}));
  const JointId hinge = world.create_joint({}, crate, Revolute{});
  const std::uint64_t hash = world.hash();
  const auto refuses = [&](const char* call, auto action) { return world.refuses(ErrorKind::bad_value, call, action); };
  CHECK(refuses("set_velocity", [&] { world.body(wall).set_velocity({1, 0}); }));
  CHECK(refuses("set_type", [&] { world.body(wall).set_type(static_cast<BodyType>(3)); }));
  CHECK(refuses("create_body", [&] { world.create_body({.type = static_cast<BodyType>(3)}); }));
  CHECK(refuses("set_image_map", [&] { world.body(crate).set_image_map({}); }));
  CHECK(refuses("create_image", [&] { world.create_image(wall, {}); }));
  CHECK(refuses("set_tile", [&] { map.set_tile(2, 0, true); }));
  CHECK(refuses("set_tile", [&] { map.set_tile(0, -1, true); }));
  CHECK(refuses("set_tile", [&] { world.shape(world.shape_of(crate)).set_tile(0, 0, true); }));
  CHECK(refuses("set_material", [&] { map.set_material({.restitution = 1.5f}); }));
  CHECK(refuses("set_motor", [&] { weld.set_motor({1, 1}); }));
  CHECK(refuses("set_limits", [&] { world.joint(hinge).set_limits({1, -1}); }));
  CHECK(refuses("set_target", [&] { weld.set_target({}); }));
  CHECK(refuses("create_joint", [&] { world.create_joint(crate, crate, Weld{}); }));
  CHECK(refuses("create_joint", [&] { world.create_joint({}, {}, Weld{}); }));
  CHECK(refuses("create_joint", [&] { world.create_joint({}, crate, Prismatic{.axis = {0, 0}}); }));
  CHECK(refuses("create_joint", [&] { world.create_joint({}, crate, Mouse{.max_force = -1}); }));
  CHECK(refuses("create_joint", [&] { world.create_joint(Gear{hinge, weld.id()}); }));
  CHECK(refuses("create_joint", [&] { world.create_joint(Gear{hinge, hinge}); }));
  CHECK(refuses("cast_shape", [&] { world.cast_shape({{.count = 9}, {1, 0}}); }));
  CHECK(refuses("nearest", [&] { world.nearest({.count = 0}, 1); }));
  CHECK(world.errors_of([&] { world.step(2 * limits::time_step); }).size() == 1);
  CHECK(world.errors_of([&] { world.on_before_step({}); }).size() == 1);
  CHECK(world.refuses(ErrorKind::bad_id, "create_joint", [&] { world.create_joint({77, 1}, crate, Weld{}); }));
  CHECK(world.refuses(ErrorKind::bad_id, "cast_ray", [&] { world.cast_ray({{0, 0}, {1, 0}}, {.as = {77, 1}}); }));
  CHECK(world.hash() == hash);
}

TEST_CASE("A contact refuses bad edits, and a hook cannot save or restore") {
  TestWorld world;
  world.add_floor({.pre_solve = true});
  const Body crate = world.body(world.add_box({0, 0.5f}));
  Snapshot snapshot;
  world.save(snapshot);
  world.on_pre_solve([&](Contact& contact) {
    for (const float bad : {nan, -1.f}) {
      CHECK(world.refuses(ErrorKind::bad_value, "set_friction", [&] { contact.set_friction(bad); }));
      CHECK(world.refuses(ErrorKind::bad_value, "set_restitution", [&] { contact.set_restitution(bad); }));
      CHECK(
          world.refuses(ErrorKind::bad_value, "set_max_friction_force", [&] { contact.set_max_friction_force(bad); }));
    }
    CHECK(world.refuses(ErrorKind::bad_value, "set_surface_speed", [&] { contact.set_surface_speed(nan); }));
    for (const Manifold& bad :
         {Manifold{.normal = {0, 1}, .count = 3}, Manifold{.count = 1}, Manifold{{0, 1}, {{{{nan, 0}, 0}}}, 1}}) {
      CHECK(world.refuses(ErrorKind::bad_value, "set_manifold", [&] { contact.set_manifold(bad); }));
    }
    CHECK(world.refuses(ErrorKind::wrong_moment, "save", [&] { world.save(snapshot); }));
    CHECK(world.refuses(ErrorKind::wrong_moment, "restore", [&] { world.restore(snapshot); }));
    CHECK(world.refuses(ErrorKind::wrong_moment, "on_pre_solve", [&] { world.on_pre_solve([](Contact&) {}); }));
    world.errors_of([&] { CHECK(!world.load(snapshot.bytes())); });
  });
  world.run(3);
  CHECK(crate.position() == near({0, 0.5f}, 0.005));
}

template <int number>
struct Numbered final : Module {
  explicit Numbered(World&) {}
  std::string_view name() const override { return own_name; }
  std::string own_name = std::to_string(number);
};

TEST_CASE("One module too many is refused") {
  TestWorld world;
  [&]<int... numbers>(std::integer_sequence<int, numbers...>) { (world.add<Numbered<numbers>>(), ...); }
  (std::make_integer_sequence<int, limits::modules>());
  CHECK(world.refuses(ErrorKind::over_limit, "add", [&] { world.add<Numbered<-1>>(); }));
  CHECK(world.find<Numbered<-1>>() == nullptr);
}

TEST_CASE("One body too many is refused") {
  TestWorld world;
  for (std::uint32_t i = 0; i < limits::bodies; ++i) world.create_body({.type = BodyType::static_});
  CHECK(world.refuses(ErrorKind::over_limit, "create_body", [&] { CHECK(!world.create_body()); }));
}

}  // namespace
}  // namespace ledge::test
