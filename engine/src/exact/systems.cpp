#include "exact/systems.hpp"

namespace ledge {
namespace {

constexpr float review_period = 1 / 15.f;  // Seconds between looks at whether a system is still strained.
constexpr u32 reviews_per_survey = 2;      // A survey looks for strain that nothing foretold.
// An anchor bears all of an assembly's load, but its own body may be the sturdiest.
constexpr float suspect_anchor_strain = 0.25f;
// The most contacts of a body in a column: one on it, one against it, and two tiles under it.
constexpr u32 column_contacts = 4;
constexpr u32 trim_period = 512;  // Steps between giving back the memory of systems that are not in use.

}  // namespace

Systems::Systems(Memory* memory)
    : blows(memory),
      memory_(memory),
      systems_(memory),
      contacts_{memory},
      joints_{memory},
      finder_(memory),
      planner_(memory),
      strained_(memory),
      suspects_(memory),
      cleared_(memory),
      is_cleared_(memory),
      scratch_(memory) {}

bool Systems::Chosen::commit() {
  const bool changed =
      next.size() != list.size() || !std::ranges::all_of(next, [this](u32 index) { return has(index); });
  if (changed) {
    for (const u32 index : list) flags[index] = 0;
    for (const u32 index : next) {
      flags.extend(index + 1, 0);
      flags[index] = 1;
    }
  }
  list.swap(next);
  next.clear();
  return changed;
}

void Systems::list_flagged(const Model& model) {
  strained_.clear();
  for (const u32 body : model.bodies.awake) {
    const BodyInfo& info = model.bodies.info[body];
    if (!info.has(BodyInfo::strained | BodyInfo::newly_jointed) || !info.is_dynamic()) continue;
    if (info.has(BodyInfo::strained)) strained_.push(body);
    if (info.has(BodyInfo::newly_jointed)) suspects_.push(body);
  }
  std::ranges::sort(strained_);
  std::ranges::sort(suspects_);
}

// Most new contacts in a crowd are ruled out by their bodies' masses and counts of contacts alone.
void Systems::suspect_joining(const Model& model, std::span<const u32> joining) {
  for (const u32 contact : joining) {
    const Pair& pair = model.contacts.pair(contact);
    const bool fixed = pair.has(Pair::fixed_a | Pair::fixed_b);
    const u32 a = real_body(model, pair, pair.has(Pair::fixed_a) ? 1 : 0);
    const u32 b = fixed ? a : real_body(model, pair, 1);
    const u32 most = std::max(contact_count_of(model, a), contact_count_of(model, b)) + (pair.has(Pair::image) ? 1 : 0);
    const auto is_jointed = [&](u32 body) { return model.bodies.info[body].first_joint != 0; };
    bool suspect = !fixed && are_unequal(model, a, b) && !is_left_soft(model, a) && !is_left_soft(model, b);
    if (!suspect && most <= column_contacts) {
      const auto is_blow = [&] { return impact_speed(model, pair) > blow_speed * model.tuning().meter; };
      const auto backs = [&](u32 body) { return contact_count_of(model, body) > 1 && is_steady(model, body); };
      if (is_jointed(a) || is_jointed(b)) {
        suspect = !fixed && model.contacts.records[contact].second.material >= lively_restitution;
      } else if (fixed) {  // A column that is made or woken is new to the ground.
        suspect =
            most > 1 && (model.bodies.motion[a].past.center == model.bodies.motion[a].place.position || is_blow());
      } else {
        suspect = (backs(a) || backs(b)) && is_blow();
      }
    }
    if (suspect) suspects_.push(is_jointed(b) ? b : a);
  }
}

void Systems::survey(const Model& model) {
  for (const u32 joint : model.joints.awake) {
    const auto [a, b] = model.joints.info[joint].bodies;
    const bool a_moves = model.bodies.info[a].is_dynamic();
    if (a_moves && model.bodies.info[b].is_dynamic()) continue;
    if (joint_strain(model, joint) > suspect_anchor_strain) suspects_.push(a_moves ? a : b);
  }
  // Any column has two such bodies in a row, and a heap hardly ever.
  const auto is_in_line = [&](u32 body) { return contact_count_of(model, body) <= 2; };
  for (u32 bucket = 0; bucket < solid_buckets; ++bucket) {
    for (const Pair& pair : model.contacts.buckets[bucket]) {
      if (pair.has(Pair::idle | Pair::fixed_a | Pair::fixed_b) || !is_in_line(pair.body_a) || !is_in_line(pair.body_b))
        continue;
      // The limbs of a heap of ragdolls are light, and press on each other, but are no column.
      const bool jointed =
          (model.bodies.info[pair.body_a].first_joint | model.bodies.info[pair.body_b].first_joint) != 0;
      if (!jointed && contact_strain(model, pair) >= 1) suspects_.push(real_body(model, pair, 0));
    }
  }
}

// Makes the finder's cluster a system, with less of it if need be.
bool Systems::build(Model& model) {
  if (count_ == systems_.size()) systems_.emplace_back(memory_);
  while (!systems_[count_].build(model, finder_.cluster(), finder_, planner_)) {
    const bool heap = finder_.cluster().heap;
    finder_.give_up(model);
    if (!heap) return false;
    finder_.finish(model);
  }
  ++count_;
  for (const u32 contact : finder_.cluster().contacts) contacts_.next.push(contact);
  for (const u32 joint : finder_.cluster().joints) joints_.next.push(joint);
  return true;
}

void Systems::examine(Model& model, const Substep& step, u32 seed, bool was_strained, bool judged) {
  if (finder_.is_taken(seed) || is_cleared_[seed] != 0 || !finder_.find_core(model, seed)) return;
  finder_.add_heap(model, was_strained ? ClusterFinder::Need::anywhere : ClusterFinder::Need::in_core);
  finder_.finish(model);
  const Cluster& cluster = finder_.cluster();
  // One constraint alone is solved exactly by any solver.
  const bool several = cluster.contacts.size() + cluster.joints.size() > 1;
  const Verdict verdict = several && judged ? judge(model, finder_, scratch_) : Verdict{};
  const bool taken = several && (!judged || verdict.strain >= (was_strained ? calm_strain : 1)) && build(model);
  for (u32 i = 0; i < cluster.contacts.size() && was_strained && !taken; ++i) calm(model, cluster.contacts[i]);
  if (!taken && verdict.jolted) blows.reflect(model, step, finder_);
  for (u32 i = 0; i < cluster.bodies.size() && !taken && judged; ++i) {
    if (std::exchange(is_cleared_[cluster.bodies[i]], 1) == 0) cleared_.push(cluster.bodies[i]);
  }
  finder_.close(taken);
}

void Systems::update(Model& model, const Substep& step, std::span<const u32> joining) {
  Table<BodyInfo>& bodies = model.bodies.info;
  suspects_.clear();
  if (model.bodies.awake_changed || model.joints.awake_changed) list_flagged(model);
  for (const u32 body : suspects_) bodies[body].set(BodyInfo::newly_jointed, false);
  suspect_joining(model, joining);
  const auto period = static_cast<u64>(std::clamp(review_period / model.settings.time_step + 0.5f, 1.f, 64.f));
  const bool review = model.settings.step_count % period == 0;
  if (review && model.settings.step_count / period % reviews_per_survey == 0) survey(model);
  while (model.settings.step_count % trim_period == 0 && systems_.size() > count_) systems_.pop_back();
  if (count_ == 0 && strained_.empty() && suspects_.empty()) return;

  count_ = 0;
  is_cleared_.extend(bodies.size(), 0);
  for (const u32 body : strained_) examine(model, step, body, true, review);
  for (const u32 body : suspects_) examine(model, step, body, false, true);
  while (!cleared_.empty()) is_cleared_[cleared_.pop()] = 0;

  for (const u32 body : strained_) bodies[body].set(BodyInfo::strained, false);
  strained_.clear();
  for (const System& system : all()) {
    for (const u32 body : system.bodies()) {
      bodies[body].set(BodyInfo::strained, true);
      finder_.release(body);
      strained_.push(body);
    }
  }
  std::ranges::sort(strained_);
  if (contacts_.commit()) model.contacts.solved_changed = true;
  if (joints_.commit()) model.joints.awake_changed = true;
}

}  // namespace ledge
