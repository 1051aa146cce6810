// Each key of a scene file reaches the world.
#include "scene_fixture.hpp"

namespace ledge::test {
namespace {

Scene every_key() { return parsed(read_text(data_folder / "every_key.json")); }

TEST_CASE("the top level of a scene file") {
  const Scene scene = every_key();
  CHECK(scene.info().title == "Every key");
  CHECK(scene.info().steps == 60);
  CHECK(scene.info().time_step == 0.02f);
  CHECK(scene.info().view->upper == Vec2(60, 20));
  CHECK(scene.info().labels.at(0).text == "Start");
  CHECK(scene.info().player == "hero");
  CHECK(scene.world().gravity() == Vec2(0, -8));

  CHECK(parsed(R"({"version": 1, "bodies": []})").info().steps == 600);
  const Scene pixels = parsed(R"({"version": 1, "world": {"units_per_meter": 32}, "bodies": []})");
  CHECK(pixels.world().gravity() == Vec2(0, -320));
  CHECK(parsed(R"({"version": 1, "world": {"gravity": [0, 9]}, "bodies": []})").info().y_down);
}

TEST_CASE("the keys of bodies and shapes") {
  const Scene scene = every_key();
  const ConstBody body = scene.world().body(scene.body("odd"));
  CHECK(body.position() == near({1, 12}, 1e-5));
  CHECK(body.angle() == 0.5f);
  CHECK(body.velocity() == Vec2(0, 2));
  CHECK(body.linear_damping() == 0.1f);
  CHECK(body.angular_damping() == 0.2f);
  CHECK(body.gravity_scale() == 0.5f);
  CHECK((body.locks().x && !body.locks().y && body.locks().rotation && body.is_bullet() && !body.can_sleep()));
  CHECK(body.user_data() == ~std::uint64_t{0});
  CHECK(body.mass().mass == 7);

  const ConstShape skin = scene.world().shape(scene.shape("skin"));
  CHECK(skin.density() == 2);
  CHECK(skin.material().friction == 0.3f);
  CHECK(skin.material().restitution == 0.4f);
  CHECK(skin.material().surface_speed == 1.5f);
  CHECK(skin.material().rolling_resistance == 0.05f);
  CHECK(skin.filter() == Filter{6, all_categories, -3});
  CHECK((!skin.reports().touch && skin.reports().hit && skin.reports().impulse));
  CHECK(scene.color(skin.id()) == 0xff8800U);
  CHECK(scene.color(scene.shape("floor")) == 0x336699U);
  CHECK(scene.color(scene.shape("fin")) == std::nullopt);
  CHECK(scene.world().shape(scene.shape("tiles")).bounds().upper == near({-56, 4}, 1e-3));
}

TEST_CASE("a repeated body fills a pyramid, in order") {
  const Scene scene = every_key();
  std::vector<BodyId> bodies;
  scene.bodies(bodies);
  std::vector<Vec2> copies;
  for (const BodyId id : bodies) {
    if (scene.name(id).empty()) copies.push_back(scene.world().body(id).position());
  }
  CHECK(copies ==
        std::vector<Vec2>{{-15, 0.25}, {-14.5, 0.25}, {-14, 0.25}, {-14.75, 0.75}, {-14.25, 0.75}, {-14.5, 1.25}});
}

TEST_CASE("the keys of joints") {
  const Scene scene = every_key();
  int kind = 0;
  for (const char* name : {"revolute", "prismatic", "wheel", "distance", "weld", "motor", "mouse", "pulley", "gear"}) {
    CHECK(scene.world().joint(scene.joint(name)).kind() == static_cast<JointKind>(kind++));
  }
  const ConstJoint hinge = scene.world().joint(scene.joint("revolute"));
  CHECK(hinge.body_a() == scene.body("ground"));
  CHECK(hinge.limits().lower == -1);
  CHECK(hinge.limits().upper == unlimited);
  CHECK(hinge.motor().max_force == 50);
  CHECK(hinge.spring().damping == 0.3f);
  CHECK(hinge.def().collide);
  CHECK(scene.world().joint(scene.joint("weld")).def().break_force == 1);
}

TEST_CASE("the keys of a character's moves and of surfaces") {
  Scene scene = parsed(R"({"version": 1, "bodies": [
    {"name": "wall", "type": "static", "position": [9, 0], "shapes": [
      {"name": "ice", "box": [1, 1], "surface": {"grip": 0.1, "wall_jump": false}},
      {"name": "ladder", "box": [1, 4], "sensor": true, "surface": {"ladder": true}}]},
    {"name": "crate", "position": [2, 0], "shapes": [{"box": [1, 1]}]},
    {"name": "hero", "shapes": [{"box": [1, 2]}], "character": {"air_jumps": 1, "corner_slip": 0.1, "ledge_nudge": 0.2,
     "wall_jump_reach": 0.3, "platform_memory": 0.4, "climb_speed": 5, "swim_speed": 6, "max_push_force": 7,
     "pushes_characters": true}}], "script": [
    {"step": 0, "body": "hero", "mode": "climb", "hold": "wall", "move": [0, 1], "resize": [1, 1.5],
     "carry": {"body": "crate", "offset": [0, 2]}},
    {"step": 1, "body": "hero", "throw": [-3, 0], "launch": {"velocity": [4, 0], "hold_time": 0.02, "end_share": 0.5,
     "stun_time": 0.03, "brakes": true, "cuttable": true}},
    {"step": 3, "body": "hero", "jump": true},
    {"step": 4, "body": "hero", "refill_air_jumps": true, "force_jump": 5},
    {"step": 4, "shape": "ice", "surface": null}]})");
  const Characters& characters = *scene.world().find<Characters>();
  const BodyId hero = scene.body("hero");
  const CharacterDef def = characters.def(hero);
  CHECK((def.corner_slip == 0.1f && def.ledge_nudge == 0.2f && def.wall_jump_reach == 0.3f));
  CHECK((def.platform_memory == 0.4f && def.climb_speed == 5 && def.swim_speed == 6));
  CHECK((def.max_push_force == 7 && def.pushes_characters));
  CHECK((characters.surface(scene.shape("ice")).grip == 0.1f && !characters.surface(scene.shape("ice")).wall_jump));
  CHECK(characters.surface(scene.shape("ladder")).ladder);

