// Memory for the results of calls.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <memory_resource>
#include <optional>
#include <span>
#include <vector>

struct LedgeBuffer {
 public:
  // A vector for a C++ call to fill, which keeps its memory between calls.
  template <class Item>
  std::vector<Item>& list() {
    static char key = 0;  // Its address stands for Item.
    for (const List& list : lists_) {
      if (list.key == &key) return *static_cast<std::vector<Item>*>(list.vector.get());
    }
    lists_.push_back({&key, std::make_shared<std::vector<Item>>()});
    return *static_cast<std::vector<Item>*>(lists_.back().vector.get());
  }

  // Room for a copy, until `clear`. The items are never destroyed.
  template <class Item>
  std::span<Item> take(std::size_t count) {
    if (count == 0) return {};
    auto* items = static_cast<Item*>(copies_->allocate(count * sizeof(Item), alignof(Item)));
    taken_ += count * sizeof(Item) + alignof(Item);
    std::uninitialized_value_construct_n(items, count);
    return {items, count};
  }

  // Forgets the copies, and keeps room for as many again.
  void clear() {
    if (taken_ == 0) return;
    if (taken_ > room_.size()) {
      copies_.emplace();
      room_.resize(taken_);
      copies_.emplace(room_.data(), room_.size());
    }
    copies_->release();
    taken_ = 0;
  }

 private:
  struct List {
    const void* key;
    std::shared_ptr<void> vector;
  };

  std::vector<List> lists_;
  std::vector<std::byte> room_;
  std::size_t taken_ = 0;  // Bytes.
  std::optional<std::pmr::monotonic_buffer_resource> copies_{std::in_place};
};
