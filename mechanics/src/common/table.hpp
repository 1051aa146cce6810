// A module's records, one for each body or shape that it knows.
#pragma once

#include <ledge/error.hpp>
#include <ledge/snapshot.hpp>

#include <algorithm>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <string_view>
#include <vector>

namespace ledge {

/// Rows in one array, found by their `id` member in constant time. The order of the rows depends only on the calls
/// made.
template <Plain Row>
class IdTable {
 public:
  using Key = decltype(Row::id);

  explicit IdTable(std::pmr::memory_resource& memory) : rows_(&memory), slots_(&memory) {}

  /// The row of `id`, or null. The pointer lasts until the next `put`, `erase` or `restore`.
  const Row* find(Key id) const {
    const std::uint32_t slot = slot_of(id);
    return slot != none && rows_[slot].id == id ? &rows_[slot] : nullptr;
  }
  Row* find(Key id) { return const_cast<Row*>(static_cast<const IdTable&>(*this).find(id)); }

  /// Whether any row's id has this index.
  bool has_index(std::uint32_t index) const { return slot_of({index}) != none; }

  /// Adds a row. It replaces any row whose id has the same index, stale or not.
  Row& put(const Row& row) {
    if (row.id.index >= slots_.size()) slots_.resize(row.id.index + 1, none);
    std::uint32_t& slot = slots_[row.id.index];
    if (slot != none) return rows_[slot] = row;
    slot = static_cast<std::uint32_t>(rows_.size());
    return rows_.emplace_back(row);
  }

  /// Removes the row of `id`, if any, by moving the last row into its place.
  void erase(Key id) {
    Row* row = find(id);
    if (!row) return;
    slots_[rows_.back().id.index] = slots_[id.index];
    slots_[id.index] = none;
    *row = rows_.back();
    rows_.pop_back();
  }

  std::span<Row> rows() { return rows_; }
  std::span<const Row> rows() const { return rows_; }

  void save(Writer& out, std::string_view name) const { out.write_rows(name, rows_); }

  /// False if the ids are impossible or repeated, or `is_valid(row)` fails. The table is then fit only to be restored.
  template <class Check>
  [[nodiscard]] bool restore(const Reader& in, std::string_view name, Check is_valid) {
    return in.read_rows(name, rows_) && index(is_valid);
  }

  /// Likewise, from release 0.1's plain list of `Old` rows. `upgrade` makes a row of each.
  template <Plain Old, class Upgrade, class Check>
  [[nodiscard]] bool restore_v1(Reader& in, Upgrade upgrade, Check is_valid) {
    std::vector<Old> old;
    if (!in.read(old)) return false;
    rows_.clear();
    for (const Old& row : old) rows_.push_back(upgrade(row));
    return index(is_valid);
  }

 private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  template <class Check>
  bool index(Check is_valid) {
    std::ranges::fill(slots_, none);
    for (std::uint32_t slot = 0; slot < rows_.size(); ++slot) {
      const Key id = rows_[slot].id;
      if (!id || id.index > limits::pieces || slot_of(id) != none || !is_valid(rows_[slot])) return false;
      if (id.index >= slots_.size()) slots_.resize(id.index + 1, none);
      slots_[id.index] = slot;
    }
    return true;
  }

  std::uint32_t slot_of(Key id) const { return id.index < slots_.size() ? slots_[id.index] : none; }

  std::pmr::vector<Row> rows_;
  std::pmr::vector<std::uint32_t> slots_;  // By the index of an id.
};

}  // namespace ledge