  const auto step = [&] {
    REQUIRE(scene.step());
    return characters.state(hero);
  };
  const CharacterState climbing = step();
  CHECK((climbing.mode == CharacterMode::climb && climbing.hold == scene.body("wall") && climbing.input == Vec2(0, 1)));
  CHECK((climbing.load == scene.body("crate") && climbing.load_offset == Vec2(0, 2)));
  CHECK(characters.size(hero) == near({1, 1.5f}, 1e-5));
  const CharacterState dashing = step();
  CHECK((!dashing.load && dashing.hold_time > 0 && dashing.stun_time > dashing.hold_time));
  CHECK(scene.world().body(scene.body("crate")).velocity().x == near(-3, 1e-4));
  step();
  CHECK(scene.world().body(hero).velocity().x == near(2, 1e-4));
  CHECK(step().jumped);
  CHECK(step().air_jumps_left == 1);
  CHECK(scene.world().body(hero).velocity().y == near(10 - 10 * tick, 1e-3));
  CHECK(characters.surface(scene.shape("ice")).grip == 1);
}

TEST_CASE("the keys of the mechanics") {
  const Scene scene = every_key();
  const World& world = scene.world();
  const CharacterDef hero = world.find<Characters>()->def(scene.body("hero"));
  CHECK((hero.speed == 4 && hero.jump_height == 1.5f && hero.step_height == 0.2f && hero.max_slope == 0.7f));
  CHECK((hero.acceleration_time == 0.1f && hero.air_control == 0.8f && hero.jump_cut == 0.4f));
  CHECK((hero.coyote_time == 0.2f && hero.jump_buffer == 0.15f && hero.air_jumps == 1 && hero.wall_jump));
  CHECK((hero.max_fall_speed == 20 && hero.wall_slide_speed == 2));
  const PortalDef door = world.find<Portals>()->def(scene.portal("door"));
  CHECK((door.mode == PortalMode::instant && door.width == 1.5f && door.mask == 3 && door.cooldown == 0.5f));
  CHECK(door.b.body == scene.body("tray"));
  CHECK(world.find<OneWays>()->direction(scene.shape("shelf")) == near({0, 1}, 1e-6));
  CHECK(world.find<Platforms>()->contains(scene.body("lift")));
}

