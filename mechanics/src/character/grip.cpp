// During the step: ground drives a character by friction, and nothing else has any.
#include "character/controller.hpp"

#include <algorithm>

namespace ledge::character {
namespace {

// A contact that is turned further than this cosine keeps a gap as if it were not, or the gap would grow without bound.
constexpr float least_alignment = 0.2f;
// Round feet roll over an edge, so its normal is known again only within this cosine, of 18 degrees.
constexpr float same_edge_cosine = 0.95f;
// A ceiling that closes on the floor by less than this sine is parallel to it, and wedges nothing.
constexpr float wedge_sine = 0.02f;
// The friction of ground that bears no weight. With it, the cap on the force decides at the lightest touch.
constexpr float max_friction = 1000;

/// A contact, as one character in it sees it.
struct Footfall {
  const Controller& controller;
  Contact& contact;
  Walker& walker;
  bool is_a;
  Rotation turn;  ///< From the contact to the character, which differ for its image in a portal.

  ShapeId other_shape() const { return is_a ? contact.shape_b() : contact.shape_a(); }
  BodyType other_type() const { return controller.world.body(is_a ? contact.body_b() : contact.body_a()).type(); }
  /// Out of the other shape.
  Vec2 normal() const { return turn * (is_a ? -contact.normal() : contact.normal()); }
  /// Of the character, relative to the other shape.
  Vec2 velocity() const { return turn * (is_a ? -contact.relative_velocity() : contact.relative_velocity()); }
  float closing(Vec2 out) const { return -glm::dot(velocity(), out); }

  /// Makes the contact push along `wanted` instead, and close at the same moment.
  void redirect(Vec2 wanted) const {
    Manifold manifold = contact.manifold();
    const float alignment = std::max(glm::dot(normal(), wanted), least_alignment);
    manifold.normal = turn.inverse() * (is_a ? -wanted : wanted);
    for (ManifoldPoint& point : manifold.points) point.separation /= alignment;
    contact.set_manifold(manifold);
  }

  /// Whether it heads into a surface that faces to the right by `facing`.
  bool is_heading_into(Vec2 out, float facing) const {
    return facing * walker.stride.heading < 0 || (facing * walker.stride.pace < 0 && closing(out) > 0);
  }

  /// Running at a slope that is too steep must not ramp up it, so it stops the character like an upright wall.
  bool is_ramming(Vec2 out) const {
    if (glm::dot(out, walker.up) <= slope_rounding) return false;
    // Wedged between two such slopes it has no ground contact, and needs their support.
    if (walker.ground.contacts == 0) return false;
    if (walker.ground) return is_heading_into(out, glm::dot(out, walker.right));
    return closing(out) > 0 && closing(walker.up) <= (walker.is_dashing() ? controller.launch_speed() : 0);
  }

  /// Running under a ceiling that comes down to meet the floor would wedge it and spit it out, so that is a wall too.
  bool is_wedging(Vec2 out) const {
    if (!walker.ground || glm::dot(out, walker.ground.normal) > -slope_rounding) return false;
    const float facing = glm::dot(out, walker.rightwards(walker.ground.normal));
    return glm::abs(facing) > wedge_sine && is_heading_into(out, facing) && other_type() == BodyType::static_;
  }

  /// Notes how far the feet can travel on this face, which saves a cast after the step.
  void note_foothold(Vec2 out, bool is_face) const {
    Stride& stride = walker.stride;
    if (stride.foothold_count >= stride.footholds.size()) return;
    Foothold& foothold = stride.footholds[stride.foothold_count++];
    foothold = {.shape = other_shape(), .normal = out, .belt = contact.surface_speed()};
    if (!is_face) return;
    const Convex ground = is_a ? contact.piece_b() : contact.piece_a();
    const Manifold manifold = contact.manifold();
    const Vec2 origin = manifold.points[0].position;
    const Vec2 face = turn.inverse() * out;
    const float rounding = controller.rounding();
    float top = -unlimited;
    for (const Vec2 point : ground.corners()) top = std::max(top, glm::dot(point - origin, face));
    for (const Vec2 point : ground.corners()) {
      if (glm::dot(point - origin, face) < top - rounding) continue;
      for (const ManifoldPoint& foot : manifold.used()) {
        if (foot.separation > manifold.separation() + rounding) continue;
        const float travel = glm::dot(point - foot.position, along(face));
        foothold.least = std::min(foothold.least, travel);
        foothold.most = std::max(foothold.most, travel);
      }
    }
  }

