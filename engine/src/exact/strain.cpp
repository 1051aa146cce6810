#include "exact/strain.hpp"

#include <cmath>

#include "constraint/velocity_map.hpp"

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
// Even two soft crates rebound from a blow at a fifth of its speed. Up to this burden times the length of its path,
// a few sweeps over the contacts can take the blow ahead of the solve.
constexpr float max_jolt_work = 26;
constexpr u32 bodies_per_border = 8;  // In a column, for each that something leans on.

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
  Judge(const Model& model, const Cluster& cluster, const ClusterFinder& finder, Array<LoadPath>& paths)
      : model_(model), cluster_(cluster), finder_(finder), paths_(paths) {}

  // As if any one joint bore all of its assembly, held out sideways.
  float of_joints() const {
    float total = 0, heaviest = 0, lightest = unlimited;
    u32 jointed = 0;
    bool anchored = false;
    const Vec2 first = model_.bodies.motion[cluster_.bodies[0]].place.position;
    Aabb box{first, first};
    for (u32 i = 0; i < cluster_.bodies.size(); ++i) {
      const float mass = mass_of(model_, cluster_.bodies[i]);
      total += mass;
      heaviest = std::max(heaviest, mass);
      anchored = anchored || (cluster_.ties[i] & Cluster::anchored) != 0;
      if ((cluster_.ties[i] & Cluster::jointed) == 0) continue;
      ++jointed;
      lightest = std::min(lightest, mass);
      const Motion& motion = model_.bodies.motion[cluster_.bodies[i]];
      box = box.merged(Aabb{motion.place.position, motion.place.position}.grown(motion.size.arm));
    }
    const bool machine = anchored || heaviest >= machine_ratio * lightest;
    const float assemblies =
        std::max(static_cast<float>(cluster_.bodies.size()) - static_cast<float>(cluster_.joints.size()), 1.f);
    const float gravity = std::max(glm::length(model_.settings.gravity), standard_gravity * model_.tuning().meter);
    const float weight = gravity * (machine ? total : std::max(heaviest, total / assemblies));
    const float moment = 0.5f * weight * glm::length(box.upper - box.lower);

    const float tension = weight * (anchored && cluster_.joints.size() > jointed ? span_leverage : 1);

    float strain = 0;
    for (const u32 joint : cluster_.joints) {
      strain = std::max(strain, stretch_strain(model_, joint, tension) / (machine ? 1 : loose_allowance));
      if (machine) strain = std::max(strain, joint_strain(model_, joint));
      if (machine || model_.joints.info[joint].kind != JointKind::revolute)
        strain = std::max(strain, bend_strain(model_, joint, moment));
    }
    return strain;
  }

  Verdict of_contacts() const {
    // A chain of forces through a large heap is as sparse as a column, but its neighbours hold it up.
    const auto bordered = std::ranges::count_if(cluster_.ties, [](u8 ties) { return (ties & Cluster::bordered) != 0; });
    if (cluster_.joints.empty() && static_cast<u32>(bordered) > 1 + cluster_.bodies.size() / bodies_per_border)
      return {};

    const Pair* blow = nullptr;
    const Pair* hardest = nullptr;
    float speed = blow_speed * model_.tuning().meter, measured = calm_strain;
    for (const u32 contact : cluster_.contacts) {
      const Pair& pair = model_.contacts.pair(contact);
      if (const float closing = impact_speed(model_, pair); closing > speed) speed = closing, blow = &pair;
      if (const float strain = contact_strain(model_, pair); strain > measured) measured = strain, hardest = &pair;
    }
    Verdict verdict;
    if (hardest != nullptr && burden_of(path_through(*hardest)) > 0) verdict.strain = measured;
    if (const float gravity = glm::length(model_.settings.gravity); gravity > 0) {
      trace_paths(model_.settings.gravity / gravity);
      for (const LoadPath& path : paths_)
        verdict.strain = std::max(verdict.strain, sink_strain(model_, burden_of(path) * gravity, path.core));
    }
    if (const LoadPath path = blow != nullptr ? path_through(*blow) : LoadPath{}; burden_of(path) > 0) {
      if (burden_of(path) * path.length > max_jolt_work || !cluster_.joints.empty())
        verdict.strain = std::max(verdict.strain, 1.f);
      verdict.jolted = model_.contacts.records[blow->tail.contact].second.material < lively_restitution;
    }
    return verdict;
  }

 private:
  u32 root_of(u32 place) const {
    while (paths_[place].parent != place) place = paths_[place].parent = paths_[paths_[place].parent].parent;
    return place;
  }

  // Joins the bodies that contacts along `way` link into paths, and sums each path at its root.
  void trace_paths(Vec2 way) const {
    paths_.resize(cluster_.bodies.size());
    for (u32 place = 0; place < paths_.size(); ++place) paths_[place] = {.parent = place};
    for (const u32 contact : cluster_.contacts) {
      const Pair& pair = model_.contacts.pair(contact);
      const Vec2 normal = model_.contacts.records[contact].plane.normal;
      const bool fixed = pair.has(Pair::fixed_a | Pair::fixed_b);
      u32 other = absent;
      for (u32 side = 0; side < 2; ++side) {
        if (pair.has(Pair::fixed_a << side)) continue;
        const Vec2 seen = pair.has(Pair::image) ? VelocityMap::of(model_.bodies, pair.body(side)).rotation * way : way;
        const float cosine = glm::dot(side == 0 ? normal : -normal, seen);
        if (std::abs(cosine) < aligned_cosine) continue;
        const u32 place = finder_.place_of(real_body(model_, pair, side));
        (cosine > 0 ? paths_[place].ahead : paths_[place].behind) = true;
        paths_[place].backed = paths_[place].backed || fixed || are_unequal(model_, pair.body_a, pair.body_b);
        if (other != absent) paths_[root_of(place)].parent = root_of(other);
        other = place;
      }
    }
    for (u32 place = 0; place < paths_.size(); ++place) {
      if ((cluster_.ties[place] & Cluster::bordered) != 0) continue;
      const bool anchored = (cluster_.ties[place] & Cluster::anchored) != 0;
      const bool caught = anchored || (paths_[place].ahead && paths_[place].behind);
      const float mass = mass_of(model_, cluster_.bodies[place]);
      LoadPath& path = paths_[root_of(place)];
      path.backed = path.backed || paths_[place].backed || anchored;
      path.length += 1;
      path.total += mass;
      path.heaviest = std::max(path.heaviest, mass);
      if (!caught || mass >= path.lightest) continue;
      path.lightest = mass;
      path.core = model_.bodies.motion[cluster_.bodies[place]].size.core;
    }
  }

  // What the lightest body bears that is caught in a path with no room to give way, in its own masses; or zero.
  // A heap spreads its own weight, which a column cannot.
  float burden_of(const LoadPath& path) const {
    return path.backed && path.lightest < unlimited ? (cluster_.heap ? path.heaviest : path.total) / path.lightest : 0;
  }

  LoadPath path_through(const Pair& pair) const {
    const u32 side = pair.has(Pair::fixed_a) ? 1 : 0;
    const Rotation turn = VelocityMap::of(model_.bodies, pair.body(side)).rotation;
    trace_paths(turn.inverse() * model_.contacts.records[pair.tail.contact].plane.normal);
    return paths_[root_of(finder_.place_of(real_body(model_, pair, side)))];
  }

  const Model& model_;
  const Cluster& cluster_;
  const ClusterFinder& finder_;
  Array<LoadPath>& paths_;  // Beside the cluster's bodies.
};

}  // namespace

