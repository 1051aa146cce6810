#include "base/sort.hpp"

#include <numeric>

namespace ledge {

// A radix sort in three digits, unless the list is too short to pay for the counters.
void sort_keyed(Array<u64>& items, Array<u64>& scratch) {
  constexpr u32 digit_bits = 11;
  constexpr u32 digits = 1 << digit_bits;
  if (items.size() < digits / 8) return std::sort(items.begin(), items.end());

  const auto digit = [](u64 item, u32 place) { return (item >> (32 + place * digit_bits)) % digits; };
  std::array<std::array<u32, digits>, 3> counts{};
  for (const u64 item : items) {
    for (u32 place = 0; place < 3; ++place) ++counts[place][digit(item, place)];
  }
  scratch.resize(items.size());
  for (u32 place = 0; place < 3; ++place) {
    std::array<u32, digits>& next = counts[place];
    if (next[digit(items[0], place)] == items.size()) continue;
    std::exclusive_scan(next.begin(), next.end(), next.begin(), u32{0});
    u64* sorted = scratch.data();
    for (const u64 item : items) sorted[next[digit(item, place)]++] = item;
    items.swap(scratch);
  }
}

}  // namespace ledge
