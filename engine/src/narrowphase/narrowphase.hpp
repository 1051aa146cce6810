// Brings every awake contact up to date, and decides which are solved.
#pragma once

#include "model/hooks.hpp"
#include "model/model.hpp"
#include "narrowphase/manifolds.hpp"
#include "narrowphase/special.hpp"

namespace ledge {

class Narrowphase {
 public:
  explicit Narrowphase(Memory* memory)
      : findings_(memory),
        notes_(memory),
        joining_(memory),
        sunk_(memory),
        unsure_(memory),
        refused_(memory),
        special_(memory),
        order_(memory),
        spare_order_(memory) {}

  // Finds the manifolds, in lanes.
  void collide(Model& model, Crew& crew);
  // Acts on what `collide` noted: removes, parks, refines, asks the hooks, wakes and colours.
  void settle(Model& model, Hooks& hooks, Crew& crew);
  // After the solve, raises the hit and impulse events.
  void report(Model& model) const { special_.report(model); }

  // The contacts that joined the solver in this step.
  std::span<const u32> joining() const { return joining_.span(); }
  // The bodies that are so deep in the level that their contacts may not keep them from going through it.
  std::span<const u32> sunk() const { return sunk_.span(); }

 private:
  bool collide_the_rest(Model& model, Crew& crew);
  void sort_notes(const Contacts& contacts);
  void update(Model& model, Hooks& hooks, Note note);
  void refine(Model& model, Hooks& hooks);
  bool admit(Model& model, Hooks& hooks, u32 contact);

  Findings<Note> findings_;
  Array<Note> notes_;
  Array<u32> joining_, sunk_;
  Array<Note> unsure_;  // Waiting for `refine`.
  Array<u32> refused_;  // Contacts without points that a hook has let pass in this step.
  SpecialContacts special_;
  Array<u64> order_, spare_order_;
  std::array<u32, solid_buckets> done_{};  // How many pairs of each bucket have their manifolds.
};

}  // namespace ledge