bool is_steady(const Model& model, u32 body) {
  const Motion& motion = model.bodies.motion[body];
  const Settings& settings = model.settings;
  const Vec2 moved = motion.place.position - motion.past.center;
  if (moved == Vec2{0, 0}) return true;
  const float weight = glm::length(model.bodies.gravity_on(body, settings.gravity));
  const Vec2 change = settings.time_step * motion.speed.velocity - (weight > 0 ? moved : Vec2{0, 0});
  // A falling body is off by twice the first term.
  const float allowed =
      0.25f * settings.time_step * (weight > 0 ? settings.time_step * weight : settings.tuning.sleep_speed) +
      std::numeric_limits<float>::epsilon() * glm::length(motion.place.position);
  return glm::length(change) <= allowed;
}

float contact_strain(const Model& model, const Pair& pair) {
  if (pair.has(Pair::fixed_a | Pair::fixed_b)) return 0;
  const Motion& a = model.bodies.motion[pair.body_a];
  const Motion& b = model.bodies.motion[pair.body_b];
  const Motion& lighter = a.inertia.inverse_mass > b.inertia.inverse_mass ? a : b;
  const float force = model.contacts.records[pair.tail.contact].impulses.total / model.settings.time_step;
  const float strain = sink_strain(model, force * lighter.inertia.inverse_mass, lighter.size.core);
  return strain >= calm_strain && is_steady(model, pair.body_a) && is_steady(model, pair.body_b) ? strain : 0;
}

void calm(Model& model, u32 contact) {
  const Pair& pair = model.contacts.pair(contact);
  const Motion& a = model.bodies.motion[pair.body_a];
  const Motion& b = model.bodies.motion[pair.body_b];
  const Motion& lighter = a.inertia.inverse_mass > b.inertia.inverse_mass ? a : b;
  ContactRecord::Impulses& impulses = model.contacts.records[contact].impulses;
  const float force = (impulses.first + impulses.second) / model.settings.substep;
  const float strain = sink_strain(model, force * lighter.inertia.inverse_mass, lighter.size.core);
  if (strain <= 1) return;
  for (float* impulse : {&impulses.first, &impulses.second, &impulses.friction}) *impulse /= strain;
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
    if (speed * (model.settings.time_step + model.settings.substep) > point.separation - model.tuning().slop)
      fastest = std::max(fastest, speed);
  }
  return fastest;
}

Verdict judge(const Model& model, const ClusterFinder& finder, Array<LoadPath>& scratch) {
  const Cluster& cluster = finder.cluster();
  const Judge judge(model, cluster, finder, scratch);
  Verdict verdict = cluster.contacts.empty() ? Verdict{} : judge.of_contacts();
  if (!cluster.joints.empty()) verdict.strain = std::max(verdict.strain, judge.of_joints());
  return verdict;
}

}  // namespace ledge
