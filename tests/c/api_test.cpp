// What the C API adds to the C++ one: errors, buffers, bulk calls, modules, and what a game lends to a world.
#include <ledge/ledge.h>

#include <cstddef>
#include <memory>
#include <new>
#include <string>
#include <thread>

#include "support/catch.hpp"

namespace {

using Catch::Contains;

constexpr float tick = 1 / 60.f;

template <auto destroy, class T>
auto own(T* handle) {
  return std::unique_ptr<T, decltype(destroy)>(handle, destroy);
}

// The call and cause of the latest failure, or nothing.
std::string failure(LedgeErrorKind kind = LEDGE_ERROR_KIND_BAD_VALUE) {
  LedgeError error;
  if (!ledge_take_error(&error)) return {};
  CHECK(error.kind == kind);
  return std::string(error.call) + ": " + error.cause;
}

// A world that counts its errors. Any that a test does not ask about fails it.
struct Fixture {
  explicit Fixture(LedgeWorldDef def = ledge_default_world_def(1)) {
    def.on_error = {[](void* count, const LedgeError*) { ++*static_cast<int*>(count); }, &errors};
    world = ledge_world_create(&def);
  }
  ~Fixture() {
    ledge_world_destroy(world);
    ledge_buffer_destroy(buffer);
    CHECK(failure().empty());
  }

  LedgeBodyId add_ball(LedgeVec2 position, LedgeBodyType type = LEDGE_BODY_TYPE_DYNAMIC) const {
    LedgeBodyDef def = ledge_default_body_def();
    def.type = type;
    def.position = position;
    const LedgeBodyId body = ledge_world_create_body(world, &def);
    LedgeGeometry ball{};
    ball.kind = LEDGE_GEOMETRY_CIRCLE;
    ball.circle = ledge_default_circle();
    ledge_world_create_shape(world, body, &ball, nullptr);
    return body;
  }
  void run(int steps) const {
    for (int i = 0; i < steps; ++i) ledge_world_step(world, tick);
  }

