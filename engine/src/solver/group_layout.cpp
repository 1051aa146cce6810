// Which group each body is in. Groups merge as soon as a contact or joint links them, and are split only now and then.
#include <numeric>

#include "base/sort.hpp"
#include "solver/layout.hpp"

namespace ledge {
namespace {

// Bodies, contacts and joints. Their solver data is then about half of a 512 kB cache.
constexpr u32 group_weight = 2000;

// Fills the last group with islands, and opens another when it is full.
struct Packer {
  u32& groups;
  u32 last_weight;

  u32 place(u32 weight) {
    if (last_weight >= group_weight / 4 && last_weight + weight > group_weight) {
      ++groups;
      last_weight = 0;
    }
    last_weight += weight;
    return groups - 1;
  }
};

// Calls `link` for the pairs of dynamic bodies that a new contact, or any joint if they have changed, ties together.
template <class Link>
void for_each_link(const Model& model, std::span<const u32> joining, const Link& link) {
  const Bodies& bodies = model.bodies;
  for (const u32 contact : joining) {
    const Pair& pair = model.contacts.pair(contact);
    if (pair.has(Pair::fixed_a | Pair::fixed_b)) continue;
    const bool image = pair.has(Pair::image);
    link(image ? bodies.owner(pair.body_a) : pair.body_a, image ? bodies.owner(pair.body_b) : pair.body_b);
  }
  for (const u32 joint : model.joints.awake_changed ? model.joints.awake.span() : std::span<const u32>()) {
    u32 previous = 0;
    for (const u32 body : bodies_of(model.joints, joint)) {
      if (!bodies.info[body].is_dynamic()) continue;
      if (previous != 0) link(previous, body);
      previous = body;
    }
  }
}

}  // namespace

// A body that has just woken or been made starts as a set of its own, numbered after the groups. Any group that it
// once had would tie that group to whatever it now touches.
void Layout::list_newcomers(const Bodies& bodies, bool all_in_one) {
  stamps_.extend(bodies.info.size(), 0);
  ++roll_calls_;
  u32 sets = group_count_;
  for (const u32 body : bodies.awake) {
    const u32 stamp = (bodies.generations[body] << 16) + roll_calls_;
    const bool known = std::exchange(stamps_[body], stamp) == stamp - 1;
    u32& group = seats_[body].group;
    group = known || all_in_one ? std::min(group, group_count_ - 1) : sets++;
  }
  set_weights_.resize(sets);
}

// Returns whether any body may have changed its group.
bool Layout::merge_groups(const Model& model, std::span<const u32> joining) {
  const Bodies& bodies = model.bodies;
  const bool all_in_one =
      std::exchange(was_reset_, false) || (group_count_ == 1 && bodies.awake.size() < group_weight / 2);
  set_weights_.resize(group_count_);
  if (bodies.awake_changed) list_newcomers(bodies, all_in_one);
  const u32 sets = set_weights_.size();
  if (sets == 1) return false;

  set_weights_.assign(sets, 1);
  Array<u32>& parents = counts_;
  parents.resize(sets);
  std::iota(parents.begin(), parents.end(), 0);
  const auto root_of = [&](u32 body) {
    u32 set = std::min(seats_[body].group, sets - 1);  // A gear may name a body that is not awake.
    while (parents[set] != set) set = parents[set] = parents[parents[set]];
    return set;
  };
  bool changed = sets > group_count_;
  for_each_link(model, joining, [&](u32 body_a, u32 body_b) {
    const auto [first, second] = std::minmax({root_of(body_a), root_of(body_b)});
    if (first == second) {
      ++set_weights_[first];
      return;
    }
    parents[second] = first;
    set_weights_[first] += set_weights_[second] + 1;
    any_merged_ = any_merged_ || second < group_count_;
    changed = true;
  });
  if (!changed) return false;

  // A parent comes before its children, so each set's group can take the place of its parent.
  const u32 old_count = group_count_;
  Packer packer{group_count_, groups.size() > old_count ? groups[old_count - 1].weight() : 0};
  for (u32 set = 0; set < sets; ++set) {
    u32& parent = parents[set];
    parent = parent != set ? parents[parent] : set < old_count ? set : packer.place(set_weights_[set]);
  }
  for (const u32 body : bodies.awake) seats_[body].group = parents[seats_[body].group];
  return true;
}

bool Layout::wants_regrouping() const {
  u32 total = 0, heaviest = 0;
  for (const Group& group : groups) {
    total += group.weight();
    heaviest = std::max(heaviest, group.weight());
  }
  const bool mostly_empty = group_count_ > 4 + 4 * total / group_weight;
  return mostly_empty || (!regrouped_ && heaviest > 2 * group_weight);
}

void Layout::regroup(Model& model, const Islands& islands) {
  Bodies& bodies = model.bodies;
  seats_.extend(bodies.info.size(), {});
  group_count_ = 1;
  Packer packer{group_count_, 0};
  // Islands that keep meeting go in the order of the tree, so that most will meet within a group. Others keep
  // the order of their memory.
  const bool by_place = std::exchange(any_merged_, false);
  order_.clear();
  for (const u32 body : bodies.awake) {
    if (islands.root(body) != body || !bodies.info[body].is_dynamic()) continue;
    const u32 piece = by_place ? model.shapes[bodies.info[body].first_shape].first_piece : 0;
    order_.push(keyed(model.broadphase.proxy(piece).slot(), body));
  }
  if (by_place) sort_keyed(order_, spare_order_);
  for (const u64 item : order_)
    seats_[static_cast<u32>(item)].group = packer.place(islands.weight(static_cast<u32>(item)));
  for (const u32 body : bodies.awake) seats_[body].group = seats_[islands.root(body)].group;
  bodies.awake_changed = true;
  model.joints.awake_changed = true;  // A gear may reach into another island.
  regrouped_ = true;
}

}  // namespace ledge
