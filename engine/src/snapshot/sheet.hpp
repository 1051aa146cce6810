// A sheet is a view of a table as named columns. The model, the modules and the files of every version are all seen as
// sheets, so that one piece of code copies, writes, sums or compares any of them.
#pragma once

#include <ledge/snapshot.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <string>
#include <utility>
#include <vector>

#include "base/types.hpp"

namespace ledge {

static_assert(std::endian::native == std::endian::little, "saved worlds are little-endian");

using Bytes = std::span<const std::byte>;

// What a column holds.
struct CellType {
  Columns::Type kind = Columns::Type::natural;
  u8 width = 4;  // Bytes. A flag is one bit of one byte.

  bool is_valid() const;
  friend bool operator==(CellType, CellType) = default;
};

struct Column {
  std::string name;
  CellType type;
  u8 bit = 0;                       // Of a flag.
  const std::byte* data = nullptr;  // Of the first row.
  std::size_t stride = 0;           // Bytes from row to row. Zero if all rows share one value.

  // Its bits in one row, with zeros above them.
  u64 cell(std::size_t row) const;
  // Those of the rows from `first` on.
  void gather(std::size_t first, std::span<u64> cells) const;
};

struct Sheet {
  std::string name;
  u32 rows = 0;
  std::vector<Column> columns{};

  const Column* find(std::string_view column) const;
  // Adds the columns of an array of `rows` structs, with `prefix` before their names.
  void add(const Columns& list, const void* array, std::string_view prefix = {});
};

// Passes over a sheet take this many rows of every column at a time, which then stay in the first-level cache.
inline constexpr std::size_t rows_per_pass = 128;

// Calls `pass(first, cells)` for each such run of rows, with room for one column's cells.
template <class Pass>
void for_each_pass(std::size_t rows, const Pass& pass) {
  std::array<u64, rows_per_pass> cells;
  for (std::size_t first = 0; first < rows; first += rows_per_pass) {
    pass(first, std::span(cells).first(std::min(rows_per_pass, rows - first)));
  }
}

// Calls `work` with a zero of the unsigned type that is so many bytes wide.
template <class Work>
void with_width(u8 width, const Work& work) {
  if (width == 4) return work(u32{});
  if (width == 1) return work(u8{});
  return width == 8 ? work(u64{}) : work(u16{});
}

// Sets each of an array of structs to its default.
void fill_defaults(const Columns& list, std::span<std::byte> array);
// Copies to each column of `to`, which must view writable memory, the column of `from` with its name, if any.
// Returns a column with a value that does not fit, or null.
const Column* copy_columns(const Sheet& from, const Sheet& to);

// A cell as a 64-bit integer, or as the bits of a double.
u64 widened(CellType type, u64 cell);

// Appends a sheet to, or lists those in, the tables of a `Writer`. The sheets view `tables`.
void write_sheet(const Sheet& sheet, std::vector<std::byte>& tables);
std::vector<Sheet> sheets_in(Bytes tables);

// A block is a 32-bit length, and so many bytes. What is appended between opening and closing one goes into it.
std::size_t open_block(std::vector<std::byte>& data);
void close_block(std::vector<std::byte>& data, std::size_t start);
void write_block(Writer& out, Bytes block);
inline void write_text(Writer& out, std::string_view text) { write_block(out, std::as_bytes(std::span(text))); }
bool take_bytes(Reader& in, u64 size, Bytes& bytes);
bool take_block(Reader& in, Bytes& block);
bool take_text(Reader& in, std::string_view& text);

}  // namespace ledge
