// A model's memory as it is, for snapshots. It never leaves the process.
#pragma once

#include "model/model.hpp"
#include "snapshot/sheet.hpp"

namespace ledge {

void write_raw(const Model& model, Writer& out);
// It allocates only for arrays that have less room than they need.
void read_raw(Reader& in, Model& model);
// Exchanges all that a snapshot holds. It cannot fail.
void swap_state(Model& a, Model& b);
// Leaves only its settings, so that no id is valid and no query finds anything. It cannot fail.
void discard_state(Model& model);

}  // namespace ledge
