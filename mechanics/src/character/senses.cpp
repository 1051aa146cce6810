// After the step: what a character touches, from the contacts that the solver used.
#include "character/walker.hpp"

#include <algorithm>

namespace ledge::character {
namespace {

constexpr float step_retry_time = 0.1f;  // Seconds.

/// Sorts the contacts of one step into ground, walls and ceiling.
struct Senses {
  Crowd& crowd;
  Walker& walker;
  float dt;
  Vec2 velocity;
  Vec2 move;
  float best_load = -1;
  std::uint32_t loaded = 0;
  bool met_ground = false;  ///< It touched walkable ground, but may have left it since.
  bool blocked = false;     ///< A wall stood in the way of its input.
  bool bumped = false;      ///< It ran into a wall.

  /// Contacts were found at the start of the step, so work out which still touch. `back` maps them to the character.
  void read(BodyId body, const Transform& back) {
    const Rotation turn = back.rotation;
    const World& world = crowd.world;
    world.body(body).contacts(crowd.touches);
    for (Touch& touch : crowd.touches) {
      if (touch.manifold.count == 0 || !world.contains(touch.body_b)) continue;
      const Vec2 out = turn * -touch.manifold.normal;
      const Vec2 point = touch.manifold.points[0].position;
      Vec2 theirs = world.body(touch.body_b).velocity_at(point);
      if (body != walker.id) theirs = velocity + turn * (theirs - world.body(body).velocity());
      touch.manifold.points[0].position = back * point;
      const Vec2 travel = move - dt * theirs;
      const bool is_near = touch.manifold.separation() + glm::dot(travel, out) <= 2 * world.slop();
      if (walker.is_walkable(out)) {
        met_ground = met_ground || touch.impulse > 0;
        if (is_near && glm::dot(velocity - theirs, out) <= crowd.launch_speed())
          stand(touch, out, theirs, travel, body);
      } else if (!is_near && touch.impulse <= 0) {
        continue;
      } else if (walker.is_ceiling(out)) {
        walker.ceiling = 1;
      } else {
        const float facing = glm::dot(out, walker.right);
        walker.walls[facing > 0 ? 0 : 1] = {out, theirs};
        blocked = blocked || (touch.impulse > 0 && facing * walker.input < 0);
        bumped = bumped || (touch.impulse > 0 && facing * walker.pace < -crowd.launch_speed() / 10);
      }
    }
  }