  /// Makes friction keep the speed along a floor or ceiling at `speed`, so that a blow on a slope is not turned aside.
  void absorb(Vec2 out, float speed, float grip) const {
    const float slope = glm::abs(glm::dot(out, walker.right) / glm::dot(out, walker.up));
    contact.set_surface_speed(speed);
    // The slope's tangent would just do for an upright blow. Twice that leaves some for a slanting one.
    contact.set_friction(grip * 2 * slope);
  }

  void drive(Vec2 out) const {
    const Stride& stride = walker.stride;
    const float grip = controller.surface_of(other_shape()).grip;
    const float acceleration = walker.tuning.acceleration(controller.meter());
    const float belt = contact.surface_speed();
    const Vec2 forward = walker.rightwards(out);
    const Vec2 own = velocity() - belt * along(out);
    const bool is_landing = closing(out) > controller.launch_speed() && contact.restitution() == 0 &&
                            glm::abs(glm::dot(out, walker.right)) > square_sine;
    const float pace = glm::dot(own, is_landing ? walker.right : forward);
    const float most = stride.coasts ? 0 : grip * acceleration * controller.world.time_step();
    // On the level the cap on the force sets the acceleration. Downhill, only this does.
    const float speed = belt + approach(pace, stride.wanted, most) * glm::dot(forward, along(out));
    const float hold = stride.mass * glm::abs(glm::dot(stride.gravity, along(out)));
    const float force = grip * (std::min(stride.mass * acceleration, stride.max_force) + hold);
    const float load = stride.mass * glm::abs(glm::dot(stride.gravity, out));
    // Twice what its weight needs, so that the cap decides, even on ground that is falling away.
    const float friction = 2 * force < max_friction * load ? 2 * force / load : max_friction;
    if (is_landing) {
      absorb(out, speed, grip);
      contact.set_friction(std::max(contact.friction(), std::min(friction, grip)));
      return;
    }
    contact.set_surface_speed(speed);
    contact.set_friction(friction);
    contact.set_max_friction_force(force / static_cast<float>(std::max(walker.ground.contacts, 1U)));
  }

  /// Returns whether it has given the contact a friction.
  bool tread() const {
    Vec2 out = normal();
    if (contact.restitution() > 0) walker.stride.bounces = 1;
    if (!walker.has_feet() || controller.is_passive(walker)) {
      if (walker.is_walkable(out)) note_foothold(out, true);
      return false;
    }
    if (glm::dot(out, walker.ground.edge) > same_edge_cosine && other_shape() == walker.ground.shape) {
      out = walker.up;
      redirect(out);
      note_foothold(out, false);
    } else if (walker.is_walkable(out)) {
      note_foothold(out, true);
    } else {
      return meet_wall(out);
    }
    drive(out);
    return true;
  }

  bool meet_wall(Vec2 out) const {
    if (is_ramming(out)) {
      redirect(glm::dot(out, walker.right) > 0 ? walker.right : -walker.right);
    } else if (is_wedging(out)) {
      const Vec2 forward = walker.rightwards(walker.ground.normal);
      redirect(glm::dot(out, forward) > 0 ? forward : -forward);
    } else if (!walker.ground && walker.is_ceiling(out) && -closing(walker.up) > controller.launch_speed() &&
               contact.restitution() == 0 && other_type() != BodyType::dynamic) {
      absorb(out, glm::dot(velocity(), walker.right) * glm::dot(walker.right, along(out)), 1);
      return true;
    }
    return false;
  }
};

}  // namespace

void Controller::edit(Contact& contact) {
  if (!contact.is_enabled()) return;
  if (load_passes(contact.shape_a(), contact.shape_b())) return contact.set_manifold({});
  bool is_slippery = false;
  bool has_friction = false;
  for (const bool is_a : {true, false}) {
    const BodyId body = is_a ? contact.body_a() : contact.body_b();
    const BodyId source = world.body(body).source();
    if (const Load* load = loads.find(source)) is_slippery = is_slippery || load->held;
    Walker* walker = walkers.find(source);
    if (!walker) continue;
    // One that was asleep has been woken by a contact.
    if (!walker->stride.begun) begin_stride(*walker);
    is_slippery = is_slippery || !is_passive(*walker);
    Rotation turn;
    if (body != walker->id) {
      walker->image = body;
      turn = to_image(*walker, body).rotation.inverse();
    }
    has_friction = has_friction || Footfall{*this, contact, *walker, is_a, turn}.tread();
  }
  if (is_slippery && !has_friction) contact.set_friction(0);
}

}  // namespace ledge::character