  int errors = 0;
  LedgeWorld* world = nullptr;
  LedgeBuffer* buffer = ledge_buffer_create();
};

TEST_CASE("The version is checked") {
  CHECK(ledge_check_version(LEDGE_VERSION_MAJOR, LEDGE_VERSION_MINOR));
  CHECK(!ledge_check_version(LEDGE_VERSION_MAJOR, LEDGE_VERSION_MINOR + 1));
  CHECK_THAT(failure(), Contains(ledge_version()));
  CHECK_THAT(ledge_version(),
             Catch::StartsWith(std::to_string(LEDGE_VERSION_MAJOR) + "." + std::to_string(LEDGE_VERSION_MINOR)));
}

TEST_CASE("Defaults scale with the length of a metre") {
  const Fixture f(ledge_default_world_def(32));
  CHECK(ledge_world_gravity(f.world).y == -320);
  CHECK(ledge_world_def(f.world).on_error.context == &f.errors);
}

TEST_CASE_METHOD(Fixture, "A null pointer, a bad enum or a bad count is an error like any other") {
  const LedgeBodyId body = add_ball({0, 0});
  const uint64_t before = ledge_world_checksum(world);

  ledge_body_set_pose(world, body, nullptr);
  CHECK(failure() == "Body::set_pose: pose is null");
  ledge_body_set_type(world, body, 7);
  CHECK(failure() == "Body::set_type: type is not a LedgeBodyType");
  LedgeBodyDef def = ledge_default_body_def();
  def.type = 3;
  CHECK(ledge_world_create_body(world, &def).index == 0);
  CHECK(failure() == "World::create_body: type is not a LedgeBodyType");

  LedgeGeometry geometry{};
  ledge_world_create_shape(world, body, &geometry, nullptr);
  CHECK_THAT(failure(), Contains("geometry has a kind"));
  geometry.kind = LEDGE_GEOMETRY_POLYGON;
  geometry.polygon = ledge_default_polygon();
  geometry.polygon.points = {nullptr, 3};
  ledge_world_create_shape(world, body, &geometry, nullptr);
  CHECK_THAT(failure(), Contains("points is null"));
  CHECK(ledge_world_bodies(world, nullptr).count == 0);
  CHECK_THAT(failure(), Contains("buffer is null"));
  ledge_world_on_after_step(world, nullptr, nullptr);
  CHECK_THAT(failure(), Contains("hook is null"));
  CHECK(errors == 7);
  CHECK(ledge_world_checksum(world) == before);

  LedgeConvex piece = ledge_default_convex();
  piece.count = LEDGE_CONVEX_MAX_POINTS + 1;
  ledge_convex_bounds(&piece);
  CHECK_THAT(failure(), Contains("count"));
  ledge_world_step(nullptr, tick);
  CHECK(failure() == "World::step: world is null");
  ledge_characters_jump(ledge_world_find_characters(world), body);
  CHECK_THAT(failure(), Contains("characters is null"));
}

TEST_CASE_METHOD(Fixture, "An error waits to be taken, on its own thread") {
  ledge_body_position(world, {});
  run(1);
  bool seen_elsewhere = true;
  std::thread([&] { seen_elsewhere = ledge_take_error(nullptr); }).join();
  CHECK(!seen_elsewhere);
  CHECK_THAT(failure(LEDGE_ERROR_KIND_BAD_ID), Contains("null"));
  CHECK(!ledge_take_error(nullptr));
}

TEST_CASE_METHOD(Fixture, "A result lasts in its buffer while another buffer is used") {
  for (int i = 0; i < 50; ++i) add_ball({2.f * static_cast<float>(i), 0});
  const auto inner = own<ledge_buffer_destroy>(ledge_buffer_create());
  const LedgeBodyIdArray bodies = ledge_world_bodies(world, buffer);
  REQUIRE(bodies.count == 50);
  for (uint32_t i = 0; i < bodies.count; ++i) {
    CHECK(ledge_world_bodies(world, inner.get()).count == 50 + i);
    CHECK(ledge_body_position(world, bodies.items[i]).x == 2.f * static_cast<float>(i));
    add_ball({0, 9});
  }
  // A result may be the input of the call that replaces it.
  CHECK(ledge_world_poses(world, bodies.items, bodies.count, buffer).items[49].position.x == 98);
}

TEST_CASE_METHOD(Fixture, "A bulk call does what its single calls do") {
  const LedgeBodyId bodies[] = {add_ball({0, 0}), {}, add_ball({5, 0})};
  const LedgeVec2 values[] = {{1, 2}, {3, 4}, {5, 6}};
  const LedgePose poses[] = {{{0, 1}, 0}, {}, {{5, 1}, 0}};
  Fixture single;
  for (const int i : {0, 2}) {
    const LedgeBodyId body = single.add_ball(ledge_body_position(world, bodies[i]));
    ledge_body_set_pose(single.world, body, &poses[i]);
    ledge_body_set_velocity(single.world, body, values[i]);
    ledge_body_apply_force(single.world, body, values[i]);
    ledge_body_apply_impulse(single.world, body, values[i]);
  }
  ledge_world_set_poses(world, bodies, poses, 3);
  ledge_world_set_velocities(world, bodies, values, 3);
  LedgeVec2 read[3];
  ledge_world_velocities(world, bodies, read, 3);
  CHECK((read[0].y == 2 && read[1].y == 0 && read[2].y == 6));
  ledge_world_apply_forces(world, bodies, values, 3);
  ledge_world_apply_impulses(world, bodies, values, 3);
  CHECK(errors == 5);
  CHECK(!failure(LEDGE_ERROR_KIND_BAD_ID).empty());

  const LedgeRay rays[] = {{{5, 5}, {5, -5}}, {{9, 5}, {9, -5}}};
  LedgeHit hits[2];
  CHECK(ledge_world_cast_rays(world, rays, hits, 2, nullptr) == 1);
  CHECK((hits[0].body.index == bodies[2].index && hits[1].shape.index == 0 && hits[1].fraction == 1));

  run(1);
  single.run(1);
  CHECK(ledge_world_hash(world) == ledge_world_hash(single.world));
}

// A module that counts steps, lets everything through what it hooks, and draws a dot.
struct Counter {
  struct Row {
    int32_t steps = 0;
    float added_later = 0.5f;
  };

  explicit Counter(uint32_t column_count) {
    const LedgeColumn list[] = {{"steps", LEDGE_COLUMN_TYPE_INTEGER, offsetof(Row, steps), 4},
                                {"added_later", LEDGE_COLUMN_TYPE_REAL, offsetof(Row, added_later), 4}};
    columns = ledge_columns_create(&row, sizeof row, list, column_count);
  }
  ~Counter() { ledge_columns_destroy(columns); }

  LedgeModuleDef def() {
    static constexpr auto of = [](void* context) -> Counter& { return *static_cast<Counter*>(context); };
    LedgeModuleDef made{};
    made.name = "counter";
    made.context = this;
    made.after_step = [](void* self, float) { ++of(self).row.steps; };
    made.pre_solve = [](void*, LedgeContact* contact) { ledge_contact_disable(contact); };
    made.accept_hit = [](void*, const LedgePendingHit*) { return false; };
    made.draw = [](void*, const LedgeDebugDraw* draw) { draw->point(draw->context, {3, 4}, LEDGE_DRAW_ROLE_MODULE); };
    made.save = [](void* self, LedgeWriter* out) {
      ledge_writer_write_rows(out, "state", of(self).columns, &of(self).row, 1);
    };
    made.restore = [](void* self, LedgeReader* in) {
      return ledge_reader_read_rows(in, "state", of(self).columns, &of(self).row, 1);
    };
    made.destroy = [](void* self) { ++of(self).destroyed; };
    return made;
  }