  void stand(const Touch& touch, Vec2 out, Vec2 theirs, Vec2 travel, BodyId body) {
    loaded += touch.impulse > 0 ? 1 : 0;
    if (touch.impulse <= best_load) return;
    const float run = glm::dot(travel, along(out));
    const float slack = crowd.world.slop() / 5;
    for (const Foothold& foothold : std::span(walker.footholds).first(walker.foothold_count)) {
      if (foothold.shape != touch.shape_b || glm::dot(foothold.normal, out) < 0.9999f) continue;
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
    const auto bears = [&](const Wall& wall) { return glm::dot(wall.normal, walker.up) > 0.01f; };
    const auto& [left, right] = walker.walls;
    if (!left || !right || !(bears(left) || bears(right)) ||
        glm::length(velocity - left.velocity) > crowd.launch_speed())
      return;
    const auto heaviest = std::ranges::max_element(crowd.touches, {}, &Touch::impulse);
    if (heaviest == crowd.touches.end() || heaviest->impulse <= 0) return;
    walker.ground = {.body = heaviest->body_b,
                     .shape = heaviest->shape_b,
                     .normal = walker.up,
                     .point = heaviest->manifold.points[0].position,
                     .velocity = left.velocity,
                     .contacts = 0};
  }
};

// Finds the ground by casting, where the contacts cannot tell.
void follow_ground(Crowd& crowd, Walker& walker, const Senses& senses, const Ground& before) {
  const float slop = crowd.world.slop();
  const Vec2 ground_velocity = crowd.velocity_of(walker, before);
  const Vec2 relative = senses.velocity - ground_velocity;
  const Vec2 travel = senses.move - senses.dt * ground_velocity;
  const float run = glm::abs(glm::dot(travel, walker.right));
  if (before && senses.blocked && walker.step_wait <= 0) {
    const float lost = glm::abs(walker.pace) * senses.dt - run;
    if (crowd.step_up(walker, before, std::max(lost, 3 * slop))) return;
    walker.step_wait = step_retry_time;
  }
  const bool has_run = before && (run > slop / 5 || senses.bumped);
  const float lift_speed = crowd.launch_speed() / 25;
  // Walking level on an edge takes it into that edge, and a bump or a wall on a slope tosses it up.
  const bool is_astray = before.edge != Vec2{0, 0} ||
                         glm::dot(senses.velocity - walker.ground.velocity, walker.ground.normal) > lift_speed;
  if (walker.ground && !(has_run && is_astray)) return;
  // Something other than a contact has lifted it, such as a jet.
  const bool took_off = !senses.met_ground && !senses.bumped && glm::dot(relative, before.normal) > lift_speed;
  if (has_run && !took_off) {
    const float descent = std::max(walker.tuning.step_height, run * walker.tuning.max_rise());
    crowd.keep_to_ground(walker, before, descent + std::max(glm::dot(travel, walker.up), 0.f) + 2 * slop);
  } else if (senses.met_ground) {
    crowd.keep_to_ground(walker, {}, 2 * slop);
  }
}

void update_timers(Walker& walker, float dt) {
  if (walker.ground) {
    walker.since_ground = 0;
    walker.air_jumps_used = 0;
    walker.rising = 0;
    walker.carried = walker.ground.velocity;
  } else {
    walker.since_ground += dt;
  }
  walker.since_press += dt;
  walker.since_wall += dt;
  walker.step_wait -= std::min(dt, walker.step_wait);
  for (const Wall& wall : walker.walls) {
    if (!wall || walker.ground) continue;
    walker.last_wall = wall;
    walker.since_wall = 0;
    // A wall takes away the speed that it had from its last ground.
    if (glm::dot(walker.carried - wall.velocity, wall.normal) < 0) {
      walker.carried += glm::dot(wall.velocity - walker.carried, walker.right) * walker.right;
    }
  }
}

}  // namespace

void Crowd::sense(Walker& walker, float dt) {
  const ConstBody body = world.body(walker.id);
  const Pose pose = body.pose();
  const Ground before = std::exchange(walker.ground, {});
  walker.walls = {};
  walker.ceiling = 0;
  const Pose previous = body.previous_pose();
  const Vec2 velocity = body.velocity();
  const bool crossed =
      previous.position == pose.position &&
      glm::distance(pose.position, walker.start.position) > (glm::length(velocity) + launch_speed()) * dt &&
      walker.stepping;
  if (glm::abs(wrap_angle(pose.angle - walker.start.angle)) > 1e-3f && walker.stepping) {
    // A portal has turned it, and its speed is now a throw.
    walker.carried = {0, 0};
    walker.own_speed = 0;
    walker.rising = 0;
    walker.since_ground = walker.since_wall = unlimited;
  } else if (crossed) {
    if (before)
      keep_to_ground(walker, {.normal = before.normal, .edge = before.edge},
                     walker.tuning.step_height + 2 * world.slop());
  } else {
    Senses senses{*this, walker, dt, velocity, pose.position - (walker.stepping ? walker.start : previous).position};
    senses.read(walker.id, {});
    if (walker.jumped) walker.ground = {};
    if (!walker.ground) senses.stand_if_wedged();
    if (world.contains(walker.image)) senses.read(walker.image, to_image(walker, walker.image).inverse());
    if (walker.ground.contacts != 0) walker.ground.contacts = std::max(senses.loaded, 1U);
    if (walker.ground.shape == before.shape && walker.ground.normal == walker.up) walker.ground.edge = before.edge;
    if (!senses.blocked) walker.step_wait = 0;
    if (!walker.jumped) follow_ground(*this, walker, senses, before);
  }
  walker.landed = walker.ground && walker.since_ground > 0 ? 1 : 0;
  update_timers(walker, dt);
}

}  // namespace ledge::character
