// Climbing, swimming and flying: when each begins and ends, and steering on both axes.
#include <ledge/mechanics/area.hpp>
#include <ledge/mechanics/one_way.hpp>

#include "character/controller.hpp"

#include <algorithm>

namespace ledge::character {
namespace {

// Input up or down by less than this does not take a ladder, so that a stick held roughly sideways runs past.
constexpr float firm_input = 0.5f;
// Shares of its body under water. It swims from the first until the second, so that waves do not switch it every step.
constexpr float swim_depth = 0.45f;
constexpr float wade_depth = 0.3f;
constexpr float tread_depth = 0.6f;  // Swimming up stops here, with its head out.
constexpr float jump_depth = 0.9f;   // Any deeper, it has no surface to jump from.
constexpr float tread_time = 0.1f;   // Seconds in which it closes on `tread_depth`: a few steps, so it does not bob.

Immersion immersion_of(const Controller& controller, const Walker& walker) {
  const Areas* areas = controller.world.find<Areas>();
  return areas ? areas->immersion(walker.id) : Immersion{};
}

/// The line down a character's middle, by which it holds a ladder.
struct Spine {
  Controller& controller;
  const Walker& walker;
  Convex piece = controller.piece_of(walker);
  Vec2 middle = center_of(piece);
  Vec2 feet = middle - extent(piece, walker.up) / 2 * walker.up;
  /// Far enough below the feet to be in a ladder whose top they stand on.
  Vec2 below = feet - 2 * controller.touch_gap() * walker.up;

