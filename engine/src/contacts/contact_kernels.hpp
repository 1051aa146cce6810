// Solves batches of contacts, or describes their rows.
#pragma once

#include "constraint/row.hpp"
#include "constraint/substep.hpp"
#include "constraint/tickets.hpp"
#include "model/contacts.hpp"
#include "simd/target.hpp"

namespace ledge {

// The work that a batch needs: the most that any of its lanes does. Doing more for a lane changes nothing.
// In the grounded kinds, side a is static.
enum class BatchKind : u8 { rich, two_points, one_point, grounded_two_points, grounded_one_point };

constexpr bool has_two_points(BatchKind kind) {
  return kind != BatchKind::one_point && kind != BatchKind::grounded_one_point;
}
constexpr bool is_grounded(BatchKind kind) { return kind >= BatchKind::grounded_two_points; }

struct BatchTag {
  BatchKind kind;
  u8 run;  // How many batches from this one on have its kind and colour, up to `longest_run`.
};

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

// A contact's rows in a sheet: its two points, sliding and rolling.
inline constexpr u32 contact_row_count = 4;

// For the first `batches`, which are rich or have two points. They need not be coloured, but opening them leaves
// nothing of use in `Slots::velocity`.
void describe_contacts(Target target, RowPass pass, const ContactJob& job, u32 batches, RowSheet sheet,
                       ContactFindings& found);

}  // namespace ledge
