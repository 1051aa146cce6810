#include "islands/islands.hpp"

#include "islands/waking.hpp"

namespace ledge {

u32 Islands::climb(u32 body) {
  while (members_[body].parent != body) {
    members_[body].parent = members_[members_[body].parent].parent;
    body = members_[body].parent;
  }
  return body;
}

void Islands::connect(u32 a, u32 b) {
  ++members_[b].weight;
  const u32 root_a = climb(a);
  const u32 root_b = climb(b);
  members_[std::max(root_a, root_b)].parent = std::min(root_a, root_b);
}

// A static or kinematic body joins no island, but one that is moving keeps awake whatever it holds.
void Islands::attach(const Model& model, u32 body, u32 anchor) {
  ++members_[body].weight;
  if (model.bodies.info[anchor].is_awake() && members_[anchor].restless != 0) members_[body].restless = 1;
}

void Islands::find(const Model& model) {
  const Bodies& bodies = model.bodies;
  members_.resize(bodies.info.size());
  for (const u32 body : bodies.awake) {
    const BodyInfo& info = bodies.info[body];
    const bool rested = info.has(BodyInfo::can_sleep) && bodies.motion[body].past.rest_time >= Tuning::time_to_sleep;
    members_[body] = {body, 1, rested || info.source != 0 ? 0u : 1u};
  }
  for (const Image& image : bodies.images) {
    if (bodies.info[image.body].is_awake()) connect(bodies.owner(image.body), image.body);
  }
  const auto join = [&](u32 a, u32 b, bool fixed_a, bool fixed_b) {
    if (fixed_a || fixed_b) {
      attach(model, fixed_a ? b : a, fixed_a ? a : b);
    } else {
      connect(a, b);
    }
  };
  for (const u32 joint : model.joints.awake) {
    const auto [a, b] = model.joints.info[joint].bodies;
    join(a, b, !bodies.info[a].is_dynamic(), !bodies.info[b].is_dynamic());
  }
  for (u32 bucket = 0; bucket < solid_buckets; ++bucket) {
    for (const Pair& pair : model.contacts.buckets[bucket]) {
      if (pair.color() != no_color) join(pair.body_a, pair.body_b, pair.has(Pair::fixed_a), pair.has(Pair::fixed_b));
    }
  }
  for (const u32 body : bodies.awake) {
    Member& member = members_[body];
    member.parent = climb(body);
    if (member.parent == body) continue;
    members_[member.parent].weight += member.weight;
    members_[member.parent].restless |= member.restless;
  }
}

void Islands::sleep_resting(Model& model) {
  Bodies& bodies = model.bodies;
  for (const u32 body : bodies.awake) {
    if (members_[root(body)].restless == 0) bodies.fell_asleep.push(body);
  }
  for (const u32 body : bodies.fell_asleep) put_to_sleep(model, body);
}

}  // namespace ledge