  /// The first ladder on the way from one point to another.
  std::optional<Hit> ladder(Vec2 from, Vec2 to) const {
    const QueryFilter sensors{
        .as = walker.shape, .statics = false, .kinematics = false, .dynamics = false, .sensors = true};
    controller.world.cast_ray_all({from, to}, controller.hits, sensors);
    const auto first = std::ranges::find_if(
        controller.hits, [&](const Hit& hit) { return controller.surface_of(hit.shape).ladder != 0; });
    return first == controller.hits.end() ? std::nullopt : std::optional(*first);
  }
  /// How far its feet can rise before they stand on the top of its ladder, if that is less than `reach`.
  float room_above(float reach) const {
    const std::optional<Hit> top = ladder(middle + reach * walker.up, below);
    if (!top || top->started_inside) return unlimited;
    return std::max(glm::dot(top->point - feet, walker.up) + controller.world.slop() / 2, 0.f);
  }
  /// Whether it stands on something that a ladder goes on down through.
  bool stands_on_hatch() const {
    const OneWays* one_ways = controller.world.find<OneWays>();
    return one_ways && one_ways->contains(walker.ground.shape) &&
           ladder(below, below - controller.world.slop() * walker.up);
  }
};

// The body of the ladder that it takes, or stays on.
BodyId ladder_to_hold(Controller& controller, const Walker& walker, Vec2 velocity) {
  const bool is_on = walker.mode() == CharacterMode::climb;
  const float way = walker.stick().y;
  if (controller.surfaces.rows().empty() || walker.tuning.climb_speed == 0) return {};
  if (!is_on) {
    // Up is often still held through a jump off a ladder, and must not end it.
    const bool is_leaping = !walker.ground && walker.air_time == unlimited &&
                            glm::dot(velocity - walker.carried, walker.up) > walker.tuning.climb_speed;
    if (glm::abs(way) <= firm_input || is_leaping) return {};
  }
  const Spine spine{controller, walker};
  const std::optional<Hit> ladder = spine.ladder(spine.middle, spine.below);
  if (!ladder) return {};
  if (!walker.ground) return ladder->body;
  const bool leaves_ground =
      way > 0 ? spine.room_above(0) > controller.touch_gap() : way < 0 && spine.stands_on_hatch();
  return leaves_ground ? ladder->body : BodyId{};
}

// Moves a velocity towards a target by at most `most`.
Vec2 approach(Vec2 velocity, Vec2 target, float most) {
  const float gap = glm::distance(velocity, target);
  return gap <= most ? target : velocity + most / gap * (target - velocity);
}

Vec2 climb(Controller& controller, const Walker& walker, Vec2 own, Vec2 way, float most, float dt) {
  World& world = controller.world;
  own = approach(own, walker.tuning.climb_speed * way, most);
  const float rise = glm::dot(own, walker.up);
  const Spine spine{controller, walker};
  if (rise > 0 && !walker.mode_is_set) {
    const float room = spine.room_above(rise * dt);
    if (room < rise * dt) own -= (rise - room / dt) * walker.up;
  }
  OneWays* one_ways = world.find<OneWays>();
  if (one_ways && walker.stick().y < 0 && walker.ground && (walker.mode_is_set || spine.stands_on_hatch()))
    one_ways->drop(walker.id);
  if (controller.is_loose(walker.hold)) {
    const ConstBody body = world.body(walker.id);
    world.body(walker.hold).apply_force(body.mass().mass * body.gravity(), spine.middle);
  }
  return own;
}

}  // namespace

Vec2 Controller::hold_velocity(const Walker& walker) const {
  if (!world.contains(walker.hold)) return {0, 0};
  return world.body(walker.hold).velocity_at(world.body(walker.id).center());
}

// A platform chooses its velocity after the characters have taken it, so a climber catches up after the step.
void Controller::keep_hold(Walker& walker, float dt) {
  if (!world.contains(walker.hold) || world.body(walker.hold).type() != BodyType::kinematic) return;
  const ConstBody hold = world.body(walker.hold);
  const Vec2 velocity = hold_velocity(walker);
  if (velocity == walker.carried) return;
  const Body body = world.body(walker.id);
  const Vec2 own = walker.stride.velocity - walker.carried;
  const Vec2 place = hold.transform() * (hold.previous_pose().transform().inverse() * walker.stride.start.position);
  const Vec2 move = world.slide(walker.id, {.move = place + dt * own - body.position()}, hits).move;
  body.nudge({body.position() + move, body.angle()});
  body.set_velocity(velocity + own);
  walker.carried = velocity;
}

void Controller::choose_mode(Walker& walker, Vec2& velocity) {
  const CharacterMode before = walker.mode();
  const Immersion water = immersion_of(*this, walker);
  if (walker.hold && !(world.contains(walker.hold) && world.body(walker.hold).is_enabled()))
    walker.enter(CharacterMode::walk);
  if (!walker.mode_is_set) {
    const float depth = before == CharacterMode::swim ? wade_depth : swim_depth;
    // Where it can stand with its head out, it wades.
    const bool is_afloat = water.share > (walker.ground ? jump_depth : depth);
    if (const BodyId ladder = ladder_to_hold(*this, walker, velocity)) {
      walker.enter(CharacterMode::climb, false, ladder);
    } else if (is_afloat && walker.tuning.swim_speed > 0 && (!walker.jumping.rising || water.share > jump_depth)) {
      walker.enter(CharacterMode::swim);
    } else {
      walker.enter(CharacterMode::walk);
    }
  }

  bool can_jump = true;
  switch (walker.mode()) {
    case CharacterMode::climb: {
      const Vec2 own = before == CharacterMode::climb ? velocity - walker.carried : Vec2{0, 0};
      walker.carried = hold_velocity(walker);
      velocity = walker.carried + own;
      break;
    }
    case CharacterMode::swim:
      walker.carried = water.flow;
      can_jump = water.share < jump_depth;
      break;
    case CharacterMode::hang:
      if (!walker.ground) walker.carried = {0, 0};
      walker.own_speed = 0;
      break;
    case CharacterMode::fly:
      walker.carried = {0, 0};
      return;
    default:
      if (before != CharacterMode::walk) walker.own_speed = glm::dot(velocity - walker.carried, walker.right);
      return;
  }
  walker.jumping.air_jumps_used = 0;
  if (can_jump && !(walker.mode() == CharacterMode::swim && walker.jumping.rising)) walker.jumping.since_ground = 0;
}

Vec2 Controller::steer_freely(Walker& walker, Vec2& velocity, float dt) {
  const Tuning& tuning = walker.tuning;
  const Vec2 stick = walker.stick() / std::max(glm::length(walker.stick()), 1.f);
  const Vec2 way = stick.x * walker.right + stick.y * walker.up;
  const float most = walker.stride.coasts ? 0 : tuning.acceleration(meter()) * dt;
  Vec2 own = velocity - walker.carried;
  Vec2 cancelled = world.body(walker.id).gravity();
  if (walker.mode() == CharacterMode::climb) {
    own = climb(*this, walker, own, way, most, dt);
  } else if (walker.mode() == CharacterMode::fly) {
    own = approach(own, tuning.speed * way, most);
  } else if (const Immersion water = immersion_of(*this, walker); water.share == 0) {
    own = approach(own, tuning.swim_speed * way, most);
  } else {
    const float run = glm::dot(own, walker.right);
    own += (approach(run, tuning.swim_speed * stick.x, most) - run) * walker.right;
    // With no input up or down, or its head well out, it floats or sinks as its density says.
    const float to_surface = (water.share - tread_depth) * extent(piece_of(walker), walker.up) / tread_time;
    if (stick.y == 0 || (stick.y > 0 && water.share < (swim_depth + tread_depth) / 2)) {
      cancelled = {0, 0};
    } else {
      const float rise = glm::dot(own, walker.up);
      const float wanted =
          stick.y > 0 ? std::min(tuning.swim_speed * stick.y, to_surface) : tuning.swim_speed * stick.y;
      own += (approach(rise, wanted, most) - rise) * walker.up;
      cancelled += water.buoyancy;
    }
  }
  velocity = walker.carried + own;
  return cancelled;
}

}  // namespace ledge::character
