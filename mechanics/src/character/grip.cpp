// During the step: ground drives a character by friction, and nothing else has any.
#include "character/walker.hpp"

#include <algorithm>

namespace ledge::character {
namespace {

/// A contact, as one character in it sees it.
struct Footfall {
  Contact& contact;
  Walker& walker;
  bool is_a;
  Rotation turn;  ///< From the contact to the character, which differ for its image in a portal.

  ShapeId other_shape() const { return is_a ? contact.shape_b() : contact.shape_a(); }
  /// Out of the other shape.
  Vec2 normal() const { return turn * (is_a ? -contact.normal() : contact.normal()); }

  /// Makes the contact push along `wanted` instead, and close at the same moment.
  void redirect(Vec2 wanted) const {
    Manifold manifold = contact.manifold();
    const float alignment = std::max(glm::dot(normal(), wanted), 0.2f);
    manifold.normal = turn.inverse() * (is_a ? -wanted : wanted);
    for (ManifoldPoint& point : manifold.points) point.separation /= alignment;
    contact.set_manifold(manifold);
  }

  /// Running at a slope that is too steep must not ramp up it, so it stops the character like an upright wall.
  bool is_ramming(Vec2 out) const {
    const float facing = glm::dot(out, walker.right);
    if (glm::dot(out, walker.up) <= 1e-3f) return false;
    // Wedged between two such slopes it has no ground contact, and needs their support.
    if (walker.ground.contacts == 0) return false;
    if (walker.ground) return facing * walker.input < 0 || (facing * walker.pace < 0 && closing(out) > 0);
    return closing(out) > 0 && closing(walker.up) < 0;
  }
  float closing(Vec2 out) const { return glm::dot(turn * contact.relative_velocity(), is_a ? out : -out); }

  /// Running under a ceiling that comes down to meet the floor would wedge it and spit it out, so that is a wall too.
  bool is_wedging(const World& world, Vec2 out) const {
    if (!walker.ground || glm::dot(out, walker.up) > -1e-3f) return false;
    const float facing = glm::dot(out, walker.rightwards(walker.ground.normal));
    const bool is_heading_in = facing * walker.input < 0 || (facing * walker.pace < 0 && closing(out) > 0);
    return glm::abs(facing) > 0.02f && is_heading_in &&
           world.body(is_a ? contact.body_b() : contact.body_a()).type() == BodyType::static_;
  }

  /// Notes how far the feet can travel on this face, which saves a cast after the step.
  void note_foothold(Vec2 out, float slop, bool is_face) const {
    if (walker.foothold_count >= walker.footholds.size()) return;
    Foothold& foothold = walker.footholds[walker.foothold_count++];
    foothold = {.shape = other_shape(), .normal = out, .belt = contact.surface_speed()};
    if (!is_face) return;
    const Convex ground = is_a ? contact.piece_b() : contact.piece_a();
    const Manifold manifold = contact.manifold();
    const Vec2 origin = manifold.points[0].position;
    const Vec2 face = turn.inverse() * out;
    float top = -unlimited;
    for (const Vec2 point : ground.corners()) top = std::max(top, glm::dot(point - origin, face));
    for (const Vec2 point : ground.corners()) {
      if (glm::dot(point - origin, face) < top - slop / 5) continue;
      for (const ManifoldPoint& foot : manifold.used()) {
        if (foot.separation > manifold.separation() + slop / 5) continue;
        const float travel = glm::dot(point - foot.position, along(face));
        foothold.least = std::min(foothold.least, travel);
        foothold.most = std::max(foothold.most, travel);
      }
    }
  }

  void drive(Vec2 out) const {
    const float speed = walker.input * walker.tuning.speed * glm::dot(walker.rightwards(out), along(out));
    const float hold = glm::abs(glm::dot(walker.weight, along(out)));
    const float force = walker.grip + hold;
    const float load = glm::abs(glm::dot(walker.weight, out));
    constexpr float max_friction = 1000;
    contact.set_surface_speed(contact.surface_speed() + speed);
    // Enough friction that the cap decides, even on ground that is falling away.
    contact.set_friction(2 * force < max_friction * load ? std::max(2 * force / load, 1.f) : max_friction);
    // A character of no speed must still hold its place.
    contact.set_max_friction_force(std::max(force, hold + load) /
                                   static_cast<float>(std::max(walker.ground.contacts, 1U)));
  }
};

// Returns whether the contact is ground to this character.
bool tread(const World& world, const Footfall& step) {
  Walker& walker = step.walker;
  Vec2 out = step.normal();
  if (glm::dot(out, walker.ground.edge) > 0.95f && step.other_shape() == walker.ground.shape) {
    out = walker.up;
    step.redirect(out);
    step.note_foothold(out, world.slop(), false);
  } else if (walker.is_walkable(out)) {
    step.note_foothold(out, world.slop(), true);
  } else {
    if (step.is_ramming(out)) {
      step.redirect(glm::dot(out, walker.right) > 0 ? walker.right : -walker.right);
    } else if (step.is_wedging(world, out)) {
      const Vec2 forward = walker.rightwards(walker.ground.normal);
      step.redirect(glm::dot(out, forward) > 0 ? forward : -forward);
    }
    return false;
  }
  step.drive(out);
  return true;
}

}  // namespace

void Crowd::edit(Contact& contact) {
  if (!contact.is_enabled()) return;
  bool has_character = false;
  bool has_ground = false;
  for (const bool is_a : {true, false}) {
    const BodyId body = is_a ? contact.body_a() : contact.body_b();
    Walker* walker = walkers.find(world.body(body).source());
    if (!walker) continue;
    has_character = true;
    Rotation turn;
    if (body != walker->id) {
      walker->image = body;
      turn = to_image(*walker, body).rotation.inverse();
    }
    has_ground = has_ground || tread(world, {contact, *walker, is_a, turn});
  }
  if (has_character && !has_ground) contact.set_friction(0);
}

}  // namespace ledge::character
