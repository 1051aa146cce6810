// The calls of the Platforms module.
#include <ledge/float_mode.hpp>
#include <ledge/mechanics/platform.hpp>

#include "common/check.hpp"
#include "platform/state.hpp"

#include <algorithm>
#include <cmath>

namespace ledge {

using platform::max_spin;
using platform::Platform;

namespace {

constexpr float default_clearance = 0.02f;  // Metres.
constexpr float max_clearance = 100;        // Metres.
constexpr std::string_view bad_speed = "speed is not positive, or is past the limit";

bool is_speed(const World& world, float speed) { return speed > 0 && speed <= limits::speed * world.units_per_meter(); }

bool is_place(const World& world, Vec2 point) { return within(point, limits::coordinate * world.units_per_meter()); }

// Whether the path has a leg that ends at that point.
bool has_leg(const PlatformDef& def, const PlatformStart& start) {
  const std::size_t count = def.path.size();
  const std::size_t first = start.reversed ? count - 1 : 0;
  return count > 1 && start.next_point < count && (def.mode == PathMode::loop || start.next_point != first);
}

Check check_def(const World& world, BodyId body, const PlatformDef& def) {
  const PlatformStart start = def.start.value_or(PlatformStart{});
  const bool timed = !def.path.empty() || def.spin != 0;
  return Check(world, "Platforms::add")
      .unlocked()
      .body(body, BodyType::kinematic)
      .limit(def.path.size() <= limits::points, "path has too many points")
      .value(std::ranges::all_of(def.path, [&](Vec2 point) { return is_place(world, point); }),
             "path has a point that is not finite, or is past the limit")
      .value(within(def.spin, -max_spin, max_spin), "spin is not finite, or is past the limit")
      .value(timed || def.driven, "path is empty, and the platform has no spin and is not driven")
      .value(!timed || !def.driven, "a driven platform cannot have a path or a spin")
      .value(!def.speed || is_speed(world, *def.speed), bad_speed)
      .value(within(def.delay, 0, limits::magnitude), "delay is negative or not finite")
      .value(within(def.wait, 0, limits::magnitude), "wait is negative or not finite")
      .value(within(def.clearance.value_or(0), 0, max_clearance * world.units_per_meter()),
             "clearance is negative, not finite or more than 100 m")
      .value(!def.start || has_leg(def, start), "start has a next_point at which no leg of the path ends")
      .value(within(start.along, 0, 1), "start has an along that is not from 0 to 1")
      .value(within(start.wait, 0, limits::magnitude), "start has a wait that is negative or not finite")
      .value(def.mode <= PathMode::once && def.easing <= Easing::smooth && def.on_crush <= OnCrush::ignore,
             "mode, easing or on_crush is none of its values");
}

Check check_platform(const World& world, const Platforms& platforms, std::string_view call, BodyId body) {
  return Check(world, call).body(body).id(platforms.contains(body), "the body is not a platform");
}

}  // namespace

void Platforms::State::erase(BodyId body) {
  const Platform* gone = fleet.platforms.find(body);
  if (!gone) return;
  unused_points += gone->point_count;
  fleet.platforms.erase(body);
  if (unused_points <= points.size() / 2 + fleet.platforms.rows().size()) return;
  std::pmr::vector<Vec2> kept(points.get_allocator());
  for (Platform& platform : fleet.platforms.rows()) {
    const std::span<const Vec2> path = timetable(platform).points;
    platform.first_point = static_cast<std::uint32_t>(kept.size());
    kept.insert(kept.end(), path.begin(), path.end());
  }
  points = std::move(kept);
  unused_points = 0;
}

Platforms::Platforms(World& world) : world_(&world), state_(std::make_unique<State>(world, *this)) {}

Platforms::~Platforms() = default;

bool Platforms::add(BodyId body, const PlatformDef& def) {
  if (!check_def(*world_, body, def)) return false;
  const FloatMode mode;
  state_->make_solid(body);
  state_->erase(body);

  const Body view = world_->body(body);
  const float meter = world_->units_per_meter();
  Platform platform{.id = body,
                    .speed = def.speed.value_or(def.driven ? unlimited : meter),
                    .spin = def.spin,
                    .wait = def.wait,
                    .clearance = def.clearance.value_or(default_clearance * meter),
                    .mode = def.mode,
                    .easing = def.easing,
                    .on_crush = def.on_crush,
                    .carry = def.carry,
                    .driven = def.driven,
                    .delay = def.delay,
                    .expected = def.path.empty() ? view.position() : def.path.front(),
                    .velocity = {view.velocity(), view.angular_velocity()}};
  if (std::ranges::any_of(def.path, [&](Vec2 point) { return point != def.path.front(); })) {
    platform.first_point = static_cast<std::uint32_t>(state_->points.size());
    platform.point_count = static_cast<std::uint32_t>(def.path.size());
    state_->points.insert(state_->points.end(), def.path.begin(), def.path.end());
    const platform::Timetable path = state_->timetable(platform);
    platform.progress = path.started(def.start.value_or(PlatformStart{}));
    platform.expected = path.position(platform.progress);
  }
  if (view.position() != platform.expected) view.set_position(platform.expected);
  state_->fleet.platforms.put(platform);
  return true;
}

void Platforms::remove(BodyId body) {
  if (!check_platform(*world_, *this, "Platforms::remove", body).unlocked()) return;
  state_->make_solid(body);
  state_->erase(body);
  const Body view = world_->body(body);
  if (view.type() != BodyType::kinematic) return;
  view.set_velocity({0, 0});
  view.set_angular_velocity(0);
}

bool Platforms::contains(BodyId body) const { return state_->fleet.platforms.find(body) != nullptr; }

void Platforms::platforms(std::vector<BodyId>& out) const {
  out.clear();
  for (const Platform& platform : state_->fleet.platforms.rows()) out.push_back(platform.id);
  std::ranges::sort(out);
}

PlatformDef Platforms::def(BodyId body) const {
  if (!check_platform(*world_, *this, "Platforms::def", body)) return {};
  const FloatMode mode;
  const Platform& platform = *state_->fleet.platforms.find(body);
  PlatformDef def{.speed = platform.speed < unlimited ? std::optional(platform.speed) : std::nullopt,
                  .mode = platform.mode,
                  .easing = platform.easing,
                  .spin = platform.spin,
                  .delay = static_cast<float>(platform.delay),
                  .wait = platform.wait,
                  .driven = platform.driven != 0,
                  .carry = platform.carry != 0,
                  .clearance = platform.clearance,
                  .on_crush = platform.on_crush};
  const Vec2 position = world_->body(body).position();
  if (platform.point_count == 0) {
    if (!def.driven && def.spin == 0) def.path = {position};
    return def;
  }
  const glm::dvec2 offset = platform.offset + glm::dvec2(state_->teleport_of(platform, position));
  for (const Vec2 point : state_->timetable(platform).points) def.path.emplace_back(glm::dvec2(point) + offset);
  const platform::Progress& progress = platform.progress;
  if (progress.to != 1 || progress.along != 0 || progress.backwards || progress.pause > 0) {
    def.start = {progress.to, static_cast<float>(progress.along), progress.backwards != 0,
                 static_cast<float>(std::max(progress.pause - progress.late, 0.0))};
  }
  return def;
}

std::optional<Pose> Platforms::target(BodyId body) const {
  if (!check_platform(*world_, *this, "Platforms::target", body)) return std::nullopt;
  const Platform& platform = *state_->fleet.platforms.find(body);
  return platform.aim != platform::Aim::none ? std::optional(platform.target) : std::nullopt;
}

void Platforms::set_target(BodyId body, const Pose& target) {
  Platform* platform = state_->fleet.platforms.find(body);
  if (!check_platform(*world_, *this, "Platforms::set_target", body)
           .unlocked()
           .value(platform && platform->driven, "the platform is not driven")
           .value(is_place(*world_, target.position) && is_finite(target.angle),
                  "the target is not finite, or is past the limit")) {
    return;
  }
  platform->target = {target.position, wrap_angle(target.angle)};
  platform->aim = platform::Aim::fresh;
}

void Platforms::set_paused(BodyId body, bool paused) {
  if (!check_platform(*world_, *this, "Platforms::set_paused", body).unlocked()) return;
  state_->fleet.platforms.find(body)->paused = paused;
}

void Platforms::set_speed(BodyId body, float speed) {
  Check check = check_platform(*world_, *this, "Platforms::set_speed", body);
  if (check.unlocked().value(is_speed(*world_, speed), bad_speed)) state_->fleet.platforms.find(body)->speed = speed;
}

void Platforms::reverse(BodyId body) {
  if (!check_platform(*world_, *this, "Platforms::reverse", body).unlocked()) return;
  state_->reverse(*state_->fleet.platforms.find(body));
}

PlatformState Platforms::state(BodyId body) const {
  if (!check_platform(*world_, *this, "Platforms::state", body)) return {};
  const Platform& platform = *state_->fleet.platforms.find(body);
  return {.next_point = platform.progress.to,
          .reversed = platform.progress.backwards != 0,
          .waiting = platform.delay > 0 || platform.progress.pause > 0,
          .finished = platform.progress.finished != 0,
          .paused = platform.paused != 0,
          .pinched = state_->pinches.is_open(body)};
}

PlatformEvents Platforms::events() const {
  return {state_->pinches.begun(), state_->pinches.ended(), state_->arrivals};
}

void Platforms::before_step(float dt) { state_->step(dt); }

void Platforms::pre_solve(Contact& contact) {
  if (state_->passes_through(contact.body_a(), contact.body_b())) contact.disable();
}

bool Platforms::accept_hit(const PendingHit& hit) const {
  return !state_->passes_through(world_->shape(hit.mover).body(), world_->shape(hit.obstacle).body());
}

void Platforms::body_destroyed(BodyId body) { state_->erase(body); }

void Platforms::origin_shifted(Vec2 origin) {
  for (Platform& platform : state_->fleet.platforms.rows()) {
    platform.offset -= origin;
    platform.expected -= origin;
    platform.target.position -= origin;
  }
  state_->pinches.shift_origin(origin);
}

void Platforms::draw(DebugDraw& draw) const {
  for (const Platform& platform : state_->fleet.platforms.rows()) {
    const std::span<const Vec2> path = state_->timetable(platform).points;
    const Vec2 offset = platform.offset;
    for (std::size_t i = 0; i < path.size(); ++i) {
      draw.point(path[i] + offset, DrawRole::module);
      if (i + 1 == path.size() && platform.mode != PathMode::loop) break;
      draw.line(path[i] + offset, path[(i + 1) % path.size()] + offset, DrawRole::module);
    }
  }
}

}  // namespace ledge
