// The order in which a system's bodies are eliminated, and where its factor then has blocks.
#pragma once

#include <algorithm>

#include "constraint/tickets.hpp"

namespace ledge {

// A *node* is a body's place in that order. Each column of the factor has a block for each later node that it links.
struct Pattern {
  Memory* memory;
  Array<u32> node_of{memory};  // By the index that `Link` uses.
  Array<u32> starts{memory};   // By node, and one more: its column's first block.
  Array<u32> later{memory};    // By block: its later node. These rise within a column.
  Array<u32> updates{memory};  // For each column, and each pair of its blocks: the block that links their later nodes.

  u32 nodes() const { return node_of.size(); }
  Range column(u32 node) const { return {starts[node], starts[node + 1]}; }
  u32 block_between(u32 one, u32 other) const {
    const Range blocks = column(std::min(one, other));
    const u32* found = std::lower_bound(later.data() + blocks.begin, later.data() + blocks.end, std::max(one, other));
    return static_cast<u32>(found - later.data());
  }
};

// Two different bodies that share a constraint.
struct Link {
  u32 a, b;
};

// Orders by least degree. A tree then needs no block but its links, and a ring or a truss few more.
class Planner {
 public:
  explicit Planner(Memory* memory) : vertices_(memory), entries_(memory), queue_(memory), near_(memory) {}

  // False if factoring would take more than `budget` products of blocks. Links may repeat.
  bool plan(u32 bodies, std::span<const Link> links, u32 budget, Pattern& out);

 private:
  struct Vertex {
    u32 first = absent;  // Of its entries.
    u32 degree = 0;      // Without the neighbours that are gone.
    u32 mark = absent;
  };
  struct Entry {
    u32 neighbor, next;
  };

  void connect(u32 a, u32 b);
  void drop_repeats(u32 vertex);
  void list_neighbors(u32 vertex, const Pattern& pattern);
  void join_neighbors();

  Array<Vertex> vertices_;
  Array<Entry> entries_;
  Array<u32> queue_, near_;
  u32 marks_ = 0;
};

}  // namespace ledge