TEST_CASE("actions happen just before their step, whatever their order in the file") {
  Scene scene = every_key();
  const World& world = scene.world();
  run_to(scene, 10);
  CHECK(!scene.shape("knob"));
  CHECK(!scene.joint("weld"));  // It broke, so the action on it is skipped.
  run_to(scene, 11);

  const ConstBody odd = world.body(scene.body("odd"));
  CHECK(odd.mass().mass == 10);
  CHECK(odd.velocity() == near({2, 0}, 1e-4));
  CHECK(odd.position() == near({2.04, 13}, 1e-3));
  CHECK(world.body(scene.body("ghost")).velocity() == near({1, 0}, 1e-4));
  CHECK(world.shape(scene.shape("skin")).material().friction == 0.9f);
  CHECK(world.shape(scene.shape("skin")).filter() == Filter{1, 5, 0});
  CHECK(!world.find<OneWays>()->contains(scene.shape("shelf")));
  CHECK(world.shape(scene.shape("tiles")).tile(1, 0));
  CHECK(!world.shape(scene.shape("tiles")).tile(0, 1));
  CHECK(world.joint(scene.joint("revolute")).motor().speed == -1);
  CHECK(world.joint(scene.joint("revolute")).motor().max_force == 50);
  CHECK(!world.find<Portals>()->def(scene.portal("door")).open);
  CHECK(world.find<Characters>()->state(scene.body("hero")).jumped);
  CHECK(world.find<Characters>()->def(scene.body("hero")).air_jumps == 1);
  CHECK(world.find<Platforms>()->state(scene.body("lift")).paused);
  CHECK(world.body(scene.body("tray")).position() == near({20, 2.1}, 1e-4));

  const BodyId first_ghost = scene.body("ghost");
  run_to(scene, 60);
  CHECK(scene.body("ghost") != first_ghost);
  CHECK(scene.name(first_ghost) == "ghost");
  CHECK(world.body(scene.body("ghost")).velocity().x > 1);
  CHECK((!scene.shape("fin") && !scene.joint("wheel")));
  CHECK(world.gravity() == Vec2(0, -12));
  CHECK(world.body(scene.body("ground")).position() == Vec2(-1, 0));
  CHECK(!world.find<Platforms>()->contains(scene.body("lift")));
  CHECK(world.body(scene.body("v")).position() == near({41, 14}, 0.1));
}

TEST_CASE("files as people save them read the same as clean ones") {
  const auto outcome = [](const std::string& text) {
    Scene scene = parsed(text);
    run_to(scene, scene.info().steps);
    return scene.world().hash();
  };
  const std::uint64_t clean = outcome(R"({"version": 1, "steps": 30, "bodies": [
    {"type": "static", "shapes": [{"tiles": ["#.#"]}]}, {"position": [0, 2], "shapes": [{"circle": 0.5, "group": 2}]}],
    "script": [{"step": 3, "gravity": [1, -20]}]})");
  CHECK(outcome("\xEF\xBB\xBF// A level.\r\n{\"version\": 1.0, /* short */ \"steps\": 30.0,\r\n\t\"bodies\": [\r\n"
                R"({"type": "static", "shapes": [{"tiles": ["#·#"]}]},
                   {"shapes": [{"group": 2.0, "circle": 5e-1}], "position": [-0.0, 2.0]}],
                   "script": [{"gravity": [1, -2E1], "step": 3e0}]} // The end.)") == clean);

  for (const std::string points : {"[0,0],[10,0],[10,5],[5,3],[0,5]", "[0,5],[5,3],[10,5],[10,0],[0,0],[0,5]"}) {
    const Scene scene =
        parsed(R"({"version": 1, "bodies": [{"name": "Größe 箱", "shapes": [{"polygon": [)" + points + "]}]}]}");
    CHECK(scene.world().body(scene.body("Größe 箱")).mass().mass == near(40, 1e-3));
  }
}

TEST_CASE("every bundled scene runs without an error") {
  int count = 0;
  for (const auto& file : std::filesystem::directory_iterator(scenes_folder)) {
    CAPTURE(file.path());
    Scene scene = parsed(read_text(file));
    run_to(scene, scene.world().stats().bodies > 1000 ? 2 : scene.info().steps);
    ++count;
  }
  CHECK(count >= 10);
}

