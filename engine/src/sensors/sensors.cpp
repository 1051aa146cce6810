#include "sensors/sensors.hpp"

#include "continuous/last_step.hpp"
#include "islands/waking.hpp"
#include "pairs/pairing.hpp"
#include "pairs/prefetch.hpp"
#include "pairs/touches.hpp"

namespace ledge {
namespace {

constexpr float least_entry =
    0.2f;  // Of the slop: a visit goes at least this far past first touch, which is clear of the cast gap.

// Asks the modules about two pieces that overlap, and are given relative to `origin`.
bool accepted(const Model& model, const Hooks& hooks, const Pair& pair, const Convex& sensor, const Convex& visitor,
              Vec2 origin) {
  const auto hooks_of = [&](u32 side) -> u32 {
    const u32 bits = model.shape_of(pair.piece(side)).hooks;
    return bits != 0 && model.bodies.info[pair.body(side)].is_dynamic() ? bits : 0;
  };
  const u32 bits = hooks_of(0) | hooks_of(1);
  const auto shape_of = [&](u32 piece) { return model.shape_id(model.pieces.info[piece].shape); };
  return bits == 0 || hooks.accepts(bits, PendingOverlap{shape_of(pair.piece_a), shape_of(pair.piece_b),
                                                         shifted(sensor, origin), shifted(visitor, origin)});
}

// A quick proof of overlap, which nearly everything that is in a large sensor has: the visitor's point that is deepest
// behind the nearest edge is behind every edge.
bool reaches_into(const Convex& sensor, const Convex& visitor) {
  if (sensor.count < 3) return false;
  const auto beyond_edge = [&](Vec2 point) {
    for (int i = 0; i < sensor.count; ++i) {
      if (cross(edge_of(sensor, i), point - corner_of(sensor, i)) < 0) return i;
    }
    return -1;
  };
  const int edge = beyond_edge(visitor.points[0]);
  if (edge < 0) return true;
  const Vec2 inwards = perp(edge_of(sensor, edge));
  const Vec2 corner = std::ranges::max(visitor.corners(), {}, [&](Vec2 point) { return glm::dot(point, inwards); });
  return beyond_edge(visitor.radius > 0 ? corner + visitor.radius * glm::normalize(inwards) : corner) < 0;
}

bool overlap_now(const Model& model, const Hooks& hooks, const Pair& pair) {
  const Pieces& pieces = model.pieces;
  if (!pieces.bounds[pair.piece_a].overlaps(pieces.bounds[pair.piece_b])) return false;
  const Vec2 origin = pieces.placed[pair.piece_b].head.center;
  const Convex sensor = pieces.in_world(pair.piece_a, origin);
  const Convex visitor = pieces.in_world(pair.piece_b, origin);
  return (reaches_into(sensor, visitor) || distance(sensor, visitor).distance == 0) &&
         accepted(model, hooks, pair, sensor, visitor, origin);
}

// A module that hooks a sensor acts on what is in it, so that must not sleep through the sensor's coming or moving.
bool disturbs(const Model& model, const Pair& pair, bool changed) {
  const BodyInfo& visitor = model.bodies.info[pair.body_b];
  return !visitor.is_awake() && visitor.is_dynamic() && model.shape_of(pair.piece_a).hooks != 0 &&
         model.settings.step_count > 0 && (changed || model.bodies.info[pair.body_a].is_awake());
}

// Whether they went into each other and out again within the last step.
bool crossed(const Model& model, const Hooks& hooks, const Pair& pair) {
  const Motion& a = model.bodies.motion[pair.body_a];
  const Motion& b = model.bodies.motion[pair.body_b];
  const float slop = model.tuning().slop;
  const float travel = glm::length((b.place.position - b.past.center) - (a.place.position - a.past.center)) +
                       std::abs(a.speed.angle - a.past.angle) * a.size.arm +
                       std::abs(b.speed.angle - b.past.angle) * b.size.arm;
  if (travel < model.tuning().allowed_overlap()) return false;

  const Sweep sensor = last_sweep(model, pair.piece_a);
  const Sweep visitor = last_sweep(model, pair.piece_b);
  const std::optional<Impact> impact = first_impact(sensor, visitor, Tuning::cast_gap * slop);
  if (!impact) return false;
  // Coming near is not enough: look a little further on.
  const float closing = closing_at(*impact, sensor, visitor);
  if (closing * (1 - impact->fraction) <= least_entry * slop) return false;
  const float inside = impact->fraction + least_entry * slop / closing;
  const Convex sensor_then = sensor.at(inside, visitor.pivot);
  const Convex visitor_then = visitor.at(inside, visitor.pivot);
  return distance(sensor_then, visitor_then).distance == 0 &&
         accepted(model, hooks, pair, sensor_then, visitor_then, visitor.pivot);
}

}  // namespace

void prune_sensor_pairs(Model& model) {
  const Array<Pair>& pairs = model.contacts.bucket(Bucket::sensors);
  for (u32 i = pairs.size(); i-- > 0;) {
    const Pair& pair = pairs[i];
    // A touch is left for `update_sensors` to end, in case an image has taken it over.
    if (model.contacts.links[pair.tail.contact].has(ContactLink::touching)) continue;
    if (!model.pieces.placed[pair.piece_a].box.overlaps(model.pieces.placed[pair.piece_b].box)) {
      destroy_contact(model, pair.tail.contact);
    }
  }
}

void update_sensors(Model& model, const Hooks& hooks) {
  Contacts& contacts = model.contacts;
  const Array<Pair>& pairs = contacts.bucket(Bucket::sensors);
  // All the begins come first, so that going from one piece of a shape to the next raises nothing.
  Array<u32>& leaving = model.scratch;
  leaving.clear();
  Array<u32>& disturbed = model.escaped;
  disturbed.clear();
  for (u32 i = pairs.size(); i-- > 0;) {
    if ((i + 1) % prefetch_count == 0) prefetch_visitors(model, pairs.span().first(i + 1));
    const Pair pair = pairs[i];
    const u32 contact = pair.tail.contact;
    const bool before = contacts.links[contact].has(ContactLink::touching);
    const bool now = overlap_now(model, hooks, pair);
    const bool visited = before || now || crossed(model, hooks, pair);
    if (visited && !before) set_touching(model, contact, true);
    if (visited && !now) leaving.push(contact);
    if (visited && disturbs(model, pair, before != now)) disturbed.push(pair.body_b);
    if (pair.has(Pair::dozing)) contacts.move_to(contact, Bucket::parked);
  }
  for (const u32 contact : leaving) set_touching(model, contact, false);
  for (const u32 body : disturbed) wake(model, body);
}

}  // namespace ledge
