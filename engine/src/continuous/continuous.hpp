// Continuous collision. It keeps one rule: a piece's centre never crosses the level, nor a driven body such as a
// flipper. For a bullet, every body counts as the level.
//
// Most impacts are seen coming: a piece's box is stretched along its path, so that the narrowphase can make the contact
// before the solve. Those contacts keep the rule while a body stays near its predicted path and is not deep in the
// level, where near and deep both mean `Tuning::deep_share` of its core. Any other body is a stray, and is swept.
#pragma once

#include "model/hooks.hpp"
#include "model/model.hpp"
#include "placing/placing.hpp"

namespace ledge {

class LookAhead {
 public:
  explicit LookAhead(Memory* memory)
      : found_(memory), waiting_(memory), leaves_(memory), leaf_of_(memory), obstacles_(memory) {}

  // Stretches the boxes of the pieces that may hit something in this step.
  void run(Model& model, Crew& crew);

 private:
  struct Waiting {
    const Reach* reach;  // In `found_`.
    u32 next;            // In the same leaf.
  };
  struct Leaf {
    Aabb reach;
    u32 index;
    u32 first;
  };

  void cull(Model& model, u32 obstacle_layers);

  Findings<Reach> found_;
  Array<Waiting> waiting_;
  Array<Leaf> leaves_;
  Array<u32> leaf_of_;  // By leaf of the dynamic tree: its place in `leaves_`, or `absent`.
  Array<Aabb> obstacles_;
};

// Moves each of these bodies back to where it first ran deep into something, if it did. Driven ones also push aside
// what they would have swept through. Pieces must still be placed as at the start of the step.
void catch_strays(Model& model, const Hooks& hooks, std::span<const u32> bodies);

}  // namespace ledge
