// After the step: what a character touches, from the contacts that the solver used.
#include "character/controller.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ledge::character {
namespace {

constexpr float step_retry_time = 0.1f;      // Seconds. Leaning on a wall then costs casts in only one step of six.
constexpr float same_face_cosine = 0.9999f;  // A contact's normal is its foothold's, but for rounding.
// Shares of the launch speed. Slower than the first it only leans on a wall, and slower than the second it is only
// settling on its ground.
constexpr float bump_share = 0.1f;
constexpr float lift_share = 0.04f;
constexpr float step_in_slops = 3;  // The least that it steps forward: deep enough on to a step for a contact to hold.
// Seconds. A shorter time off the ground is a stumble or the rebound of a hard landing, and ends in no new landing.
constexpr float shortest_fall = 0.05f;
constexpr float portal_turn = 1e-3f;  // Radians. A portal that turns it by less is a plain doorway.

/// Sorts the contacts of one step into ground, walls and ceiling.
struct Senses {
  Controller& controller;
  Walker& walker;
  float dt;
  Vec2 velocity;
  Vec2 move;
  float best_load = -1;
  std::uint32_t loaded = 0;
  bool met_ground = false;  ///< It touched walkable ground, but may have left it since.
  bool blocked = false;     ///< A wall stood in the way of its input.
  bool bumped = false;      ///< It ran into a wall.
  Wall deflector{};         ///< A slanting wall or ceiling that pushed it.

  /// Contacts were found at the start of the step, so work out which still touch. `back` maps them to the character.
  void read(BodyId body, const Transform& back) {
    const Rotation turn = back.rotation;
    const World& world = controller.world;
    world.body(body).contacts(controller.touches);
    for (Touch& touch : controller.touches) {
      if (touch.manifold.count == 0 || !world.contains(touch.body_b)) continue;
      const Vec2 out = turn * -touch.manifold.normal;
      const Vec2 point = touch.manifold.points[0].position;
      Vec2 theirs = world.body(touch.body_b).velocity_at(point);
      if (body != walker.id) theirs = velocity + turn * (theirs - world.body(body).velocity());
      touch.manifold.points[0].position = back * point;
      const Vec2 travel = move - dt * theirs;
      const bool is_near = touch.manifold.separation() + glm::dot(travel, out) <= controller.touch_gap();
      if (walker.is_walkable(out)) {
        met_ground = met_ground || touch.impulse > 0;
        if (is_near && glm::dot(velocity - theirs, out) <= controller.launch_speed())
          stand(touch, out, theirs, travel, body);
      } else if (is_near || touch.impulse > 0) {
        lean({out, theirs, touch.body_b, touch.shape_b}, touch.impulse > 0);
      }
    }
  }

  void lean(const Wall& wall, bool pushed) {
    const bool slants = glm::abs(glm::dot(wall.normal, walker.up)) > square_sine;
    if (pushed && slants) deflector = wall;
    if (walker.is_ceiling(wall.normal)) {
      walker.ceiling = wall;
      return;
    }
    const float facing = glm::dot(wall.normal, walker.right);
    walker.walls[facing > 0 ? 0 : 1] = wall;
    blocked = blocked || (pushed && facing * walker.stride.heading < 0);
    bumped = bumped || (pushed && facing * walker.stride.pace < -bump_share * controller.launch_speed());
  }

  void stand(const Touch& touch, Vec2 out, Vec2 theirs, Vec2 travel, BodyId body) {
    loaded += touch.impulse > 0 ? 1 : 0;
    if (touch.impulse <= best_load) return;
    const float run = glm::dot(travel, along(out));
    const float slack = controller.rounding();
    for (const Foothold& foothold : std::span(walker.stride.footholds).first(walker.stride.foothold_count)) {
      if (foothold.shape != touch.shape_b || glm::dot(foothold.normal, out) < same_face_cosine) continue;
      if (run < foothold.least - slack || run > foothold.most + slack) continue;
      best_load = touch.impulse;
      const Vec2 point = touch.manifold.points[0].position + move;
      walker.ground = {.body = touch.body_b,
                       .shape = touch.shape_b,
                       .image = body == walker.id ? BodyId{} : body,
                       .normal = out,
                       .point = point,
                       .velocity = theirs + foothold.belt * along(out),
                       .belt = foothold.belt};
      return;
    }
  }

