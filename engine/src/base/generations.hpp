// Tells the successive users of a table's rows apart.
#pragma once

#include <ledge/id.hpp>

#include <tuple>

#include "base/array.hpp"

namespace ledge {

// A number for each row: odd while the row is in use. They lie apart from the rows, so that checking an id
// seldom misses the cache.
struct Generations {
  Generations(Memory* memory) : values(memory) { values.push(0); }  // NOLINT(google-explicit-constructor)

  u32 operator[](u32 row) const { return values[row]; }
  bool in_use(u32 row) const { return values[row] % 2 == 1; }
  template <class Tag>
  bool names_one(Id<Tag> id) const {
    return id.index < values.size() && values[id.index] == id.generation && id.generation % 2 == 1;
  }

  // A new row's numbers start from `seed`.
  void begin_use(u32 row, u32 seed) {
    values.extend(row + 1, 2 * seed);
    ++values[row];
  }
  void end_use(u32 row) { ++values[row]; }

  auto fields() { return std::tie(values); }

  Array<u32> values;
};

}  // namespace ledge
