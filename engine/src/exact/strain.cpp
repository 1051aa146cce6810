#include "exact/strain.hpp"

#include <cmath>

namespace ledge {
namespace {

// A soft row is a spring of a fixed frequency, so it gives by its force times its inverse mass times these.
constexpr float give_of(float hertz) { return 1 / (4 * pi * pi * hertz * hertz); }
constexpr float joint_give = give_of(Tuning::joint_hertz);
// Each of a box's two points has a fifth of its mass.
constexpr float contact_give = 2.5f * give_of(Tuning::contact_hertz);

// What goes unnoticed. A swing triples a chain's tension, so this is a stretch of about 1%.
constexpr float stretch_tolerance = 0.004f;
constexpr float turn_tolerance = 0.004f;  // Radians.
constexpr float sink_tolerance = 0.03f;   // Of a body's core. A column of cubes buckles at about four times this.
// A loose assembly of like bodies, such as a ragdoll, seldom hangs by one joint, and may give this many times more.
constexpr float loose_allowance = 8;
constexpr float span_leverage = 6;   // The tension in a bridge that sags by 4%, in its own weights.
constexpr float machine_ratio = 16;  // Of its heaviest body to its lightest: past this it is not of like bodies.

constexpr float standard_gravity = 10;  // Metres per second squared: what joints are judged at, even in space.
constexpr float aligned_cosine = 0.6f;  // A contact passes on a load that is within this of its normal.
// A soft stack rebounds from a blow at about this share of its speed, for each lightest mass past `harmless_burden`.
constexpr float rebound_share = 0.1f;
constexpr float harmless_burden = 1.5f;
constexpr float rebound_tolerance = 0.1f;  // Metres per second.

float mass_of(const Model& model, u32 body) { return 1 / model.bodies.motion[body].inertia.inverse_mass; }

float sink_strain(const Model& model, float acceleration, float core) {
  const float slop = model.tuning().slop;
  return contact_give * acceleration / std::clamp(sink_tolerance * core, 0.3f * slop, slop);
}

bool is_limited(const JointDrive& drive) { return drive.bounds.lower > -vast || drive.bounds.upper < vast; }

// The most that a drive can bear without yielding by design.
float strength_of(const JointDrive& drive) {
  return drive.spring.hertz == rigid_hertz || is_limited(drive) ? vast_force : drive.bounds.max_motor_force;
}

float stretch_strain(const Model& model, u32 joint, float force) {
  const JointInfo& info = model.joints.info[joint];
  const Motion& a = model.bodies.motion[info.bodies[0]];
  const Motion& b = model.bodies.motion[info.bodies[1]];
  if (info.family == JointFamily::rod) force = std::min(force, strength_of(model.joints.records[joint].linear));
  const Motion& moving = a.inertia.inverse_mass > 0 ? a : b;
  const bool both_move = a.inertia.inverse_mass > 0 && b.inertia.inverse_mass > 0;
  const float span =
      both_move ? glm::length(b.place.position - a.place.position) : 2 * (moving.size.arm + moving.size.core);
  const float slop = model.tuning().slop;
  return joint_give * force * (a.inertia.inverse_mass + b.inertia.inverse_mass) /
         std::clamp(stretch_tolerance * span, 0.1f * slop, slop);
}

float bend_strain(const Model& model, u32 joint, float torque) {
  const JointInfo& info = model.joints.info[joint];
  if (info.family == JointFamily::driven_pin) {
    torque = std::min(torque, strength_of(model.joints.records[joint].angular));
  } else if (info.kind != JointKind::prismatic && info.kind != JointKind::gear) {
    return 0;
  }
  const auto inverse = [&](u32 side) { return model.bodies.motion[info.bodies[side]].inertia.inverse_inertia; };
  return joint_give * torque * (inverse(0) + inverse(1)) / turn_tolerance;
}

class Judge {
 public:
  Judge(const Model& model, const Cluster& cluster, const ClusterFinder& finder, Array<u32>& marks)
      : model_(model), cluster_(cluster), finder_(finder), marks_(marks) {}

