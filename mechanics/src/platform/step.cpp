// One step of every platform.
#include "platform/state.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ledge {

using platform::Aim;
using platform::Finding;
using platform::Motion;
using platform::Progress;
using platform::Timetable;
using platform::Trapped;

namespace {

constexpr int max_rounds = 16;          // Of looking again, when one verdict changes another.
constexpr float rounding = 1e-6f;       // Of a coordinate: what a step's arithmetic may lose of it.
constexpr float unfelt = 1e-4f;         // A change of velocity too small to hand on, in metres or radians per second.
constexpr float least_teleport = 0.1f;  // Slops. A smaller shift is steered away, like an error of rounding.
constexpr float least_time = 1e-4f;     // Of a step. Less is what rounding leaves of a delay, and moves nothing.
constexpr float same_target = 0.2f;     // Of `rounding`: one or two of a float's last places.

// What a step's arithmetic may lose of a platform's position.
float rounding_of(const platform::Platform& platform, Vec2 position, float dt) {
  return rounding * (std::abs(position.x) + std::abs(position.y) + length(platform.velocity.linear) * dt);
}

}  // namespace

Vec2 Platforms::State::teleport_of(const Platform& platform, Vec2 position) const {
  const Vec2 jump = position - platform.expected;
  const float least = least_teleport * world->slop() + rounding_of(platform, position, world->time_step());
  return std::abs(jump.x) + std::abs(jump.y) > least ? jump : Vec2{0, 0};
}

void Platforms::State::step(float dt) {
  arrivals.clear();
  pinches.begin_step(fleet);
  if (dt <= 0) return;

  const std::span<Platform> platforms = fleet.platforms.rows();
  fleet.step_seconds = dt;
  fleet.plans.resize(platforms.size());
  for (Platform& platform : platforms) fleet.plan_of(platform) = plan_move(platform, dt);
  guard_all();
  for (const Platform& platform : platforms) {
    Plan& plan = fleet.plan_of(platform);
    if (plan.share < 1) shorten(platform, plan);
    plan.velocity = plan.move * (1 / dt);
  }

  carrier.begin_step();
  for (const Platform& platform : platforms) {
    const Plan& plan = fleet.plan_of(platform);
    const Motion change = plan.velocity - platform.velocity;
    const bool felt = length(change.linear) > unfelt * world->units_per_meter() || std::abs(change.angular) > unfelt;
    if (plan.active && platform.carry && felt) carrier.carry(platform);
  }
  for (const Trapped& trapped : braking) {
    const Body body = world->body(trapped.body);
    const float excess = dot(body.velocity(), trapped.way) - trapped.room / dt;
    if (excess > 0) body.set_velocity(body.velocity() - excess * trapped.way);
  }
  for (Platform& platform : platforms) commit(platform, fleet.plan_of(platform), dt);
}

platform::Plan Platforms::State::plan_move(Platform& platform, float dt) const {
  Plan plan{.progress = platform.progress, .was_pinched = pinches.is_open(platform.id)};
  if (!world->contains(platform.id)) return plan;
  const ConstBody body = world->body(platform.id);
  plan.active = body.type() == BodyType::kinematic && body.is_enabled();
  if (!plan.active) return plan;

  plan.position = body.position();
  if (const Vec2 jump = teleport_of(platform, plan.position); jump != Vec2{0, 0}) {
    platform.offset += jump;
    if (platform.aim == Aim::old) platform.aim = Aim::none;
  }
  if (platform.aim == Aim::fresh) platform.aim = Aim::old;
  if (platform.paused) return plan;

  const double delayed = std::min<double>(platform.delay, dt);
  platform.delay -= delayed;
  plan.seconds = static_cast<float>(dt - delayed);
  if (plan.seconds <= least_time * dt) return plan;

  plan.move.angular = platform.spin * plan.seconds;
  if (platform.point_count > 0) plan_path(platform, plan);
  if (platform.aim != Aim::none) {
    plan.move = {platform.target.position - plan.position, wrap_angle(platform.target.angle - body.angle())};
    const float distance = length(plan.move.linear);
    const float most = std::min(platform.speed, limits::speed * world->units_per_meter()) * plan.seconds;
    plan.arrives = distance <= most;
    if (!plan.arrives) plan.move = plan.move * (most / distance);
    // A game that gives the same target every step is asking for no move, and its riders may sleep.
    if (distance <= same_target * rounding_of(platform, plan.position, dt)) plan.move.linear = {0, 0};
    if (std::abs(plan.move.angular) <= rounding) plan.move.angular = 0;
  }
  return plan;
}

void Platforms::State::plan_path(const Platform& platform, Plan& plan) const {
  if (platform.progress.finished) return;
  const Timetable path = timetable(platform);
  plan.progress = path.advanced(platform.progress, plan.seconds);
  plan.arrives = plan.progress.along <= platform.progress.along || plan.progress.to != platform.progress.to ||
                 plan.progress.finished;
  aim_along_path(platform, plan);
}

void Platforms::State::aim_along_path(const Platform& platform, Plan& plan) const {
  const Timetable path = timetable(platform);
  const glm::dvec2 destination = path.position(plan.progress);
  plan.move.linear = destination - path.position(platform.progress);
  plan.destination = destination + platform.offset;
}

