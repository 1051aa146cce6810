// What stands behind the `Contact` that `pre_solve` is given.
#pragma once

#include "model/hooks.hpp"
#include "model/model.hpp"

namespace ledge {

struct ContactEdit {
  Model& model;
  const Hooks& hooks;
  Pair& pair;
  ContactRecord& record;
  ContactExtras::Settings extras;
  u32 hook = 0;  // The bit of the module that is being called.
  bool enabled = true;
  bool apart = false;  // A hook has taken all its points away.
};

// The velocity of b relative to a at a point of their contact, which is given from a's centre of mass.
Vec2 relative_velocity_at(const Model& model, const Pair& pair, Vec2 arm_a);

}  // namespace ledge
