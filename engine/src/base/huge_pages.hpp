// The memory of a world that was given no allocator.
#pragma once

#include <cstddef>
#include <map>
#include <memory_resource>
#include <mutex>
#include <vector>

namespace ledge {

// Packs a large world's arrays into regions that the system may back with 2 MB pages. Touching those for the first
// time costs a tenth as much, which halves the step in which a pile wakes. Small blocks and small worlds use `new`.
class HugePages final : public std::pmr::memory_resource {
 private:
  struct Region {
    std::byte* begin;
    std::size_t size;
    std::map<std::byte*, std::size_t> gaps;  // Where each starts, and its size. No two touch.
  };

  void* do_allocate(std::size_t size, std::size_t alignment) override;
  void do_deallocate(void* block, std::size_t size, std::size_t alignment) override;
  bool do_is_equal(const std::pmr::memory_resource& other) const noexcept override { return this == &other; }

  std::mutex mutex_;
  std::vector<Region> regions_;  // Each is freed with its last block.
  std::size_t large_bytes_ = 0;
};

}  // namespace ledge
