// Rows that keep their index for life.
#pragma once

#include <tuple>

#include "base/array.hpp"

namespace ledge {

// Row 0 is a null entry that is never handed out.
template <class Row>
struct Table {
  Table(Memory* memory) : rows(memory), free(memory) { rows.push(Row{}); }  // NOLINT(google-explicit-constructor)

  Row& operator[](u32 index) { return rows[index]; }
  const Row& operator[](u32 index) const { return rows[index]; }
  u32 size() const { return rows.size(); }
  u32 live() const { return rows.size() - 1 - free.size(); }

  // A reused row keeps what it held.
  u32 take() { return free.empty() ? rows.push(Row{}) : free.pop(); }
  void give_back(u32 index) { free.push(index); }

  auto fields() { return std::tie(rows, free); }

  Array<Row> rows;
  Array<u32> free;
};

// Puts a row at the front of a list threaded through the rows' `next` and `previous`.
template <class Row>
void link_first(Table<Row>& table, u32& first, u32 index) {
  table[index].previous = 0;
  table[index].next = first;
  if (first != 0) table[first].previous = index;
  first = index;
}

template <class Row>
void unlink(Table<Row>& table, u32& first, u32 index) {
  const Row& row = table[index];
  (row.previous != 0 ? table[row.previous].next : first) = row.next;
  if (row.next != 0) table[row.next].previous = row.previous;
}

// Walks a list. The row in hand may be removed on the way.
template <class Next>
struct Walk {
  u32 at;
  Next next;
  u32 ahead = at != 0 ? next(at) : 0;

  Walk begin() const { return *this; }
  static int end() { return 0; }
  u32 operator*() const { return at; }
  void operator++() {
    at = ahead;
    if (at != 0) ahead = next(at);
  }
  bool operator!=(int /*end*/) const { return at != 0; }
};

template <class Next>
Walk<Next> walk(u32 first, Next next) {
  return {first, next};
}

// Lists a row as awake, or takes it off that list. The row's `awake_index` is its place there.
template <class Row>
void set_listed(Table<Row>& table, Array<u32>& list, u32 index, bool listed) {
  u32& place = table[index].awake_index;
  if (listed == (place != absent)) return;
  if (listed) {
    place = list.push(index);
  } else {
    table[list.remove_unordered(place)].awake_index = place;
    place = absent;
  }
}

// Joints and contacts are in two lists each. An edge is `2 * index + side`, and rows have `next[2]` and `previous[2]`.
template <class Row>
void link_edge(Table<Row>& table, u32& first, u32 edge) {
  table[edge / 2].previous[edge % 2] = 0;
  table[edge / 2].next[edge % 2] = first;
  table[first / 2].previous[first % 2] = first != 0 ? edge : 0;
  first = edge;
}

template <class Row>
void unlink_edge(Table<Row>& table, u32& first, u32 edge) {
  const u32 next = table[edge / 2].next[edge % 2];
  const u32 previous = table[edge / 2].previous[edge % 2];
  (previous != 0 ? table[previous / 2].next[previous % 2] : first) = next;
  table[next / 2].previous[next % 2] = next != 0 ? previous : 0;
}

template <class Row>
auto walk_edges(const Table<Row>& table, u32 first) {
  return walk(first, [&table](u32 edge) { return table[edge / 2].next[edge % 2]; });
}

}  // namespace ledge