TEST_CASE("the demo's hero uses every mechanic and reaches the flag") {
  Scene scene = parsed(read_text(scenes_folder / "demo.json"));
  const World& world = scene.world();
  const BodyId hero = scene.body("hero");
  std::vector<std::string> seen;
  while (world.step_count() < scene.info().steps) {
    run_to(scene, world.step_count() + 1);
    const CharacterState state = world.find<Characters>()->state(hero);
    if (state.landed) seen.emplace_back(scene.name(state.ground));
    if (!world.find<Platforms>()->events().pinch_begin.empty()) seen.emplace_back("pinch");
    for (const Crossing& crossing : world.find<Portals>()->crossings()) {
      if (crossing.body == hero) seen.emplace_back("portal");
    }
    for (const SensorEvent& visit : world.events().sensor_begin) {
      if (visit.visitor.body == hero) seen.emplace_back(scene.name(visit.sensor.body));
    }
  }
  for (const std::string wanted : {"low ledge", "high ledge", "pinch", "portal", "flag"}) {
    CHECK_THAT(seen, Catch::VectorContains(wanted));
  }
}

}  // namespace

TEST_CASE("a platform's start and a portal's top speed") {
  Scene scene = parsed(R"({"version": 1, "bodies": [{"name": "lift", "type": "kinematic", "shapes": [{"box": [1, 1]}],
    "platform": {"path": [[0, 0], [4, 0]], "start": {"next_point": 0, "along": 0.25, "reversed": true, "wait": 1}}}],
    "portals": [{"name": "door", "a": {"position": [0, 9]}, "b": {"position": [9, 9]}, "width": 1, "max_speed": 5}],
    "script": [{"step": 1, "portal": "door", "max_speed": 6}]})");
  CHECK(scene.world().find<Portals>()->def(scene.portal("door")).max_speed == 5);
  run_to(scene, 120);
  CHECK(scene.world().find<Portals>()->def(scene.portal("door")).max_speed == 6);
  CHECK(scene.world().body(scene.body("lift")).position() == near({2, 0}, 1e-3));
}

TEST_CASE("the keys of areas") {
  Scene scene = parsed(R"({"version": 1, "bodies": [{"type": "static", "shapes": [
    {"name": "all", "circle": 5, "area": {"density": 3, "flow": [1, 2], "drag": 4, "angular_drag": 5, "gravity": [6, 7],
                                          "attractor": {"strength": 8, "radius": 9, "center": [1, 1]}, "priority": -2}},
    {"name": "ice", "box": [1, 1]}]}],
    "script": [{"step": 1, "shape": "all", "area": null}, {"step": 1, "shape": "ice", "area": {"density": 1}}]})");
  const Areas& areas = *scene.world().find<Areas>();
  const AreaDef def = areas.def(scene.shape("all"));
  CHECK((def.density == 3 && def.flow == Vec2(1, 2) && def.drag == 4 && def.angular_drag == 5));
  CHECK((def.gravity == Vec2(6, 7) && def.priority == -2));
  CHECK((def.attractor->strength == 8 && def.attractor->radius == 9 && def.attractor->center == Vec2(1, 1)));
  run_to(scene, 2);
  CHECK(!areas.contains(scene.shape("all")));
  CHECK(areas.contains(scene.shape("ice")));
  CHECK_THAT(scene.parse(R"({"version": 1, "bodies": [{"shapes": [{"circle": 1, "area": {"drag": -1}}]}]})").error,
             Catch::Contains("area.drag"));
}

TEST_CASE("a raft floats on tiles of water, and sinks with them as they are drained") {
  Scene scene = parsed(R"({"version": 1, "bodies": [
    {"type": "static", "tile_maps": [{"rows": ["#~~~~~~#", "#~~~~~~#", "########"],
                                      "kinds": {"#": {}, "~": {"name": "water", "area": {"density": 1.25}}}}]},
    {"name": "raft", "position": [4, 4], "shapes": [{"box": [4, 1.5]}]}]})");
  const ConstBody raft = scene.world().body(scene.body("raft"));
  run_to(scene, 600);
  CHECK(!raft.is_awake());
  CHECK(raft.position().y == near(2.55, 0.01));
  const TileMap map = scene.world().tile_map(scene.world().shape(scene.shape("water")).tile_map());
  for (int column = 1; column < 7; ++column) map.set_tile({column, 0}, {});
  run_to(scene, 900);
  CHECK(raft.position().y == near(1.75, 0.01));
}

}  // namespace ledge::test
