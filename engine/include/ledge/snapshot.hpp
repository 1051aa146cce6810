// Saved states, for rollback and for files.
#pragma once

#include <ledge/columns.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ledge {

/// A world's state at one moment. Saving into the same snapshot again reuses its memory.
class Snapshot {
 public:
  /// The state as a file's contents, for `World::load`. Valid until the next save into this snapshot.
  std::span<const std::byte> bytes();
  /// The length of `bytes`. Until that has been called, this takes as long as it does.
  std::size_t size() const;
  /// The number of bytes that it holds in memory, for budgeting a ring of snapshots. This costs nothing.
  std::size_t memory_bytes() const { return model_.size() + modules_.size() + tables_.size() + file_.size(); }

 private:
  friend class World;
  std::vector<std::byte> model_, modules_, tables_;
  std::vector<std::byte> file_;  // Made from those when it is asked for.
};

/// Names the first value that differs between two results of `Snapshot::bytes`, as in "bodies[12].velocity.x is 1.5 in
/// the first save and 1.25 in the second", or says why one cannot be read. Empty if the worlds had one `checksum`.
std::string first_difference(std::span<const std::byte> first, std::span<const std::byte> second);

/// Takes a module's state: named tables of rows, which outlive changes to their structs, or plain bytes, which do not.
class Writer {
 public:
  /// For a module that writes only tables, or only plain bytes.
  explicit Writer(std::vector<std::byte>& data) : Writer(data, data) {}
  /// Keeps the plain bytes and the tables apart.
  Writer(std::vector<std::byte>& data, std::vector<std::byte>& tables) : data_(&data), tables_(&tables) {}

  /// Writes a vector or span as a table; see `Columns`. Each table of a module needs a different name.
  template <class Rows>
  void write_rows(std::string_view name, const Rows& rows) {
    write_table(name, Columns::of<std::remove_cvref_t<decltype(*std::data(rows))>>(), std::as_bytes(std::span(rows)));
  }
  /// Writes one value as a table of one row.
  template <Plain Row>
  void write_row(std::string_view name, const Row& row) {
    write_rows(name, std::span(&row, 1));
  }
  /// Writes rows whose struct is known only at run time.
  void write_table(std::string_view name, const Columns& columns, std::span<const std::byte> rows);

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
  std::vector<std::byte>* tables_;
};

/// Reads back what a `Writer` wrote. Every call returns false, and changes nothing more, when the data runs out.
class Reader {
 public:
  /// These match the constructors of `Writer`.
  explicit Reader(std::span<const std::byte> data) : Reader(data, data, 0) {}
  Reader(std::span<const std::byte> data, std::span<const std::byte> tables, std::uint32_t version)
      : data_(data), tables_(tables), version_(version) {}

  /// The `Module::save_version` of the module that wrote it. Zero if it does not come from a world.
  std::uint32_t version() const { return version_; }

  /// Replaces `rows` with a table's, in any order of tables. One that was not written has no rows.
  /// False if a saved value does not fit its member.
  template <Plain Row, class Allocator>
  [[nodiscard]] bool read_rows(std::string_view name, std::vector<Row, Allocator>& rows) const {
    rows.resize(row_count(name));
    return read_table(name, Columns::of<Row>(), std::as_writable_bytes(std::span(rows)));
  }
  /// Reads a table of one row. If it was not written, `row` becomes `Row{}`.
  template <Plain Row>
  [[nodiscard]] bool read_row(std::string_view name, Row& row) const {
    return read_table(name, Columns::of<Row>(), std::as_writable_bytes(std::span(&row, 1)));
  }
  /// The number of rows in a table.
  std::size_t row_count(std::string_view name) const;
  /// Reads that many rows, whose struct is known only at run time.
  [[nodiscard]] bool read_table(std::string_view name, const Columns& columns, std::span<std::byte> rows) const;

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
  /// The plain bytes that have not been read yet.
  std::span<const std::byte> rest() const { return data_; }

 private:
  std::span<const std::byte> data_;
  std::span<const std::byte> tables_;
  std::uint32_t version_;
};

}  // namespace ledge
