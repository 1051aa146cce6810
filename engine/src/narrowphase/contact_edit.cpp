#include "narrowphase/contact_edit.hpp"

#include <cmath>

namespace ledge {
namespace {

constexpr float unit_error = 1e-3f;  // In a normal's length: enough for one that was typed to three places.

bool check(const ContactEdit& edit, bool fine, std::string_view call, std::string_view cause) {
  if (!fine) edit.hooks.on_error({ErrorKind::bad_value, call, cause});
  return fine;
}

Vec2 center_of(const ContactEdit& edit, u32 body) { return edit.model.bodies.motion[body].place.position; }

// Body a's centre of mass, for the points that hooks see. Ahead of an impact each body has its own point,
// and that of a static or kinematic side tells where the impact will be.
Vec2 origin_of(const ContactEdit& edit) {
  if (!edit.pair.has(Pair::fixed_b)) return center_of(edit, edit.pair.body_a);
  return center_of(edit, edit.pair.body_b) - offset_of(edit.record);
}

}  // namespace

Vec2 relative_velocity_at(const Model& model, const Pair& pair, Vec2 arm_a) {
  const Motion::Speed& a = model.bodies.motion[pair.body_a].speed;
  const Motion::Speed& b = model.bodies.motion[pair.body_b].speed;
  const Vec2 arm_b = arm_a - offset_of(model.contacts.records[pair.tail.contact]);
  return (b.velocity + b.spin * perp(arm_b)) - (a.velocity + a.spin * perp(arm_a));
}

ShapeId Contact::shape_a() const { return edit_->model.shape_id(edit_->model.pieces.info[edit_->pair.piece_a].shape); }
ShapeId Contact::shape_b() const { return edit_->model.shape_id(edit_->model.pieces.info[edit_->pair.piece_b].shape); }
BodyId Contact::body_a() const { return edit_->model.bodies.id_of(edit_->pair.body_a); }
BodyId Contact::body_b() const { return edit_->model.bodies.id_of(edit_->pair.body_b); }
Convex Contact::piece_a() const { return edit_->model.pieces.in_world(edit_->pair.piece_a); }
Convex Contact::piece_b() const { return edit_->model.pieces.in_world(edit_->pair.piece_b); }
Cell Contact::cell_a() const { return cell_near(edit_->model, edit_->pair.piece_a, middle_of(manifold())); }
Cell Contact::cell_b() const { return cell_near(edit_->model, edit_->pair.piece_b, middle_of(manifold())); }

Vec2 Contact::normal() const { return edit_->record.plane.normal; }
float Contact::separation() const { return std::min(edit_->record.first.separation, edit_->record.second.separation); }

Manifold Contact::manifold() const { return edit_->model.contacts.manifold(edit_->pair, origin_of(*edit_)); }

Vec2 Contact::relative_velocity() const {
  const Vec2 arm = middle_of(edit_->model.contacts.manifold(edit_->pair, {0, 0}));
  return relative_velocity_at(edit_->model, edit_->pair, arm);
}

bool Contact::was_touching() const {
  return edit_->model.contacts.links[edit_->pair.tail.contact].has(ContactLink::touching);
}

bool Contact::is_enabled() const { return edit_->enabled; }
void Contact::disable() { edit_->enabled = false; }

void Contact::set_manifold(const Manifold& manifold) {
  constexpr std::string_view call = "Contact::set_manifold";
  if (!check(*edit_, manifold.count >= 0 && manifold.count <= 2, call, "a manifold has 0 to 2 points")) return;
  if (manifold.count == 0) {
    edit_->apart = true;
    return disable();
  }
  if (!check(*edit_, std::abs(glm::length(manifold.normal) - 1) < unit_error, call, "the normal is not of unit length"))
    return;
  const float limit = 2 * edit_->model.tuning().max_coordinate;
  for (const ManifoldPoint& point : manifold.used()) {
    const float size = std::abs(point.position.x) + std::abs(point.position.y) + std::abs(point.separation);
    if (!check(*edit_, size <= limit, call, "a point is not finite, or is past limits::coordinate")) return;
  }
  Pair& pair = edit_->pair;
  // Points that are handed back keep their places on both bodies.
  const Manifold before = this->manifold();
  const bool kept = std::ranges::all_of(manifold.used(), [&](const ManifoldPoint& point) {
    return std::ranges::count(before.used(), point.position, &ManifoldPoint::position) > 0;
  });
  const Vec2 center_a = kept ? origin_of(*edit_) : center_of(*edit_, pair.body_a);
  const Vec2 center_b = kept ? center_a + offset_of(edit_->record) : center_of(*edit_, pair.body_b);
  edit_->model.contacts.set_manifold(pair, manifold, center_a, center_b);
}

float Contact::friction() const { return edit_->record.first.material; }

void Contact::set_friction(float friction) {
  if (!check(*edit_, friction >= 0 && is_finite(friction), "Contact::set_friction",
             "friction is negative or not finite"))
    return;
  edit_->record.first.material = std::min(friction, vast);
}

float Contact::restitution() const { return edit_->record.second.material; }

void Contact::set_restitution(float restitution) {
  if (!check(*edit_, restitution >= 0 && restitution <= 1, "Contact::set_restitution",
             "restitution is not from 0 to 1"))
    return;
  edit_->record.second.material = restitution;
}

float Contact::surface_speed() const { return edit_->extras.surface_speed; }

void Contact::set_surface_speed(float speed) {
  const bool fine = std::abs(speed) <= edit_->model.tuning().max_speed;
  if (!check(*edit_, fine, "Contact::set_surface_speed", "speed is not finite, or is past limits::speed")) return;
  edit_->extras.surface_speed = speed;
}

void Contact::set_max_friction_force(float force) {
  if (!check(*edit_, force >= 0 && is_finite(force), "Contact::set_max_friction_force",
             "force is negative or not finite"))
    return;
  edit_->extras.max_friction = force;
}

std::uint32_t Contact::word() const {
  const Array<u32>& words = edit_->model.contacts.words[edit_->hook];
  return edit_->pair.tail.contact < words.size() ? words[edit_->pair.tail.contact] : 0;
}

void Contact::set_word(std::uint32_t word) {
  Contacts& contacts = edit_->model.contacts;
  const u32 contact = edit_->pair.tail.contact;
  contacts.words[edit_->hook].extend(contact + 1, 0);
  contacts.words[edit_->hook][contact] = word;
  contacts.links[contact].set(ContactLink::hooked, true);
}

}  // namespace ledge
