// Saved states, for rollback and for files.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

namespace ledge {

/// A value that is saved as its bytes. It must hold no pointer.
template <class T>
concept Plain = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>;

/// A world's state at one moment. Saving into the same snapshot again reuses its memory.
class Snapshot {
 public:
  /// The state as a file's contents, for `World::load`. Valid until the next save into this snapshot.
  std::span<const std::byte> bytes();
  /// The number of bytes that it holds.
  std::size_t size() const { return data_.size(); }

 private:
  friend class World;
  std::vector<std::byte> data_;
};

/// Appends a module's state to a snapshot.
class Writer {
 public:
  explicit Writer(std::vector<std::byte>& data) : data_(&data) {}

  /// Appends one value.
  template <Plain T>
  void write(const T& value) {
    write_bytes(std::as_bytes(std::span(&value, 1)));
  }
  /// Appends a list and its length.
  template <Plain T, class Allocator>
  void write(const std::vector<T, Allocator>& values) {
    write(std::uint64_t{values.size()});
    write_bytes(std::as_bytes(std::span(values)));
  }
  /// Appends bytes, without their length.
  void write_bytes(std::span<const std::byte> bytes) { data_->insert(data_->end(), bytes.begin(), bytes.end()); }

 private:
  std::vector<std::byte>* data_;
};

/// Reads back what a `Writer` wrote. Every call returns false, and changes nothing more, when the data runs out.
class Reader {
 public:
  explicit Reader(std::span<const std::byte> data) : data_(data) {}

  /// Reads one value.
  template <Plain T>
  [[nodiscard]] bool read(T& value) {
    return read_bytes(std::as_writable_bytes(std::span(&value, 1)));
  }
  /// Reads a list.
  template <Plain T, class Allocator>
  [[nodiscard]] bool read(std::vector<T, Allocator>& values) {
    std::uint64_t count = 0;
    if (!read(count) || count > data_.size() / sizeof(T)) return false;
    values.resize(static_cast<std::size_t>(count));
    return read_bytes(std::as_writable_bytes(std::span(values)));
  }
  /// Fills `bytes`.
  [[nodiscard]] bool read_bytes(std::span<std::byte> bytes) {
    if (bytes.size() > data_.size()) return false;
    if (!bytes.empty()) std::memcpy(bytes.data(), data_.data(), bytes.size());
    data_ = data_.subspan(bytes.size());
    return true;
  }
  /// What has not been read yet.
  std::span<const std::byte> rest() const { return data_; }

 private:
  std::span<const std::byte> data_;
};

}  // namespace ledge
