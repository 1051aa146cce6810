// The keys of characters and of surfaces, at creation and in the script.
#include "site.hpp"

namespace ledge::scene {

static void parse(Value value, CharacterMode& out) {
  out = value.choice<CharacterMode>({"walk", "climb", "swim", "hang", "fly", "manual"});
}

static void parse(Value value, Launch& out) {
  Object object(value);
  parse(object.need("velocity"), out.velocity);
  object.read("hold_time", out.hold_time);
  object.read("end_share", out.end_share);
  object.read("stun_time", out.stun_time);
  object.read("brakes", out.brakes);
  object.read("cuttable", out.cuttable);
  object.finish();
}

namespace {

void set_mode(Site& site, BodyId body, Object& action) {
  const std::optional<Value> hold = action.find("hold");
  const std::optional<Value> mode = hold ? action.need("mode") : action.find("mode");
  if (mode) site.characters.set_mode(body, mode->as<CharacterMode>(), hold ? site.named<BodyId>(*hold) : BodyId{});
}

void carry(Site& site, BodyId body, Value value) {
  Object object(value);
  const Value load = object.need("body");
  const auto offset = object.need("offset").as<Vec2>();
  object.finish();
  site.characters.carry(body, site.named<BodyId>(load), offset);
}

}  // namespace

void set_character(Site& site, BodyId body, Value value) {
  if (value.is(Value::Kind::null)) return site.characters.remove(body);
  Object object(value);
  CharacterDef def = site.characters.contains(body) ? site.characters.def(body) : CharacterDef{};
  object.read("speed", def.speed);
  object.read("acceleration_time", def.acceleration_time);
  object.read("air_control", def.air_control);
  object.read("max_slope", def.max_slope);
  object.read("step_height", def.step_height);
  object.read("jump_height", def.jump_height);
  object.read("jump_cut", def.jump_cut);
  object.read("coyote_time", def.coyote_time);
  object.read("jump_buffer", def.jump_buffer);
  object.read("air_jumps", def.air_jumps);
  object.read("max_fall_speed", def.max_fall_speed);
  object.read("wall_slide_speed", def.wall_slide_speed);
  object.read("wall_jump", def.wall_jump);
  object.read("up", def.up);
  object.read("right", def.right);
  object.read("corner_slip", def.corner_slip);
  object.read("ledge_nudge", def.ledge_nudge);
  object.read("wall_jump_reach", def.wall_jump_reach);
  object.read("platform_memory", def.platform_memory);
  object.read("climb_speed", def.climb_speed);
  object.read("swim_speed", def.swim_speed);
  object.read("max_push_force", def.max_push_force);
  object.read("pushes_characters", def.pushes_characters);
  object.finish();
  if (site.characters.contains(body)) return site.characters.set_def(body, def);
  site.characters.add(body, def);
}

void steer_character(Site& site, BodyId body, Object& action) {
  Characters& characters = site.characters;
  set_mode(site, body, action);
  action.with<Vec2>("resize", [&](Vec2 size) {
    if (characters.resize(body, size)) site.reshaped.push_back(body);
  });
  action.with<Vec2>("throw", [&](Vec2 velocity) { characters.throw_load(body, velocity); });
  if (const std::optional<Value> load = action.find("carry")) carry(site, body, *load);
  if (const std::optional<Value> input = action.find("move"))
    characters.move(body, input->is(Value::Kind::list) ? input->as<Vec2>() : Vec2{input->as<float>(), 0});
  action.with<Launch>("launch", [&](const Launch& launch) { characters.launch(body, launch); });
  action.with<bool>("refill_air_jumps", [&](bool refill) {
    if (refill) characters.refill_air_jumps(body);
  });
  if (const std::optional<Value> height = action.find("force_jump")) {
    if (!height->is(Value::Kind::boolean)) {
      characters.force_jump(body, height->as<float>());
    } else if (height->as<bool>()) {
      characters.force_jump(body);
    }
  }
  action.with<bool>("jump", [&](bool down) { down ? characters.jump(body) : characters.release_jump(body); });
}

void set_surface(Site& site, ShapeId shape, Value value) {
  site.blame(value, [&] {
    if (value.is(Value::Kind::null)) return site.characters.set_surface(shape, {});
    Object object(value);
    SurfaceDef def = site.characters.surface(shape);
    object.read("grip", def.grip);
    object.read("wall_jump", def.wall_jump);
    object.read("ladder", def.ladder);
    object.finish();
    site.characters.set_surface(shape, def);
  });
}

}  // namespace ledge::scene