void Platforms::State::guard_all() {
  const std::span<Platform> platforms = fleet.platforms.rows();
  braking.clear();
  dependants.clear();
  bool shortened = false;
  for (std::size_t i = 0; i < platforms.size(); ++i) {
    Platform& platform = platforms[i];
    Plan& plan = fleet.plans[i];
    if (platform.on_crush == OnCrush::phase && plan.was_pinched && plan.active) {
      const float reach = 2 * platform::farthest_move(plan.move, world->body(platform.id)) + guard.foresight(platform);
      plan.pinched = pinches.release_clear(platform.id, reach);
      hook(platform.id, true);  // It may have gained a shape.
    }
    if (plan.move.is_zero() || guard.is_clear(platform, plan)) continue;
    if (platform.point_count > 0 && plan.move.angular == 0) {
      plan.to_stop = timetable(platform).distance_to_stop(platform.progress, plan.seconds);
    }
    if (platform.on_crush == OnCrush::phase) {
      guard_phasing(platform, plan);
    } else {
      shortened = guard_yielding(platform, plan) || shortened;
      if (guard.met_platform()) dependants.push_back(i);
    }
  }
  // A platform that follows another with a body between them must stop when that one does.
  for (int round = 0; shortened && round < max_rounds; ++round) {
    shortened = false;
    for (const std::size_t i : dependants) shortened = guard_yielding(platforms[i], fleet.plans[i]) || shortened;
  }
}

// Returns whether the move was cut shorter than it had been.
bool Platforms::State::guard_yielding(const Platform& platform, Plan& plan) {
  if (plan.share == 0) return false;
  std::optional<Finding> finding = guard.examine(platform, plan);
  if (!finding) return false;
  if (platform.turning) finding->share = 0;
  plan.pinched = true;
  pinches.open(platform.id, *finding);
  if (!platform.yields() || finding->share >= plan.share) return false;
  plan.share = finding->share;
  if (plan.share > 0 || !platform.velocity.is_zero()) {
    braking.insert(braking.end(), finding->bodies.begin(), finding->bodies.end());
  }
  return true;
}

// Passing through one trapped body may bring the platform up against another.
void Platforms::State::guard_phasing(const Platform& platform, Plan& plan) {
  for (int round = 0; round < max_rounds; ++round) {
    const std::optional<Finding> finding = guard.examine(platform, plan);
    if (!finding) return;
    plan.pinched = true;
    pinches.open(platform.id, *finding);
    if (!pinches.phase(platform.id, finding->bodies)) return;
    hook(platform.id, true);
    braking.insert(braking.end(), finding->bodies.begin(), finding->bodies.end());
  }
}

// Finds the time at which the path has gone the allowed share of the way. With easing or a wait, it is not in
// proportion.
void Platforms::State::shorten(const Platform& platform, Plan& plan) const {
  plan.move = plan.move * plan.share;
  plan.arrives = false;
  plan.progress = platform.progress;
  if (platform.point_count == 0 || plan.share == 0) return;
  const Timetable path = timetable(platform);
  const glm::dvec2 start = path.position(platform.progress);
  const double allowed = length(plan.move.linear);
  double seconds = 0;
  for (double extra = 0.5 * plan.seconds; extra > least_time * plan.seconds; extra *= 0.5) {
    const Progress progress = path.advanced(platform.progress, seconds + extra);
    if (glm::distance(path.position(progress), start) > allowed) continue;
    seconds += extra;
    plan.progress = progress;
  }
  plan.seconds = static_cast<float>(seconds);
  plan.arrives = true;
  aim_along_path(platform, plan);
}

void Platforms::State::commit(Platform& platform, const Plan& plan, float dt) {
  if (plan.was_pinched && !plan.pinched) {
    make_solid(platform.id);
    pinches.close(platform.id);
  }
  platform.velocity = plan.velocity;
  if (!plan.active) return;

  Vec2 velocity = plan.velocity.linear;
  if (platform.point_count > 0) {
    if (plan.arrives) {
      reached.clear();
      timetable(platform).advanced(platform.progress, plan.seconds, &reached);
      for (const std::uint32_t point : reached) arrivals.push_back({platform.id, point});
    }
    platform.progress = plan.progress;
    // Aiming at the path, not along it, keeps rounding from adding up.
    if (velocity != Vec2{0, 0}) velocity = (plan.destination - plan.position) / dt;
  }
  if (platform.driven && plan.arrives) platform.aim = Aim::none;
  if (platform.on_crush == OnCrush::reverse && !platform.driven && (plan.pinched || platform.turning)) {
    platform.turning = plan.share > 0 && !platform.turning;
    if (!platform.turning) reverse(platform);
  }

  const Body body = world->body(platform.id);
  if (body.velocity() != velocity) body.set_velocity(velocity);
  if (body.angular_velocity() != plan.velocity.angular) body.set_angular_velocity(plan.velocity.angular);
  platform.expected = plan.position + velocity * dt;
}

void Platforms::State::reverse(Platform& platform) const {
  platform.turning = false;
  platform.spin = -platform.spin;
  if (platform.point_count > 0) platform.progress = timetable(platform).reversed(platform.progress);
}

void Platforms::State::make_solid(BodyId body) {
  if (!pinches.is_open(body)) return;
  pinches.release_all(body);
  if (world->contains(body)) hook(body, false);
}

void Platforms::State::hook(BodyId body, bool hooked) {
  world->body(body).shapes(shapes);
  for (const ShapeId shape : shapes) world->shape(shape).set_hooked(*module, hooked);
}

}  // namespace ledge
