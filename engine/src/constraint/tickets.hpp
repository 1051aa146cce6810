// How constraints are handed to the kernels' lanes.
#pragma once

#include "base/array.hpp"

namespace ledge {

struct Range {
  u32 begin = 0, end = 0;

  u32 size() const { return end - begin; }
};

// The most batches that a kernel takes through one of its short loops before the next.
inline constexpr u32 longest_run = 8;

// What each lane works on. Bodies are given as the byte offset of their slot. Padding has item 0.
struct Tickets {
  Memory* memory;
  Array<u32> item{memory};
  Array<u32> offset_a{memory}, offset_b{memory};

  void clear() {
    for (Array<u32>* list : {&item, &offset_a, &offset_b}) list->clear();
  }
  void push(u32 constraint, u32 slot_a, u32 slot_b) {
    item.push(constraint);
    offset_a.push(slot_a * u32{sizeof(Record)});
    offset_b.push(slot_b * u32{sizeof(Record)});
  }
};

}  // namespace ledge