  /// Two slopes that are each too steep hold it up between them.
  void stand_if_wedged() const {
    const auto bears = [&](const Wall& wall) { return glm::dot(wall.normal, walker.up) > square_sine; };
    const auto& [left, right] = walker.walls;
    if (!left || !right || !(bears(left) || bears(right)) ||
        glm::length(velocity - left.velocity) > controller.launch_speed())
      return;
    const auto heaviest = std::ranges::max_element(controller.touches, {}, &Touch::impulse);
    if (heaviest == controller.touches.end() || heaviest->impulse <= 0) return;
    walker.ground = {.body = heaviest->body_b,
                     .shape = heaviest->shape_b,
                     .normal = walker.up,
                     .point = heaviest->manifold.points[0].position,
                     .velocity = left.velocity,
                     .contacts = 0};
  }
};

// Lifts it on to the step that it walked into, or the ledge that its jump fell just short of.
bool climb_over(Controller& controller, Walker& walker, const Senses& senses, const Ground& before, float run) {
  const Stride& stride = walker.stride;
  const float lost = glm::abs(stride.pace) * senses.dt - run;
  const float forward = std::max(lost, step_in_slops * controller.world.slop());
  if (before || walker.ground) {
    if (walker.step_wait > 0) return false;
    if (controller.step_up(walker, before, forward, walker.tuning.step_height)) return true;
    walker.step_wait = step_retry_time;
    return false;
  }
  // While it rises, it may yet clear the ledge by itself, and should not lose the rest of its jump.
  const bool rises = glm::dot(senses.velocity - walker.wall_ahead().velocity, walker.up) > controller.launch_speed();
  return !rises && walker.tuning.ledge_nudge > 0 &&
         controller.step_up(walker, before, forward, walker.tuning.ledge_nudge);
}

// Finds the ground by casting, where the contacts cannot tell.
void follow_ground(Controller& controller, Walker& walker, const Senses& senses, const Ground& before) {
  const Vec2 ground_velocity = before ? controller.velocity_of(walker, before) : walker.carried;
  const Vec2 relative = senses.velocity - ground_velocity;
  const Vec2 travel = senses.move - senses.dt * ground_velocity;
  const float run = glm::abs(glm::dot(travel, walker.right));
  if (senses.blocked && climb_over(controller, walker, senses, before, run)) return;
  const bool has_run = before && (run > controller.rounding() || senses.bumped);
  const float lift_speed = lift_share * controller.launch_speed();
  // Walking level on an edge takes it into that edge, and a bump or a wall on a slope tosses it up.
  const bool is_astray = before.edge != Vec2{0, 0} ||
                         glm::dot(senses.velocity - walker.ground.velocity, walker.ground.normal) > lift_speed;
  if (walker.ground && !(has_run && is_astray)) return;
  // Something other than a contact has lifted it, such as a jet.
  const bool took_off = !senses.met_ground && !senses.bumped && glm::dot(relative, before.normal) > lift_speed;
  if (has_run && !took_off) {
    const float descent = std::max(walker.tuning.step_height, run * walker.tuning.max_rise());
    const float drop = descent + std::max(glm::dot(travel, walker.up), 0.f) + controller.touch_gap();
    controller.keep_to_ground(walker, before, drop);
  } else if (senses.met_ground || (before && !took_off)) {
    controller.keep_to_ground(walker, {}, controller.touch_gap());
  }
}

// The solver follows a turning deck along straight lines, on which an idle character would creep outwards.
void keep_place(Controller& controller, const Walker& walker, const Senses& senses) {
  const Ground& ground = walker.ground;
  const ConstBody deck = controller.world.body(ground.body);
  if (deck.type() != BodyType::kinematic || deck.angular_velocity() == 0 || ground.image || ground.belt != 0) return;
  const Vec2 start = ground.point - senses.move;
  const Vec2 carried_to = deck.transform() * (deck.previous_pose().transform().inverse() * start);
  const float slip = glm::dot(carried_to - ground.point, along(ground.normal));
  // Any more is a real slide.
  if (glm::abs(slip) > controller.world.slop()) return;
  const Body body = controller.world.body(walker.id);
  body.nudge({body.position() + slip * along(ground.normal), body.angle()});
}

// Without friction, a corner would turn the speed of a jump or a fall sideways. It may gain no more than by sliding.
void undo_fling(Controller& controller, Walker& walker, const Senses& senses) {
  const Stride& stride = walker.stride;
  const float was = glm::dot(stride.velocity, walker.right);
  const float wall = glm::dot(senses.deflector.velocity, walker.right);
  const float now = glm::dot(senses.velocity, walker.right);
  const float gain = now - glm::clamp(now, std::min(was, wall), std::max(was, wall));
  const bool is_overhead = glm::dot(senses.deflector.normal, walker.up) < 0;
  const float most = controller.launch_speed() + (is_overhead ? 0 : glm::length(stride.gravity) * senses.dt / 2);
  const float kept = glm::clamp(gain, -most, most);
  if (kept != gain) controller.world.body(walker.id).set_velocity(senses.velocity + (kept - gain) * walker.right);
  // Braking what it gains by sliding down a slope would stick it there.
  if (kept != gain || is_overhead) walker.own_speed += kept;
}

void read_contacts(Controller& controller, Walker& walker, const Ground& before, float dt) {
  const World& world = controller.world;
  const ConstBody body = world.body(walker.id);
  Senses senses{controller, walker, dt, body.velocity(), body.position() - walker.stride.start.position};
  senses.read(walker.id, {});
  if (walker.jumped) walker.ground = {};
  if (!walker.ground) senses.stand_if_wedged();
  if (world.contains(walker.image)) senses.read(walker.image, controller.to_image(walker, walker.image).inverse());
  if (walker.ground.contacts != 0) walker.ground.contacts = std::max(senses.loaded, 1U);
  if (walker.ground.shape == before.shape && walker.ground.normal == walker.up) walker.ground.edge = before.edge;
  if (!senses.blocked) walker.step_wait = 0;
  if (controller.is_passive(walker)) return;
  if (walker.mode() == CharacterMode::swim && senses.blocked) climb_over(controller, walker, senses, before, 0);
  if (walker.mode() == CharacterMode::climb) controller.keep_hold(walker, dt);
  if (!walker.is_walking()) return;

  if (before && walker.ground && walker.stride.heading == 0) keep_place(controller, walker, senses);
  if (!walker.jumped) follow_ground(controller, walker, senses, before);
  if (!walker.ground && senses.deflector && !walker.stride.bounces) undo_fling(controller, walker, senses);
}

void note_landing(Walker& walker, Vec2 move, float dt) {
  if (!walker.ground) {
    walker.air_time += dt;
    return;
  }
  if (std::exchange(walker.air_time, 0.f) <= shortest_fall) return;
  // Its speed at the start of the step, and what it gained over the rest of the way.
  const Vec2 normal = walker.ground.normal;
  const float closing = std::max(glm::dot(walker.ground.velocity - walker.stride.velocity, normal), 0.f);
  const float gained =
      2 * glm::dot(walker.stride.gravity, normal) * glm::dot(move - dt * walker.ground.velocity, normal);
  // The strongest gravities overflow, and what a character keeps must stay finite.
  walker.landing_speed = std::min(std::sqrt(closing * closing + (gained > 0 ? gained : 0)), limits::magnitude);
  walker.landed = 1;
}

void update_launch(Controller& controller, Walker& walker, float dt) {
  Launched& launched = walker.launched;
  launched.stun_time = count_down(launched.stun_time, dt);
  if (!walker.is_dashing()) return;
  launched.hold_time = count_down(launched.hold_time, dt);
  if (walker.is_dashing() || launched.end_share == 1) return;
  const Body body = controller.world.body(walker.id);
  body.set_velocity(walker.carried + launched.end_share * (body.velocity() - walker.carried));
}

void update_timers(const Controller& controller, Walker& walker, float dt) {
  Jumping& jumping = walker.jumping;
  if (walker.ground) {
    jumping.since_ground = 0;
    jumping.air_jumps_used = 0;
    jumping.rising = 0;
    if (walker.mode() != CharacterMode::climb) walker.carried = walker.ground.velocity;
  } else {
    jumping.since_ground += dt;
  }
  jumping.since_press += dt;
  jumping.since_wall += dt;
  walker.step_wait = count_down(walker.step_wait, dt);
  for (const Wall& wall : walker.walls) {
    if (!wall || walker.ground) continue;
    if (controller.surface_of(wall.shape).wall_jump) {
      walker.last_wall = wall;
      jumping.since_wall = 0;
    }
    // A wall takes away the speed that it had from its last ground.
    if (glm::dot(walker.carried - wall.velocity, wall.normal) < 0) {
      walker.carried += glm::dot(wall.velocity - walker.carried, walker.right) * walker.right;
    }
  }
}

}  // namespace

void Controller::sense(Walker& walker, float dt) {
  const float turn = wrap_angle(walker.stride.turn);
  const Ground before = std::exchange(walker.ground, {});
  walker.walls = {};
  walker.ceiling = {};
  if (!walker.stride.crossed) {
    read_contacts(*this, walker, before, dt);
  } else if (glm::abs(turn) > portal_turn) {
    // A portal has turned it, and its speed is now a throw.
    walker.carried = {0, 0};
    walker.own_speed = 0;
    walker.jumping.rising = 0;
    walker.jumping.since_ground = walker.jumping.since_wall = unlimited;
    walker.launched.velocity = Rotation::of(turn) * walker.launched.velocity;
    if (walker.is_dashing()) world.body(walker.id).set_velocity(walker.launched.velocity);
  } else if (before && walker.is_walking()) {
    keep_to_ground(walker, {.normal = before.normal, .edge = before.edge}, walker.tuning.step_height + touch_gap());
  }
  note_landing(walker, world.body(walker.id).position() - walker.stride.start.position, dt);
  update_timers(*this, walker, dt);
  update_launch(*this, walker, dt);
}

}  // namespace ledge::character
