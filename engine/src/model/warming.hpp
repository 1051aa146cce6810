// A contact's data is spread over tables that each lead to the next. Fetching one table at a time, for the next
// `warm_count` items of a list, lets the cache misses overlap.
#pragma once

#include "model/model.hpp"

namespace ledge {

inline constexpr u32 warm_count = 32;

// How much to fetch. Each includes those before it.
enum class Warmth : u8 {
  contact,
  parties,  // Its pieces, shapes and bodies.
  motion,   // Where they are, as a hook is likely to ask.
};

void warm_contacts(const Model& model, std::span<const u32> contacts, Warmth warmth);
// For pairs that are about to get a contact.
void warm_pieces(const Model& model, std::span<const PiecePair> pairs);

template <class Item>
void warm_contacts(const Model& model, std::span<const Item> items, Warmth warmth) {
  std::array<u32, warm_count> contacts;
  const std::size_t count = std::min<std::size_t>(items.size(), warm_count);
  for (std::size_t i = 0; i < count; ++i) contacts[i] = items[i].contact;
  warm_contacts(model, std::span<const u32>(contacts).first(count), warmth);
}

}  // namespace ledge
