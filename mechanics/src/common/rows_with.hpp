// Looking things up in a sorted list.
#pragma once

#include <algorithm>
#include <span>

namespace ledge {

// The rows whose `member` is `key`. Clang 14 cannot compile libstdc++'s `std::ranges::equal_range`.
template <class List, class Key, class Member>
auto rows_with(List& sorted, const Key& key, Member member) {
  return std::span(std::ranges::lower_bound(sorted, key, {}, member),
                   std::ranges::upper_bound(sorted, key, {}, member));
}

}  // namespace ledge
