#include "narrowphase/special.hpp"

#include "narrowphase/contact_edit.hpp"
#include "pairs/touches.hpp"

namespace ledge {
namespace {

ContactExtras::Settings extras_of(const Model& model, const Pair& pair, const Material& a, const Material& b) {
  ContactExtras::Settings extras{.surface_speed = model.settings.surface_sign * (a.surface_speed + b.surface_speed)};
  if (const float rolling = std::max(a.rolling_resistance, b.rolling_resistance); rolling > 0) {
    extras.rolling = rolling * std::max(model.pieces.placed[pair.piece_a].head.radius,
                                        model.pieces.placed[pair.piece_b].head.radius);
  }
  return extras;
}

float approach_speed(const Model& model, const Pair& pair) {
  const Manifold manifold = model.contacts.manifold(pair, {0, 0});
  float fastest = 0;
  for (const ManifoldPoint& point : manifold.used())
    fastest = std::max(fastest, -glm::dot(relative_velocity_at(model, pair, point.position), manifold.normal));
  return fastest;
}

}  // namespace

bool SpecialContacts::customise(Model& model, Hooks& hooks, Pair& pair) {
  Contacts& contacts = model.contacts;
  const u32 index = pair.tail.contact;
  const ShapeInfo& a = model.shape_of(pair.piece_a);
  const ShapeInfo& b = model.shape_of(pair.piece_b);
  ContactEdit edit{model, hooks, pair, contacts.records[index], extras_of(model, pair, a.material, b.material)};
  Contact contact(edit);
  for (const Hooks::Entry entry : hooks.order) {
    edit.hook = entry.bit;
    if (((a.hooks | b.hooks) >> entry.bit & 1) != 0) entry.module->pre_solve(contact);
  }
  if (!edit.enabled) {
    const bool touching = !edit.apart && contact.separation() < model.tuning().slop;
    edit.record.impulses = {};
    edit.record.set_touching(touching);
    contacts.take_color(pair);
    set_touching(model, index, touching);
    return false;
  }

  const u8 reports = a.flags | b.flags;
  if ((reports & (ShapeInfo::report_hit | ShapeInfo::report_impulse)) != 0)
    watched_.push({index, approach_speed(model, pair)});
  const bool rich = edit.extras.surface_speed != 0 || edit.extras.max_friction != unlimited ||
                    edit.extras.rolling != 0 || (reports & ShapeInfo::report_impulse) != 0;
  if (rich) {
    contacts.extras.extend(index + 1, {});
    contacts.extras[index].settings = edit.extras;
    if (!pair.has(Pair::rich) || pair.has(Pair::idle)) contacts.extras[index].impulses = {};
  }
  contacts.solved_changed = contacts.solved_changed || rich != pair.has(Pair::rich);
  pair.set(Pair::rich, rich);
  return true;
}

void SpecialContacts::report(Model& model) const {
  for (const Watched& watched : watched_) {
    const ContactRecord& record = model.contacts.records[watched.contact];
    if (!record.touches()) continue;
    const Pair& pair = model.contacts.pair(watched.contact);
    const Manifold manifold = model.contacts.manifold(pair, model.bodies.motion[pair.body_a].place.position);
    const Vec2 point = std::ranges::min_element(manifold.used(), {}, &ManifoldPoint::separation)->position;
    const Vec2 normal = manifold.normal;
    const Party a = party_of(model, pair.piece_a, point);
    const Party b = party_of(model, pair.piece_b, point);

    const u8 reports = model.shape_of(pair.piece_a).flags | model.shape_of(pair.piece_b).flags;
    if ((reports & ShapeInfo::report_hit) != 0 && record.pushed() && watched.approach > model.settings.bounce_speed) {
      model.events.pending.contact_hit.push({a, b, point, normal, watched.approach});
    }
    if ((reports & ShapeInfo::report_impulse) != 0) {
      const float friction = model.contacts.extras[watched.contact].impulses.total_friction;
      model.events.pending.contact_impulse.push({a, b, middle_of(manifold), normal, record.impulses.total, friction});
    }
  }
}

}  // namespace ledge
