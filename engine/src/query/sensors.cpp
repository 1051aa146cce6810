#include "query/sensors.hpp"

#include "continuous/last_step.hpp"
#include "islands/waking.hpp"
#include "model/pairing.hpp"
#include "model/touches.hpp"

namespace ledge {
namespace {

bool overlap_now(const Pieces& pieces, const Pair& pair) {
  if (!pieces.bounds[pair.piece_a].overlaps(pieces.bounds[pair.piece_b])) return false;
  const Vec2 origin = pieces.placed[pair.piece_b].head.center;
  return distance(pieces.in_world(pair.piece_a, origin), pieces.in_world(pair.piece_b, origin)).distance == 0;
}

// A module that hooks a sensor acts on what is in it, so that must not sleep through the sensor's coming or moving.
bool disturbs(const Model& model, const Pair& pair, bool changed) {
  const BodyInfo& visitor = model.bodies.info[pair.body_b];
  return !visitor.is_awake() && visitor.is_dynamic() && model.shape_of(pair.piece_a).hooks != 0 &&
         model.settings.step_count > 0 && (changed || model.bodies.info[pair.body_a].is_awake());
}

// Whether they went into each other and out again within the last step.
bool crossed(const Model& model, const Pair& pair) {
  const Motion& a = model.bodies.motion[pair.body_a];
  const Motion& b = model.bodies.motion[pair.body_b];
  const float slop = model.tuning().slop;
  const float travel = glm::length((b.place.position - b.past.center) - (a.place.position - a.past.center)) +
                       std::abs(a.speed.angle - a.past.angle) * a.size.arm +
                       std::abs(b.speed.angle - b.past.angle) * b.size.arm;
  if (travel < 2 * slop) return false;

  const Sweep sensor = last_sweep(model, pair.piece_a);
  const Sweep visitor = last_sweep(model, pair.piece_b);
  const std::optional<Impact> impact = first_impact(sensor, visitor, 0.05f * slop);
  if (!impact) return false;
  // Coming near is not enough: look a little further on.
  const float closing = closing_at(*impact, sensor, visitor);
  if (closing * (1 - impact->fraction) <= 0.2f * slop) return false;
  const float inside = impact->fraction + 0.2f * slop / closing;
  return distance(sensor.at(inside, visitor.pivot), visitor.at(inside, visitor.pivot)).distance == 0;
}

}  // namespace

void prune_sensor_pairs(Model& model) {
  const Array<Pair>& pairs = model.contacts.bucket(Bucket::sensors);
  for (u32 i = pairs.size(); i-- > 0;) {
    const Pair& pair = pairs[i];
    if (!model.pieces.placed[pair.piece_a].box.overlaps(model.pieces.placed[pair.piece_b].box)) {
      destroy_contact(model, pair.tail.contact);
    }
  }
}

void update_sensors(Model& model) {
  Contacts& contacts = model.contacts;
  const Array<Pair>& pairs = contacts.bucket(Bucket::sensors);
  // All the begins come first, so that going from one piece of a shape to the next raises nothing.
  Array<u32>& leaving = model.scratch;
  leaving.clear();
  Array<u32>& disturbed = model.escaped;
  disturbed.clear();
  for (u32 i = pairs.size(); i-- > 0;) {
    const Pair pair = pairs[i];
    const u32 contact = pair.tail.contact;
    const bool before = contacts.links[contact].has(ContactLink::touching);
    const bool now = overlap_now(model.pieces, pair);
    const bool visited = before || now || crossed(model, pair);
    if (visited && !before) set_touching(model, contact, true);
    if (visited && !now) leaving.push(contact);
    if (visited && disturbs(model, pair, before != now)) disturbed.push(pair.body_b);
    if (pair.has(Pair::dozing)) contacts.move_to(contact, Bucket::parked);
  }
  for (const u32 contact : leaving) set_touching(model, contact, false);
  for (const u32 body : disturbed) wake(model, body);
}

}  // namespace ledge
