#include "snapshot/sheet.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/out_of_memory.hpp"

namespace ledge {
namespace {

using Kind = Columns::Type;

void scatter(const Column& column, std::size_t first, std::span<const u64> cells) {
  const std::size_t stride = column.stride;
  std::byte* const start = const_cast<std::byte*>(column.data) + first * stride;
  if (column.type.kind == Kind::flag) {
    const u32 bit = column.bit;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      start[i * stride] = (start[i * stride] & ~(std::byte{1} << bit)) | static_cast<std::byte>(cells[i] << bit);
    }
    return;
  }
  with_width(column.type.width, [&]<class Word>(Word) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const auto word = static_cast<Word>(cells[i]);
      std::memcpy(start + i * stride, &word, sizeof word);
    }
  });
}

// False if the value cannot be kept, beyond the rounding of a double to a float.
bool convert(CellType from, CellType to, u64& cell) {
  const u64 value = widened(from, cell);
  const bool negative = from.kind == Kind::integer && static_cast<std::int64_t>(value) < 0;
  if (to.kind == Kind::real) {
    const double real = from.kind == Kind::real ? std::bit_cast<double>(value)
                        : negative              ? static_cast<double>(static_cast<std::int64_t>(value))
                                                : static_cast<double>(value);
    if (to.width == 4 && std::isfinite(real) && std::abs(real) > std::numeric_limits<float>::max()) return false;
    cell = to.width == 4 ? std::bit_cast<u32>(static_cast<float>(real)) : std::bit_cast<u64>(real);
    return true;
  }
  const u32 bits = to.kind == Kind::flag ? 1 : 8U * to.width;
  cell = value & ~u64{0} >> (64 - bits);
  const bool now_negative = to.kind == Kind::integer && cell >> (bits - 1) != 0;
  return from.kind != Kind::real && widened(to, cell) == value && negative == now_negative;
}

// A block of 4 GB counts as more memory than there is.
u32 length_of(std::size_t size) {
  if (size >= absent) run_out_of_memory();
  return static_cast<u32>(size);
}

}  // namespace

bool CellType::is_valid() const {
  switch (kind) {
    case Kind::flag:
      return width == 1;
    case Kind::natural:
    case Kind::integer:
      return width <= 8 && std::has_single_bit(width);
    case Kind::real:
      return width == 4 || width == 8;
    case Kind::generation:
      return width == 4;
  }
  return false;
}

u64 widened(CellType type, u64 cell) {
  if (type.kind == Kind::real && type.width == 4) {
    return std::bit_cast<u64>(static_cast<double>(std::bit_cast<float>(static_cast<u32>(cell))));
  }
  const u32 spare = 64 - 8U * type.width;
  return type.kind == Kind::integer ? static_cast<u64>(static_cast<std::int64_t>(cell << spare) >> spare) : cell;
}

u64 Column::cell(std::size_t row) const {
  u64 value = 0;
  gather(row, {&value, 1});
  return value;
}

void Column::gather(std::size_t first, std::span<u64> cells) const {
  const std::size_t step = stride;
  const std::byte* const start = data + first * step;
  const u32 shift = bit;
  const u64 mask = type.kind == Kind::flag ? 1 : ~u64{0};
  with_width(type.width, [&]<class Word>(Word word) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      std::memcpy(&word, start + i * step, sizeof word);
      cells[i] = u64{word} >> shift & mask;
    }
  });
}

const Column* Sheet::find(std::string_view column) const {
  const auto found = std::ranges::find(columns, column, &Column::name);
  return found != columns.end() ? &*found : nullptr;
}

const Column* copy_columns(const Sheet& from, const Sheet& to) {
  if (to.rows == 0) return nullptr;
  std::vector<std::pair<const Column*, const Column*>> pairs;
  for (const Column& target : to.columns) {
    if (const Column* source = from.find(target.name)) pairs.emplace_back(source, &target);
  }
  const Column* misfit = nullptr;
  for_each_pass(to.rows, [&](std::size_t first, std::span<u64> cells) {
    for (const auto& [source, target] : pairs) {
      source->gather(first, cells);
      if (source->type != target->type) {
        for (u64& cell : cells) misfit = convert(source->type, target->type, cell) ? misfit : target;
      }
      scatter(*target, first, cells);
    }
  });
  return misfit;
}

std::size_t open_block(std::vector<std::byte>& data) {
  Writer(data).write(u32{0});
  return data.size();
}

void close_block(std::vector<std::byte>& data, std::size_t start) {
  const u32 size = length_of(data.size() - start);
  std::memcpy(data.data() + start - sizeof size, &size, sizeof size);
}

void write_block(Writer& out, Bytes block) {
  out.write(length_of(block.size()));
  out.write_bytes(block);
}

bool take_bytes(Reader& in, u64 size, Bytes& bytes) {
  if (size > in.rest().size()) return false;
  bytes = in.rest().first(static_cast<std::size_t>(size));
  in = Reader(in.rest().subspan(bytes.size()));
  return true;
}

bool take_block(Reader& in, Bytes& block) {
  u32 size = 0;
  return in.read(size) && take_bytes(in, size, block);
}

bool take_text(Reader& in, std::string_view& text) {
  Bytes block;
  if (!take_block(in, block)) return false;
  text = {reinterpret_cast<const char*>(block.data()), block.size()};
  return true;
}

}  // namespace ledge
