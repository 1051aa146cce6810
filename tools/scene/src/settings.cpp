#include "settings.hpp"

#include <algorithm>

namespace ledge::scene {

static void parse(Value value, Label& out) {
  Object object(value);
  parse(object.need("text"), out.text);
  parse(object.need("position"), out.position);
  object.finish();
}

static void parse(Value value, Aabb& out) {
  const auto [first, second] = value.two("two opposite corners");
  const auto a = first.as<Vec2>();
  const auto b = second.as<Vec2>();
  out = {glm::min(a, b), glm::max(a, b)};
  const Vec2 size = out.upper - out.lower;
  if (!is_finite(size) || std::min(size.x, size.y) < limits::size) value.fail("has no area, or is too large");
}

namespace {

constexpr std::int64_t format_version = 1;

void check_version(Value value) {
  const std::int64_t version = value.whole(1, std::numeric_limits<int>::max());
  if (version > format_version) {
    value.fail("version " + std::to_string(version) + " is newer than this Ledge, which reads up to version " +
               std::to_string(format_version));
  }
}

void read_world(Value value, WorldDef& def, SceneInfo& info) {
  Object object(value);
  object.with<float>("units_per_meter", [&](float units) { def = {.units_per_meter = units}; });
  object.read("gravity", def.gravity);
  object.read("sleep", def.sleep);
  object.read("substeps", def.substeps);
  object.read("bounce_speed", def.bounce_speed);
  if (const std::optional<Value> time_step = object.find("time_step")) {
    parse(*time_step, info.time_step);
    if (info.time_step <= 0 || info.time_step > limits::time_step)
      time_step->expected("more than 0 and up to 1 second");
  }
  object.finish();
}

void read_play(Value value, SceneInfo& info) {
  Object object(value);
  object.read("player", info.player);
  object.read("goal", info.goal);
  object.read("portal_gun", info.portal_gun);
  object.finish();
}

std::vector<Cue> read_script(Value value) {
  std::vector<Cue> script;
  for (const Value action : value.list()) {
    script.push_back({static_cast<std::uint64_t>(Object(action).need("step").whole(0, limits::scene_steps)), action});
  }
  std::ranges::stable_sort(script, {}, &Cue::step);
  return script;
}

}  // namespace

Settings::Settings(Value root, const WorldDef& host) : world_place(root) {
  Object object(root);
  check_version(object.need("version"));
  object.need("bodies");
  for (const std::string_view read_elsewhere : {"joints", "portals", "$schema"}) object.find(read_elsewhere);

  if (const std::optional<Value> value = object.find("world")) {
    world_place = *value;
    read_world(*value, world, info);
  }
  world.threads = host.threads;
  world.jobs = host.jobs;
  world.allocator = host.allocator;
  world.on_error = host.on_error;
  world.max_simd = host.max_simd;
  world.id_seed = host.id_seed;

  info.y_down = world.gravity.y > 0;
  if (const std::optional<Value> steps = object.find("steps")) info.steps = steps->whole(0, limits::scene_steps);
  check_properties(object);
  object.read("title", info.title);
  object.read("description", info.description);
  object.read("view", info.view);
  object.read("labels", info.labels);
  if (const std::optional<Value> play = object.find("play")) read_play(*play, info);
  if (const std::optional<Value> actions = object.find("script")) script = read_script(*actions);
  object.finish();
}

}  // namespace ledge::scene