  Row row;
  LedgeColumns* columns;
  int destroyed = 0;
};

TEST_CASE("A module has hooks, draws, and keeps its state in snapshots and in files") {
  Counter old(1), current(2);
  {
    Fixture f;
    const LedgeModuleDef def = old.def();
    const LedgeModule* module = ledge_world_add_module(f.world, &def);
    CHECK(ledge_module_context(ledge_world_find_module(f.world, "counter")) == &old);
    CHECK(ledge_world_add_module(f.world, &def) == nullptr);
    CHECK_THAT(failure(), Contains("name"));

    const LedgeBodyId floor = f.add_ball({0, 0}, LEDGE_BODY_TYPE_STATIC), ball = f.add_ball({0, 1});
    ledge_shape_set_hooked(f.world, ledge_body_shapes(f.world, floor, f.buffer).items[0], module, true);
    f.run(40);
    CHECK(ledge_body_position(f.world, ball).y < -1);

    float dot = 0;
    const LedgeDebugDraw draw{nullptr, nullptr,
                              [](void* to, LedgeVec2 at, LedgeDrawRole) { *static_cast<float*>(to) = at.y; }, &dot};
    ledge_world_draw(f.world, &draw, nullptr);
    CHECK(dot == 4);

    const auto snapshot = own<ledge_snapshot_destroy>(ledge_snapshot_create());
    ledge_world_save(f.world, snapshot.get());
    f.run(5);
    ledge_world_restore(f.world, snapshot.get());
    CHECK(old.row.steps == 40);

    Fixture later;
    const LedgeModuleDef later_def = current.def();
    ledge_world_add_module(later.world, &later_def);
    current.row.added_later = 9;
    const LedgeByteArray bytes = ledge_snapshot_bytes(snapshot.get());
    CHECK(!ledge_world_load(later.world, bytes.items, bytes.count - 1));
    CHECK(!failure(LEDGE_ERROR_KIND_BAD_DATA).empty());
    CHECK(ledge_world_load(later.world, bytes.items, bytes.count));
    CHECK((current.row.steps == 40 && current.row.added_later == 0.5f));
  }
  CHECK((old.destroyed == 1 && current.destroyed == 1));
}

TEST_CASE("Columns must lie within their row") {
  const float row = 0;
  const LedgeColumn column = GENERATE(LedgeColumn{"x", LEDGE_COLUMN_TYPE_REAL, 1, 4},
                                      LedgeColumn{"x", LEDGE_COLUMN_TYPE_REAL, 0, 2}, LedgeColumn{"x", 99, 0, 4});
  CHECK(ledge_columns_create(&row, sizeof row, &column, 1) == nullptr);
  CHECK(!failure().empty());
}

TEST_CASE("A world uses the game's memory and jobs, and no exception comes out of it") {
  struct Lender {
    std::size_t live = 0, most = SIZE_MAX;
    int jobs = 0;
  } lender;
  LedgeWorldDef def = ledge_default_world_def(1);
  def.threads = 2;
  def.jobs = {[](void* self, void (*job)(void*), void* context, int32_t count) {
                for (int32_t i = 0; i < count; ++i, ++static_cast<Lender*>(self)->jobs) job(context);
              },
              [](void*) {}, &lender};
  def.allocator = {[](void* self, size_t size, size_t alignment) -> void* {
                     Lender& from = *static_cast<Lender*>(self);
                     if (from.live + size > from.most) return nullptr;
                     from.live += size;
                     return ::operator new (size, std::align_val_t{alignment});
                   },
                   [](void* self, void* memory, size_t size, size_t alignment) {
                     static_cast<Lender*>(self)->live -= size;
                     ::operator delete (memory, std::align_val_t{alignment});
                   },
                   &lender};
  {
    Fixture f(def);
    for (int i = 0; i < 3000; ++i) f.add_ball({2.f * static_cast<float>(i), 0});
    f.run(2);
    CHECK(lender.jobs > 0);
    lender.most = lender.live;
    for (int i = 0; i < 100'000 && f.errors == 0; ++i) ledge_world_create_body(f.world, nullptr);
    CHECK(!failure(LEDGE_ERROR_KIND_OUT_OF_MEMORY).empty());
  }
  CHECK(lender.live == 0);

  def.jobs.wait = nullptr;
  CHECK(ledge_world_create(&def) == nullptr);
  CHECK_THAT(failure(), Contains("jobs"));
}

TEST_CASE("A world whose memory runs out at any moment refuses what follows, and can be destroyed") {
  for (int budget = 0; budget < 200; ++budget) {
    int left = budget;
    LedgeWorldDef def = ledge_default_world_def(1);
    def.allocator = {
        [](void* blocks, size_t size, size_t alignment) {
          return --*static_cast<int*>(blocks) < 0 ? nullptr : ::operator new (size, std::align_val_t{alignment});
        },
        [](void*, void* memory, size_t, size_t alignment) { ::operator delete (memory, std::align_val_t{alignment}); },
        &left};
    Fixture f(def);
    if (f.world != nullptr) {
      const auto add_some = [](void* fixture, float) {
        for (int i = 0; i < 20; ++i) static_cast<Fixture*>(fixture)->add_ball({0.9f * static_cast<float>(i), 0});
      };
      add_some(&f, 0);
      ledge_world_on_before_step(f.world, add_some, &f);
      f.run(2);
    }
    CHECK(ledge_take_error(nullptr) == (left < 0));
  }
}

TEST_CASE("A scene cannot be replaced or destroyed by its own hook, and its fixed step follows a load") {
  static constexpr const char* empty = R"({"version": 1, "bodies": []})";
  const auto scene = own<ledge_scene_destroy>(ledge_scene_create(nullptr));
  LedgeWorld* world = ledge_scene_world(scene.get());
  const auto fixed = own<ledge_fixed_step_destroy>(ledge_fixed_step_create(world, 0.25f, 1));
  const auto leave = [](void* self, float) {
    CHECK(!ledge_scene_parse(static_cast<LedgeScene*>(self), empty));
    ledge_scene_destroy(static_cast<LedgeScene*>(self));
  };
  ledge_world_on_after_step(world, leave, scene.get());
  CHECK(ledge_fixed_step_advance(fixed.get(), 0.25f) == 1);
  CHECK(!failure(LEDGE_ERROR_KIND_WRONG_MOMENT).empty());

  CHECK(ledge_scene_parse(scene.get(), empty));
  CHECK(ledge_fixed_step_advance(fixed.get(), 0.5f) == 2);
  CHECK(ledge_world_step_count(world) == 2);
}

TEST_CASE_METHOD(Fixture, "A fixed step calls back for each step") {
  const auto fixed = own<ledge_fixed_step_destroy>(ledge_fixed_step_create(world, 0.25f, 1));
  const auto step = [](void* target, float dt) { ledge_world_step(static_cast<LedgeWorld*>(target), dt); };
  CHECK(ledge_fixed_step_advance_with(fixed.get(), 0.625f, step, world) == 2);
  CHECK(ledge_world_step_count(world) == 2);
  CHECK(ledge_fixed_step_fraction(fixed.get()) == 0.5f);
}

TEST_CASE_METHOD(Fixture, "A scene's world and mechanics follow it from one load to the next") {
  const auto scene = own<ledge_scene_destroy>(ledge_scene_create(nullptr));
  LedgeWorld* inner = ledge_scene_world(scene.get());
  const LedgeCharacters* characters = ledge_world_find_characters(inner);
  REQUIRE(ledge_scene_parse(scene.get(), R"({"version": 1, "labels": [{"text": "Café", "position": [1, 2]}],
      "bodies": [{"name": "hero", "character": {}, "shapes": [{"circle": 1}]}]})"));
  const LedgeBodyId hero = ledge_scene_body(scene.get(), "hero");
  CHECK(ledge_characters_contains(characters, hero));
  CHECK(std::string(ledge_scene_name_of_body(scene.get(), hero, buffer)) == "hero");
  CHECK(std::string(ledge_scene_info(scene.get(), buffer).labels.items[0].text) == "Café");

  CHECK(!ledge_scene_parse(scene.get(), R"({"version": 1, "bodys": []})"));
  CHECK_THAT(failure(LEDGE_ERROR_KIND_BAD_DATA), Contains("bod"));
  CHECK(ledge_scene_step(scene.get()));
  const uint64_t hash = ledge_world_hash(inner);
  const LedgeByteArray saved = ledge_scene_save(scene.get(), buffer);
  CHECK(ledge_scene_step(scene.get()));
  CHECK(ledge_scene_resume(scene.get(), saved.items, saved.count));
  CHECK(ledge_world_hash(inner) == hash);

  ledge_world_destroy(inner);
  CHECK_THAT(failure(), Contains("belongs to a scene"));
}

}  // namespace
