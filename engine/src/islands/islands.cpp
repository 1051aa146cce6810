#include "islands/islands.hpp"

#include "constraint/body_kernels.hpp"
#include "islands/waking.hpp"

namespace ledge {
namespace {

constexpr float still_speed = 1e-3f;  // Metres per second: a pixel in half a minute.
constexpr float heap_speed = 3e-3f;   // Likewise, of a heap as a whole.
// Per second. A place is rounded by up to 1e-7 of itself, and contacts push that back at about this rate times it.
constexpr float rounding_rate = 2e-6f;

// Whether a body is still, or drag will stop it within the slop.
bool is_stopping(const Model& model, u32 body) {
  const Motion& motion = model.bodies.motion[body];
  float drag = motion.inertia.linear_damping, spin_drag = motion.inertia.angular_damping;
  if (!model.bodies.field.empty()) {
    const FieldRecord& field = model.bodies.field[body];
    if (field.flow.velocity == Vec2{0, 0}) drag += field.load.drag;
    if (field.flow.spin == 0) spin_drag += field.flow.angular_drag;
  }
  const Tuning& tuning = model.tuning();
  const bool supported = model.contacts.colors[body] != 0 || model.bodies.info[body].first_joint != 0;
  const float still = still_speed * tuning.meter + (supported ? rounding_rate * glm::length(motion.place.position) : 0);
  return glm::length(motion.speed.velocity) <= still + drag * tuning.slop &&
         std::abs(motion.speed.spin) * (motion.size.arm + motion.size.core) <= still + spin_drag * tuning.slop;
}

}  // namespace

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
  const BodyInfo& info = model.bodies.info[anchor];
  const bool moving = info.is_awake() && (members_[anchor].traits & restless) != 0;
  members_[body].traits |= held | (moving ? restless : 0u);
}

void Islands::find(const Model& model) {
  const Bodies& bodies = model.bodies;
  members_.resize(bodies.info.size());
  for (const u32 body : bodies.awake) {
    const BodyInfo& info = bodies.info[body];
    const bool rested = info.has(BodyInfo::can_sleep) && bodies.motion[body].past.rest_time >= time_to_settle;
    members_[body] = {body, 1, rested || info.source != 0 ? 0u : restless};
  }
  for (const Image& image : bodies.images) {
    if (bodies.info[image.body].is_awake()) connect(bodies.owner(image.body), image.body);
  }
  const auto join = [&](u32 a, u32 b, bool fixed_a, bool fixed_b, u32 traits) {
    members_[fixed_a ? b : a].traits |= traits;
    if (fixed_a || fixed_b) {
      attach(model, fixed_a ? b : a, fixed_a ? a : b);
    } else {
      connect(a, b);
    }
  };
  for (const u32 joint : model.joints.awake) {
    const auto [a, b] = model.joints.info[joint].bodies;
    join(a, b, !bodies.info[a].is_dynamic(), !bodies.info[b].is_dynamic(), jointed);
  }
  for (u32 bucket = 0; bucket < solid_buckets; ++bucket) {
    for (const Pair& pair : model.contacts.buckets[bucket]) {
      if (pair.color() == no_color) continue;
      join(pair.body_a, pair.body_b, pair.has(Pair::fixed_a), pair.has(Pair::fixed_b),
           touching | (pair.has(Pair::fixed_a | Pair::fixed_b) ? 0u : jostled));
    }
  }
  for (const u32 body : bodies.awake) {
    Member& member = members_[body];
    member.parent = climb(body);
    if (member.parent == body) continue;
    members_[member.parent].weight += member.weight;
    members_[member.parent].traits |= member.traits;
  }
}

void Islands::measure_drifts(const Model& model) {
  const Bodies& bodies = model.bodies;
  drifts_.clear();
  drift_of_.resize(bodies.info.size());
  for (const u32 body : bodies.awake) {
    if (root(body) == body && (members_[body].traits & restless) == 0) drift_of_[body] = drifts_.push({});
  }
  if (drifts_.empty()) return;
  for (const u32 body : bodies.awake) {
    if ((members_[root(body)].traits & restless) != 0 || bodies.info[body].source != 0) continue;
    const Motion& motion = bodies.motion[body];
    Drift& drift = drifts_[drift_of_[root(body)]];
    const float mass = motion.inertia.inverse_mass > 0 ? 1 / motion.inertia.inverse_mass : 0;
    drift.momentum += mass * motion.speed.velocity;
    drift.mass += mass;
    drift.rest_time = std::min(drift.rest_time, motion.past.rest_time);
    drift.noise = std::max(drift.noise, rounding_rate * glm::length(motion.place.position));
    drift.stirs = drift.stirs || !is_stopping(model, body);
  }
  for (const u32 joint : model.joints.awake) {
    const auto [a, b] = model.joints.info[joint].bodies;
    const u32 island = root(bodies.info[a].is_dynamic() ? a : b);
    if ((members_[island].traits & restless) != 0) continue;
    const JointRecord& record = model.joints.records[joint];
    for (const JointDrive* drive : {&record.angular, &record.linear}) {
      const float most = model.settings.substep * drive->bounds.max_motor_force;
      if (drive->bounds.motor_speed == 0 || most == 0) continue;
      // One that is far stronger than its load never shows as stalled, but a limit then bears on it.
      const bool stalled = std::abs(drive->impulses.motor) >= 0.99f * most || drive->impulses.limit != 0;
      (stalled ? drifts_[drift_of_[island]].driven : drifts_[drift_of_[island]].creeps) = true;
    }
  }
}

// `Tuning::sleep_speed` is generous only because the bodies of a heap never quite stop. That jitter cancels in the
// heap's momentum. Anything else that moves is on its way somewhere, however slowly.
bool Islands::is_still(const Model& model, u32 root) const {
  const Drift& drift = drifts_[drift_of_[root]];
  if (drift.creeps || !drift.stirs) return !drift.creeps;
  const u32 traits = members_[root].traits;
  const bool heap = (traits & held) != 0 && ((traits & jostled) != 0 || (~traits & (jointed | touching)) == 0);
  return heap && !drift.driven &&
         glm::length(drift.momentum) <= drift.mass * (heap_speed * model.tuning().meter + drift.noise);
}

// An island must be found still at every look from `time_to_settle` on, which a swing at its top is not.
void Islands::sleep_resting(Model& model) {
  Bodies& bodies = model.bodies;
  measure_drifts(model);
  for (const u32 body : bodies.awake) {
    if ((members_[root(body)].traits & restless) != 0) continue;
    if (!is_still(model, root(body))) {
      bodies.motion[body].past.rest_time = time_to_settle;
    } else if (drifts_[drift_of_[root(body)]].rest_time >= Tuning::time_to_sleep) {
      bodies.fell_asleep.push(body);
    }
  }
  for (const u32 body : bodies.fell_asleep) put_to_sleep(model, body);
}

}  // namespace ledge
