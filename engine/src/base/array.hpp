// Growable storage for plain data.
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstring>
#include <span>
#include <type_traits>
#include <utility>

#include "base/memory.hpp"
#include "base/types.hpp"

namespace ledge {

// Unlike std::vector it starts on a cache line, grows by memcpy, and can grow without writing the new items.
template <class T>
class Array {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Array(Memory* memory) : memory_(memory) {}  // NOLINT(google-explicit-constructor): lets aggregates list them.
  Array(Array&& other) noexcept : memory_(other.memory_) { swap(other); }
  Array& operator=(Array&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Array() { release(); }

  u32 size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return data_; }
  const T* data() const { return data_; }
  T* begin() { return data_; }
  T* end() { return data_ + size_; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  std::span<const T> span() const { return {data_, size_}; }
  T& back() { return (*this)[size_ - 1]; }
  T& operator[](u32 index) {
    assert(index < size_);
    return data_[index];
  }
  const T& operator[](u32 index) const {
    assert(index < size_);
    return data_[index];
  }

  void clear() { size_ = 0; }
  void reserve(u32 count) {
    if (count > capacity_) [[unlikely]]
      reallocate(count);
  }
  // New items are left unwritten.
  void resize(u32 count) {
    reserve(count);
    size_ = count;
  }
  // Lengthens the array to at least `count` items.
  void extend(u32 count, const T& fill) {
    reserve(count);
    if (size_ >= count) return;
    std::fill(data_ + size_, data_ + count, fill);
    size_ = count;
  }
  void assign(u32 count, const T& fill) {
    clear();
    extend(count, fill);
  }
  // Returns the item's index. `item` must not be in this array.
  u32 push(const T& item) {
    reserve(size_ + 1);
    data_[size_] = item;
    return size_++;
  }
  T pop() { return data_[--size_]; }
  // Fills the hole with the last item, and returns that item.
  T remove_unordered(u32 index) { return (*this)[index] = data_[size_ - 1], pop(); }

  // Empties the array. If it is large and far less has been `needed`, as after one burst, also frees it.
  void clear_and_trim(u32 needed) {
    constexpr std::size_t worth_freeing = 1 << 18;  // Bytes.
    constexpr u32 burst_ratio = 32;                 // No ordinary swing in need is this large.
    if (sizeof(T) * capacity_ > worth_freeing && needed < capacity_ / burst_ratio) *this = Array(memory_);
    clear();
  }

  void swap(Array& other) noexcept {
    std::swap(memory_, other.memory_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

 private:
  static constexpr std::size_t cache_line = 64;

  void reallocate(u32 count) {
    // Small arrays double, to settle quickly; large ones grow by a third, to waste little.
    constexpr std::size_t small_bytes = 1 << 16;  // Beyond this, doubling wastes more than copying costs.
    const u32 growth = sizeof(T) * capacity_ < small_bytes ? capacity_ : capacity_ / 3;
    const u32 capacity = std::max({count + count / 16, capacity_ + growth, u32{4}});
    T* data = static_cast<T*>(memory_->allocate(sizeof(T) * capacity, cache_line));
    if (size_ > 0) std::memcpy(data, data_, sizeof(T) * size_);
    release();
    data_ = data;
    capacity_ = capacity;
  }
  void release() {
    if (data_ != nullptr) memory_->deallocate(data_, sizeof(T) * capacity_, cache_line);
  }

  Memory* memory_;
  T* data_ = nullptr;
  u32 size_ = 0;
  u32 capacity_ = 0;
};

// An std::array of N things that are each made from `memory`.
template <class T, std::size_t N>
std::array<T, N> array_of(Memory* memory) {
  return [memory]<std::size_t... I>(std::index_sequence<I...>) { return std::array<T, N>{((void)I, T{memory})...}; }
  (std::make_index_sequence<N>{});
}

}  // namespace ledge
