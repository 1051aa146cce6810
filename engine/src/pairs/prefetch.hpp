// A contact's data is spread over tables that each lead to the next. Fetching one table at a time, for the next
// `prefetch_count` items of a list, lets the cache misses overlap.
#pragma once

#include "model/model.hpp"

namespace ledge {

inline constexpr u32 prefetch_count = 32;
// With more changes than this in a step, it pays to reserve room for them all, or to sort them, first.
inline constexpr u32 burst_count = 1000;

// How much to fetch. Each includes those before it.
enum class PrefetchDepth : u8 {
  contact,
  parties,  // Its pieces, shapes and bodies.
  motion,   // Where they are, as a hook is likely to ask.
};

void prefetch_contacts(const Model& model, std::span<const u32> contacts, PrefetchDepth depth);
// For pairs that are about to get a contact.
void prefetch_pieces(const Model& model, std::span<const PiecePair> pairs);
// For the last few of these pairs with a sensor, which are about to be tested for overlap.
void prefetch_visitors(const Model& model, std::span<const Pair> pairs);

template <class Item>
void prefetch_contacts(const Model& model, std::span<const Item> items, PrefetchDepth depth) {
  std::array<u32, prefetch_count> contacts;
  const std::size_t count = std::min<std::size_t>(items.size(), prefetch_count);
  for (std::size_t i = 0; i < count; ++i) contacts[i] = items[i].contact;
  prefetch_contacts(model, std::span<const u32>(contacts).first(count), depth);
}

}  // namespace ledge
