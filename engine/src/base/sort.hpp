// Sorting by integer keys.
#pragma once

#include "base/array.hpp"

namespace ledge {

// A key in the high half, and a number that rises through the unsorted list in the low half.
inline u64 keyed(u32 key, u32 order) { return u64{key} << 32 | order; }

void sort_keyed(Array<u64>& items, Array<u64>& scratch);

}  // namespace ledge
