// Solves batches of contacts.
#pragma once

#include "model/contacts.hpp"
#include "simd/target.hpp"
#include "solver/layout.hpp"
#include "solver/substep.hpp"

namespace ledge {

struct BatchNotes {
  u16 was_touching;  // A bit for each lane.
  bool bouncy;
};

// One group's contacts. Batches count from the group's first.
struct ContactJob {
  const Substep& step;
  Slots slots;
  const u32 *contacts, *offsets_a, *offsets_b;
  const BatchKind* kinds;
  u32 first_split;  // The first batch of split contacts.

  ContactRecord* records;
  ContactExtras* extras;
  // Working storage.
  void* batches;
  void* rare_rows;
  BatchNotes* notes;
};

// Floats for each lane of a batch.
inline constexpr u32 contact_batch_floats = 26;
inline constexpr u32 contact_rare_floats = 9;

// What the last relax finds.
struct ContactFindings {
  Memory* memory;
  Array<u32> changed{memory};   // Began or stopped touching.
  Array<u32> squeezed{memory};  // A body has been forced a good way into a fixed one.
};

// The batches must all be of one colour.
using ContactKernel = void (*)(Pass pass, const ContactJob& job, Range batches, ContactFindings& found);
ContactKernel contact_kernel(Target target);

}  // namespace ledge
