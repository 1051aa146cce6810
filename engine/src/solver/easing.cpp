#include "solver/easing.hpp"

#include "constraint/substep.hpp"
#include "exact/strain.hpp"

namespace ledge {

void start_easing(Model& model, std::span<const u32> joining) {
  const Tuning& tuning = model.tuning();
  for (const u32 contact : joining) {
    const ContactRecord& record = model.contacts.records[contact];
    const float depth = -std::min(record.first.separation, record.second.separation);
    if (depth < tuning.speculative) continue;
    const Pair& pair = model.contacts.pair(contact);
    const auto was_put = [&](u32 body) {
      return model.bodies.motion[body].past.center == model.bodies.motion[body].place.position;
    };
    if (pair.has(Pair::fixed_a | Pair::fixed_b) || !(was_put(pair.body_a) || was_put(pair.body_b))) continue;
    if (depth < tuning.speculative + 2 * model.settings.time_step * impact_speed(model, pair)) continue;  // It was hit.
    for (const u32 body : {pair.body_a, pair.body_b}) {
      const auto count = static_cast<float>(contact_count_of(model, body));
      const float gentlest = std::max(eased_depth * tuning.meter / (count * count), tuning.slop);
      float& easing = model.bodies.motion[model.bodies.owner(body)].rare.easing;
      if (count > 1) easing = std::max(easing, 1 / gentlest);
    }
  }
}

}  // namespace ledge