  // As if any one joint bore all of its assembly, held out sideways.
  float of_joints() const {
    float total = 0, heaviest = 0, lightest = unlimited;
    u32 anchors = 0;
    const Vec2 first = model_.bodies.motion[cluster_.bodies[0]].place.position;
    Aabb box{first, first};
    for (u32 i = 0; i < cluster_.bodies.size(); ++i) {
      const float mass = mass_of(model_, cluster_.bodies[i]);
      total += mass;
      heaviest = std::max(heaviest, mass);
      anchors += (cluster_.ties[i] & Cluster::anchored) != 0 ? 1 : 0;
      if ((cluster_.ties[i] & Cluster::jointed) == 0) continue;
      lightest = std::min(lightest, mass);
      const Motion& motion = model_.bodies.motion[cluster_.bodies[i]];
      box = box.merged(Aabb{motion.place.position, motion.place.position}.grown(motion.size.arm));
    }
    const bool machine = anchors > 0 || heaviest >= machine_ratio * lightest;
    const float assemblies =
        std::max(static_cast<float>(cluster_.bodies.size()) - static_cast<float>(cluster_.joints.size()), 1.f);
    const float gravity = std::max(glm::length(model_.settings.gravity), standard_gravity * model_.tuning().meter);
    const float weight = gravity * (machine ? total : std::max(heaviest, total / assemblies));
    const float moment = 0.5f * weight * glm::length(box.upper - box.lower);

    const float tension = weight * (anchors > 1 ? span_leverage : 1);

    float strain = 0;
    for (const u32 joint : cluster_.joints) {
      strain = std::max(strain, stretch_strain(model_, joint, tension) / (machine ? 1 : loose_allowance));
      if (machine) strain = std::max(strain, joint_strain(model_, joint));
      if (machine || model_.joints.info[joint].kind != JointKind::revolute)
        strain = std::max(strain, bend_strain(model_, joint, moment));
    }
    return strain;
  }

  float of_contacts() const {
    const Pair* blow = nullptr;
    const Pair* hardest = nullptr;
    float speed = 0, measured = 0;
    for (const u32 contact : cluster_.contacts) {
      const Pair& pair = model_.contacts.pair(contact);
      if (const float closing = impact_speed(model_, pair); closing > speed) speed = closing, blow = &pair;
      if (const float strain = contact_strain(model_, pair); strain > measured) measured = strain, hardest = &pair;
    }
    float strain = hardest != nullptr && burden_along(normal_of(*hardest)).held ? measured : 0;

    if (const float gravity = glm::length(model_.settings.gravity); gravity > 0) {
      const Burden burden = burden_along(model_.settings.gravity / gravity);
      if (burden.held) strain = std::max(strain, sink_strain(model_, burden.ratio * gravity, burden.core));
    }
    if (blow == nullptr) return strain;
    const Burden burden = burden_along(normal_of(*blow));
    if (!burden.held) return strain;
    const float rebound = rebound_share * (burden.ratio - harmless_burden) * speed;
    const bool lively = model_.contacts.records[blow->tail.contact].second.material >= lively_restitution &&
                        speed > model_.settings.bounce_speed;
    return std::max({strain, rebound / (rebound_tolerance * model_.tuning().meter), lively ? 1.f : 0.f});
  }

 private:
  // What the lightest body bears that is caught between others, in its own masses.
  struct Burden {
    bool held = false;  // Some body is so caught, and has no room to give way.
    float ratio = 0;
    float core = 0;  // That body's.
  };
  enum Mark : u32 { ahead = 1, behind = 2, loaded = 4 };

  Vec2 normal_of(const Pair& pair) const { return model_.contacts.records[pair.tail.contact].plane.normal; }

