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
  const BatchTag* tags;
  u32 first_split;  // The first batch of split contacts.

  ContactRecord* records;
  ContactExtras* extras;
  // Working storage.
  void* batches;
  void* rare_rows;
  BatchNotes* notes;
};

// Floats for each lane of a batch.
inline constexpr u32 contact_batch_floats = 29;
inline constexpr u32 contact_rare_floats = 9;

// What the last relax finds.
struct ContactFindings {
  Memory* memory;
  Array<u32> changed{memory};   // Began or stopped touching.
  Array<u32> squeezed{memory};  // A body has been forced a good way into a fixed one.
};

// Goes through the batches in order. Different threads may take different batches of one colour.
using ContactKernel = void (*)(const ContactJob& job, Range batches, ContactFindings& found);
using ContactKernels = std::array<ContactKernel, 5>;  // By `Pass`.

ContactKernels contact_kernels(Target target);
ContactKernel contact_preparing_kernel(Target target);
ContactKernel contact_bouncing_kernel(Target target);

}  // namespace ledge
