// The few contacts that have hooks, rare materials or detailed reports.
#pragma once

#include "model/hooks.hpp"
#include "model/model.hpp"

namespace ledge {

class SpecialContacts {
 public:
  explicit SpecialContacts(Memory* memory) : watched_(memory) {}

  void begin_step() { watched_.clear(); }
  // Applies rare materials, and asks the hooks. False if one of them disables the contact.
  bool customise(Model& model, Hooks& hooks, Pair& pair);
  // After the solve, raises the hit and impulse events.
  void report(Model& model) const;

 private:
  struct Watched {
    u32 contact;
    float approach;  // Per second, before the solve.
  };

  Array<Watched> watched_;
};

}  // namespace ledge
