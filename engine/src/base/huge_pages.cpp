#include "base/huge_pages.hpp"

#include <algorithm>
#include <functional>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace ledge {
namespace {

constexpr std::size_t huge_page = 2 << 20;
constexpr std::size_t smallest_region = 4 * huge_page;  // Its pages take no memory until they are used.
constexpr std::size_t cache_line = 64;

bool is_large(std::size_t size, std::size_t alignment) { return size >= 16 << 10 && alignment <= cache_line; }
std::size_t whole(std::size_t size, std::size_t unit) { return (size + unit - 1) / unit * unit; }
std::pmr::memory_resource& heap() { return *std::pmr::new_delete_resource(); }

}  // namespace

void* HugePages::do_allocate(std::size_t size, std::size_t alignment) {
  if (!is_large(size, alignment)) return heap().allocate(size, alignment);
  const std::lock_guard lock(mutex_);
  large_bytes_ += size;
  // In a virtual machine a huge page can take 2 ms to map, which only a large world's step can hide.
  if (large_bytes_ < smallest_region) return heap().allocate(size, alignment);

  size = whole(size, cache_line);
  for (std::size_t index = 0;; ++index) {
    if (index == regions_.size()) {
      const std::size_t length = std::max(whole(size, huge_page), smallest_region);
      auto* const begin = static_cast<std::byte*>(heap().allocate(length, huge_page));
#ifdef __linux__
      madvise(begin, length, MADV_HUGEPAGE);
#endif
      regions_.push_back({begin, length, {{begin, length}}});
    }
    auto& gaps = regions_[index].gaps;
    const auto gap = std::ranges::find_if(gaps, [size](const auto& each) { return each.second >= size; });
    if (gap == gaps.end()) continue;
    const auto [block, room] = *gap;
    gaps.erase(gap);
    if (room > size) gaps.emplace(block + size, room - size);
    return block;
  }
}

void HugePages::do_deallocate(void* block, std::size_t size, std::size_t alignment) {
  if (!is_large(size, alignment)) return heap().deallocate(block, size, alignment);
  const std::lock_guard lock(mutex_);
  large_bytes_ -= size;
  auto* const begin = static_cast<std::byte*>(block);
  const auto region = std::ranges::find_if(regions_, [begin](const Region& each) {
    return !std::less()(begin, each.begin) && std::less()(begin, each.begin + each.size);
  });
  if (region == regions_.end()) return heap().deallocate(block, size, alignment);

  auto& gaps = region->gaps;
  auto gap = gaps.emplace(begin, whole(size, cache_line)).first;
  const auto join_next = [&gaps](auto first) {
    const auto next = std::next(first);
    if (next == gaps.end() || first->first + first->second != next->first) return;
    first->second += next->second;
    gaps.erase(next);
  };
  join_next(gap);
  if (gap != gaps.begin()) join_next(std::prev(gap));
  if (gaps.begin()->second < region->size) return;
  heap().deallocate(region->begin, region->size, huge_page);
  regions_.erase(region);
}

}  // namespace ledge
