// The one source of a world's memory.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory_resource>

namespace ledge {

// Passes requests on, and counts the bytes in use.
class Memory final : public std::pmr::memory_resource {
 public:
  explicit Memory(std::pmr::memory_resource* upstream)
      : upstream_(upstream != nullptr ? upstream : std::pmr::new_delete_resource()) {}

  std::size_t bytes() const { return bytes_.load(std::memory_order_relaxed); }

 private:
  void* do_allocate(std::size_t size, std::size_t alignment) override {
    bytes_.fetch_add(size, std::memory_order_relaxed);
    return upstream_->allocate(size, alignment);
  }
  void do_deallocate(void* block, std::size_t size, std::size_t alignment) override {
    bytes_.fetch_sub(size, std::memory_order_relaxed);
    upstream_->deallocate(block, size, alignment);
  }
  bool do_is_equal(const std::pmr::memory_resource& other) const noexcept override { return this == &other; }

  std::pmr::memory_resource* upstream_;
  std::atomic<std::size_t> bytes_ = 0;
};

}  // namespace ledge
