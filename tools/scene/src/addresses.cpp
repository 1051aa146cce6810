#include "addresses.hpp"

#include <algorithm>
#include <string>

#include "fnv.hpp"

namespace ledge::scene {

Addresses::Addresses(const Document& document) {
  std::uint32_t count = 0;
  visit(Value(document, 0), fnv({}), count);
  by_address_ = in_order_;
  std::ranges::stable_sort(by_address_, {}, &Entry::address);
}

void Addresses::visit(Value value, std::uint64_t address, std::uint32_t& count) {
  if (value.is(Value::Kind::object)) in_order_.push_back({address, value.index(), count});
  ++count;
  std::size_t place = 0;
  for (const Value item : value) {
    if (!item.is(Value::Kind::object) && !item.is(Value::Kind::list)) {
      ++count;
    } else if (value.is(Value::Kind::list)) {
      visit(item, fnv("]", fnv(std::to_string(place), fnv("[", address))), count);
    } else {
      visit(item, fnv(item.key(), fnv(".", address)), count);
    }
    ++place;
  }
}

std::uint64_t Addresses::of(std::uint32_t node) const {
  return std::ranges::lower_bound(in_order_, node, {}, &Entry::node)->address;
}

std::optional<std::uint32_t> Addresses::node_at(std::uint64_t address) const {
  const auto found = std::ranges::lower_bound(by_address_, address, {}, &Entry::address);
  return found != by_address_.end() && found->address == address ? std::optional(found->node) : std::nullopt;
}

std::optional<std::uint32_t> Addresses::nth_value(std::uint32_t number) const {
  const auto found = std::ranges::lower_bound(in_order_, number, {}, &Entry::number);
  return found != in_order_.end() && found->number == number ? std::optional(found->node) : std::nullopt;
}

}  // namespace ledge::scene