  Burden burden_along(Vec2 way) const {
    marks_.assign(cluster_.bodies.size(), 0);
    bool backed = false;
    for (const u32 contact : cluster_.contacts) {
      const Pair& pair = model_.contacts.pair(contact);
      const float cosine = glm::dot(normal_of(pair), way);
      if (std::abs(cosine) < aligned_cosine) continue;
      const bool fixed = pair.has(Pair::fixed_a | Pair::fixed_b);
      backed = backed || fixed || are_unequal(model_, pair.body_a, pair.body_b);
      for (u32 side = 0; side < 2; ++side) {
        if (pair.has(Pair::fixed_a << side)) continue;
        marks_[finder_.place_of(pair.body(side))] |=
            ((cosine > 0) == (side == 0) ? ahead : behind) | (fixed ? 0u : loaded);
      }
    }
    float total = 0, heaviest = 0, lightest = unlimited;
    Burden burden;
    for (u32 i = 0; i < marks_.size(); ++i) {
      if ((marks_[i] & loaded) == 0 || (cluster_.ties[i] & Cluster::bordered) != 0) continue;
      const float mass = mass_of(model_, cluster_.bodies[i]);
      total += mass;
      heaviest = std::max(heaviest, mass);
      const bool anchored = (cluster_.ties[i] & Cluster::anchored) != 0;
      backed = backed || anchored;
      if (mass >= lightest || !(anchored || marks_[i] == (ahead | behind | loaded))) continue;
      lightest = mass;
      burden.core = model_.bodies.motion[cluster_.bodies[i]].size.core;
    }
    // A heap spreads its own weight, which a column cannot.
    burden.ratio = (cluster_.heap ? heaviest : total) / lightest;
    burden.held = backed && lightest != unlimited;
    return burden;
  }

  const Model& model_;
  const Cluster& cluster_;
  const ClusterFinder& finder_;
  Array<u32>& marks_;  // Beside the cluster's bodies.
};

}  // namespace

float contact_strain(const Model& model, const Pair& pair) {
  if (pair.has(Pair::fixed_a | Pair::fixed_b)) return 0;
  const Motion& a = model.bodies.motion[pair.body_a];
  const Motion& b = model.bodies.motion[pair.body_b];
  const Motion& lighter = a.inertia.inverse_mass > b.inertia.inverse_mass ? a : b;
  const float force = model.contacts.records[pair.tail.contact].impulses.total / model.settings.time_step;
  return sink_strain(model, force * lighter.inertia.inverse_mass, lighter.size.core);
}

float joint_strain(const Model& model, u32 joint) {
  const JointRecord::Reaction& reaction = model.joints.records[joint].reaction;
  return std::max(stretch_strain(model, joint, glm::length(reaction.force)),
                  bend_strain(model, joint, std::abs(reaction.torque)));
}

float impact_speed(const Model& model, const Pair& pair) {
  const ContactRecord& record = model.contacts.records[pair.tail.contact];
  const Motion::Speed& a = model.bodies.motion[pair.body_a].speed;
  const Motion::Speed& b = model.bodies.motion[pair.body_b].speed;
  const float straight = glm::dot(a.velocity - b.velocity, record.plane.normal);
  float fastest = 0;
  for (const ContactRecord::Point& point : {record.first, record.second}) {
    const float speed = straight + (a.spin * point.along_a - b.spin * point.along_b);
    if (speed * model.settings.time_step > point.separation - model.tuning().slop) fastest = std::max(fastest, speed);
  }
  return fastest;
}

float strain_of(const Model& model, const Cluster& cluster, const ClusterFinder& finder, Array<u32>& scratch) {
  const Judge judge(model, cluster, finder, scratch);
  return std::max(cluster.joints.empty() ? 0 : judge.of_joints(), cluster.contacts.empty() ? 0 : judge.of_contacts());
}

}  // namespace ledge
