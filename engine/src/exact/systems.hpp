// Chooses, each step, which constraints are solved exactly.
//
// The soft solver passes an impulse on by one row a pass, so its error grows with the ratio of masses and the length of
// a chain. Solving exactly costs several times as much, and is spent only on clusters that are both strained and
// sparse. The choice follows from the model alone: `BodyInfo::strained` remembers it.
#pragma once

#include <vector>

#include "exact/blows.hpp"
#include "exact/strain.hpp"
#include "exact/system.hpp"

namespace ledge {

class Systems {
 public:
  explicit Systems(Memory* memory);

  // `joining` are the contacts that are new to the solver. Tells the layout, through the model, of any change.
  void update(Model& model, const Substep& step, std::span<const u32> joining);

  std::span<System> all() { return std::span(systems_).first(count_); }
  u32 contact_count() const { return contacts_.list.size(); }
  bool has_contact(u32 contact) const { return contacts_.has(contact); }
  bool has_joint(u32 joint) const { return joints_.has(joint); }

  Blows blows;  // Takes the blows that need no system.

 private:
  // The constraints that are in systems.
  struct Chosen {
    Memory* memory;
    Array<u32> list{memory}, next{memory};
    Array<u8> flags{memory};

    bool has(u32 index) const { return index < flags.size() && flags[index] != 0; }
    // Makes `next` the list, and returns whether it differs.
    bool commit();
  };

  void list_flagged(const Model& model);
  void suspect_joining(const Model& model, std::span<const u32> joining);
  void survey(const Model& model);
  void examine(Model& model, const Substep& step, u32 seed, bool was_strained, bool judged);
  bool build(Model& model);

  Memory* memory_;
  std::pmr::vector<System> systems_;  // Those past `count_` keep their memory for later.
  u32 count_ = 0;
  Chosen contacts_, joints_;

  ClusterFinder finder_;
  Planner planner_;
  Array<u32> strained_;  // Awake bodies with that flag, in order.
  Array<u32> suspects_;
  Array<u32> cleared_;  // Bodies that have been judged in this step, and found not to be strained.
  Array<u8> is_cleared_;
  Array<LoadPath> scratch_;
};

}  // namespace ledge
