// Live worlds are written as scene files, and come back the same.
#include <nlohmann/json.hpp>

#include "scene_fixture.hpp"
#include "support/churn.hpp"

namespace ledge::test {
namespace {

using Json = nlohmann::json;

// Numbers may differ by the rounding of a change of frame, and so a key may be at its default on one side only.
void require_alike(const Json& a, const Json& b, const std::string& path, double margin) {
  const auto is_small = [&](const Json& value) { return value.is_number() && std::abs(value.get<double>()) <= margin; };
  const auto is_nothing = [&](const Json& value) {
    return value.is_null() || is_small(value) || (value.is_array() && std::ranges::all_of(value, is_small));
  };
  if (a == b || (is_nothing(a) && is_nothing(b))) return;
  if (a.is_object() && b.is_object()) {
    for (const Json* side : {&a, &b}) {
      for (const auto& [key, value] : side->items()) {
        if (side == &a || !a.contains(key))
          require_alike(a.value(key, Json()), b.value(key, Json()), path + "." + key, margin);
      }
    }
  } else if (a.is_array() && b.is_array() && a.size() == b.size()) {
    for (std::size_t i = 0; i < a.size(); ++i) require_alike(a[i], b[i], path + "[" + std::to_string(i) + "]", margin);
  } else if (!a.is_number() || !b.is_number() || a.get<double>() != Approx(b.get<double>()).margin(margin)) {
    FAIL(path << " was " << a.dump() << " and came back as " << b.dump());
  }
}

// Returns the scene that `text` makes, which must be written as the same text.
Scene reopened(const std::string& text) {
  Scene copy = parsed(text);
  REQUIRE(copy.run_script());
  require_alike(Json::parse(text), Json::parse(write_scene(copy)), "", 1e-3);
  return copy;
}

TEST_CASE("a scene in mid-run is written whole, and goes on alike") {
  for (const auto& entry : std::filesystem::directory_iterator(scenes_folder)) {
    if (entry.path().extension() != ".json") continue;
    CAPTURE(entry.path());
    Scene scene = strict_scene();
    REQUIRE(scene.load(entry.path()));
    if (scene.world().stats().bodies > 1000) continue;
    run_to(scene, 50);
    Scene copy = reopened(write_scene(scene));
    CHECK(copy.info().title == scene.info().title);
    CHECK(copy.info().player == scene.info().player);

    std::vector<BodyId> originals, copies;
    scene.bodies(originals);
    copy.bodies(copies);
    REQUIRE(copies.size() == originals.size());
    for (int step = 0; step < 3; ++step) {
      scene.world().step(scene.info().time_step);
      REQUIRE(copy.step());
    }
    for (const BodyId body : originals) {
      const std::string_view given = scene.name(body);
      const BodyId twin = copy.body(given.empty() ? "body" + std::to_string(body.index) : std::string(given));
      CHECK(copy.world().body(twin).position() == near(scene.world().body(body).position(), 0.03));
    }
  }
}

TEST_CASE("a scene with every key is written and read again, at any point of its script") {
  Scene scene = parsed(read_text(data_folder / "every_key.json"));
  run_to(scene, GENERATE(0, 25, 60));
  reopened(write_scene(scene));
}

TEST_CASE("each setting that is not a default is written as it was given") {
  const Json given = Json::parse(R"({"version": 1, "steps": 9, "title": "All", "properties": {"par": [1.5, -2, null]},
    "world": {"units_per_meter": 2, "gravity": [1, -3], "time_step": 0.02, "sleep": true, "substeps": 5, "bounce_speed": 3},
    "bodies": [
      {"name": "crate", "color": "#102030", "position": [1, 2], "angle": 0.5, "velocity": [3, 4], "angular_velocity": 5,
       "linear_damping": 0.1, "angular_damping": 0.2, "gravity_scale": 2, "bullet": true, "can_sleep": false,
       "user_data": 18446744073709551615, "mass": {"mass": 7, "center": [0.25, 0], "inertia": 3},
       "field": {"gravity": [0, 1], "force": [1, 0], "torque": 2, "flow": [0, 3], "angular_flow": 1, "drag": 2, "angular_drag": 3},
       "shapes": [{"name": "lid", "box": [1, 2], "center": [1, 1], "angle": 0.3, "radius": 0.1, "density": 2, "friction": 0.1,
         "restitution": 0.2, "surface_speed": 1, "rolling_resistance": 0.3, "category": 2, "mask": 6, "group": -1, "user_data": 4,
         "reports": {"touch": false, "hit": true, "impulse": true}, "surface": {"grip": 0.5, "wall_jump": false},
         "one_way": {"direction": [1, 0], "fixed_in_world": true, "tolerance": 0.1}}]},
      {"name": "idle", "awake": false, "fixed_x": true, "fixed_y": true, "fixed_rotation": true},
      {"name": "off", "enabled": false},
      {"name": "pool", "type": "static", "position": [50, 0],
       "shapes": [{"circle": 3, "sensor": true, "sees_sensors": true, "surface": {"ladder": true},
         "area": {"density": 2, "flow": [1, 0], "drag": 1, "angular_drag": 2, "gravity": [0, 1], "priority": 3,
                  "attractor": {"strength": 4, "radius": 2, "center": [1, 1]}}}],
       "tile_maps": [{"size": [1, 2], "origin": [9, 9], "y_down": true, "rows": ["#.a", "b##"],
         "kinds": {"#": {"friction": 0.2}, "a": {"per_cell": true, "outlines": [{"circle": 0.25}]},
                   "b": {"like": "a", "flip_x": true, "flip_y": true, "transpose": true}}}]},
      {"name": "lift", "type": "kinematic", "position": [20, 0],
       "platform": {"path": [[20, 0], [20, 5]], "speed": 3, "mode": "loop", "easing": "smooth", "spin": 1, "delay": 2, "wait": 1,
                    "carry": false, "clearance": 0.1, "on_crush": "phase"}},
      {"name": "hero", "position": [30, 0], "shapes": [{"circle": 1}],
       "character": {"speed": 3, "acceleration_time": 0.2, "air_control": 0.4, "max_slope": 0.5, "step_height": 0.2,
         "jump_height": 3, "jump_cut": 0.3, "coyote_time": 0.2, "jump_buffer": 0.3, "air_jumps": 2, "max_fall_speed": 30,
         "wall_slide_speed": 2, "wall_jump": true, "up": [0, 1], "right": [-1, 0], "corner_slip": 0.1, "ledge_nudge": 0.2,
         "wall_jump_reach": 0.3, "platform_memory": 0.2, "climb_speed": 1, "swim_speed": 2, "max_push_force": 9,
         "pushes_characters": true}}],
    "joints": [{"name": "hinge", "type": "revolute", "b": "crate", "anchor": [1, 1], "anchor_b": [1, 2], "angle": 7, "rest": 1,
      "limits": [null, 8], "motor": {"speed": 1, "max_force": 2}, "spring": {"hertz": 3, "damping": 0.5}, "collide": true,
      "break_force": 50, "break_torque": 60, "user_data": 5}],
    "portals": [{"name": "door", "a": {"position": [70, 0], "angle": 1}, "b": {"position": [80, 0], "body": "pool"}, "width": 2,
      "mode": "instant", "mask": 3, "open": false, "offset": 1, "cooldown": 2, "max_speed": 40, "user_data": 6}]})");
  const Json written = Json::parse(write_scene(parsed(given.dump()))).flatten(), wanted = given.flatten();
  for (const auto& [path, value] : wanted.items()) require_alike(value, written.value(path, Json()), path, 1e-5);
}

TEST_CASE("a random world is written whole") {
  for_seeds(10, [](Random& random) {
    TestWorld world;
    world.allow_blow_ups();
    for (int step = 0; step < 60; ++step) {
      for (int i = 0; i < 5; ++i) change_at_random(world, random, {.bodies = 40});
      world.step(tick);
    }
    const Scene copy = reopened(write_scene(world));
    CHECK(copy.world().stats().joints == world.stats().joints);
  });
}

TEST_CASE("a world keeps its way down when it is written after gravity has turned") {
  TestWorld world({.units_per_meter = 32, .gravity = {0, 320}});
  world.set_gravity({100, 0});
  const Scene copy = reopened(write_scene(world));
  CHECK(copy.world().is_y_down());
  CHECK(copy.world().gravity() == Vec2{100, 0});
  CHECK(copy.world().units_per_meter() == 32);
}

}  // namespace
}  // namespace ledge::test
