// The saved world, version 2. All numbers are little-endian, and a name or block is a 32-bit length and its bytes.
//
//   file     header, sheets, a count of modules, and for each: name, version, block of plain bytes, sheets
//   sheets   a count, and for each: name, rows, and a block of: a count of columns, columns, zeros
//   column   name, kind, width, whether it varies; if so, a bit for each row whose value is not that of the row
//            before; then the values that are new
#include <algorithm>
#include <array>

#include "snapshot/archive.hpp"
#include "snapshot/digest.hpp"

namespace ledge {
namespace {

struct Header {
  std::array<char, 4> magic{'L', 'D', 'G', 'W'};
  u32 version = 2;  // Of the container. New sheets and columns do not change it.
  u64 size = 0;     // Of what follows.
  u64 digest = 0;   // Likewise.
};

// One column, as it is written.
struct Changes {
  std::vector<u8> bits;
  std::vector<std::byte> values;
  u64 last = 0;

  void append(std::size_t first, std::span<const u64> cells, std::size_t width) {
    std::array<std::byte, (rows_per_pass + 1) * sizeof(u64)> kept;
    std::array<u8, rows_per_pass / 8> changed{};
    std::byte* end = kept.data();
    u64 before = first == 0 ? ~cells[0] : last;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const bool is_new = cells[i] != std::exchange(before, cells[i]);
      std::memcpy(end, &cells[i], sizeof(u64));
      end += is_new ? width : 0;
      changed[i / 8] |= static_cast<u8>(u32{is_new} << i % 8);
    }
    last = before;
    bits.insert(bits.end(), changed.begin(), changed.begin() + blocks_of(static_cast<u32>(cells.size()), 8));
    values.insert(values.end(), kept.data(), end);
  }
};

void write_columns(const Sheet& sheet, Writer& out) {
  std::vector<Changes> changes(sheet.columns.size());
  for_each_pass(sheet.rows, [&](std::size_t first, std::span<u64> cells) {
    for (std::size_t i = 0; i < changes.size(); ++i) {
      sheet.columns[i].gather(first, cells);
      changes[i].append(first, cells, sheet.columns[i].type.width);
    }
  });
  out.write(static_cast<u32>(changes.size()));
  for (std::size_t i = 0; i < changes.size(); ++i) {
    const Column& column = sheet.columns[i];
    const bool varies = changes[i].values.size() > column.type.width;
    write_text(out, column.name);
    out.write(column.type);
    out.write(u8{varies});
    if (varies) out.write_bytes(std::as_bytes(std::span(changes[i].bits)));
    out.write_bytes(changes[i].values);
  }
}

void write_sheets(std::span<const Sheet> sheets, std::vector<std::byte>& file) {
  Writer out(file);
  out.write(static_cast<u32>(sheets.size()));
  for (const Sheet& sheet : sheets) {
    write_text(out, sheet.name);
    out.write(sheet.rows);
    const std::size_t start = open_block(file);
    write_columns(sheet, out);
    // A row takes at least a byte, so that a small file cannot ask for vast memory.
    file.resize(std::max(file.size(), start + sheet.rows));
    close_block(file, start);
  }
}

bool read_column(Reader& in, u32 rows, Column& column, Archive& archive) {
  std::string_view name;
  u8 varies = 0;
  if (!take_text(in, name) || !in.read(column.type) || !column.type.is_valid() || !in.read(varies)) return false;
  column.name = name;
  Bytes bits, values;
  if (varies == 0) {
    if (!take_bytes(in, column.type.width, values)) return false;
    column.data = values.data();
    return true;
  }

  if (!take_bytes(in, (u64{rows} + 7) / 8, bits) || (bits[0] & std::byte{1}) == std::byte{0}) return false;
  static constexpr auto ones = [] {
    std::array<u8, 256> counts{};
    for (u32 i = 0; i < counts.size(); ++i) counts[i] = static_cast<u8>(std::popcount(i));
    return counts;
  }();
  u64 count = 0;
  for (const std::byte eight : bits) count += ones[std::to_integer<u8>(eight)];
  if (!take_bytes(in, count * column.type.width, values)) return false;
  column.stride = column.type.width;
  column.data = values.data();
  if (count == rows) return true;

  with_width(column.type.width, [&]<class Word>(Word) {
    const std::shared_ptr<Word[]> cells(new Word[rows]);
    archive.storage.push_back(cells);
    Word* const out = cells.get();
    std::size_t seen = 0;
    for (u32 row = 0; row < rows; ++row) {
      seen += std::to_integer<u32>(bits[row / 8]) >> row % 8 & 1;
      std::memcpy(out + row, values.data() + (seen - 1) * sizeof(Word), sizeof(Word));
    }
    column.data = reinterpret_cast<const std::byte*>(out);
  });
  return true;
}

bool read_sheets(Reader& in, std::vector<Sheet>& sheets, Archive& archive) {
  u32 count = 0;
  if (!in.read(count)) return false;
  while (count-- > 0) {
    std::string_view name;
    u32 rows = 0, columns = 0;
    Bytes block;
    if (!take_text(in, name) || !in.read(rows) || !take_block(in, block) || rows == 0 || rows > block.size())
      return false;
    Sheet& sheet = sheets.emplace_back(Sheet{std::string(name), rows});
    Reader inner(block);
    if (!inner.read(columns)) return false;
    while (columns-- > 0) {
      if (!read_column(inner, rows, sheet.columns.emplace_back(), archive)) return false;
    }
  }
  return true;
}

bool read_version_2(Bytes body, Archive& archive) {
  Reader in(body);
  u32 count = 0;
  if (!read_sheets(in, archive.sheets, archive) || !in.read(count)) return false;
  while (count-- > 0) {
    SavedModule& module = archive.modules.emplace_back();
    std::string_view name;
    if (!take_text(in, name) || !in.read(module.version) || !take_block(in, module.plain)) return false;
    module.name = name;
    if (!read_sheets(in, module.sheets, archive)) return false;
  }
  return in.rest().empty();
}

}  // namespace

const Sheet* find_sheet(std::span<const Sheet> sheets, std::string_view name) {
  const auto found = std::ranges::find(sheets, name, &Sheet::name);
  return found != sheets.end() ? &*found : nullptr;
}

void write_file(const Archive& archive, std::vector<std::byte>& file) {
  file.resize(sizeof(Header));
  write_sheets(archive.sheets, file);
  Writer out(file);
  out.write(static_cast<u32>(archive.modules.size()));
  for (const SavedModule& module : archive.modules) {
    write_text(out, module.name);
    out.write(module.version);
    write_block(out, module.plain);
    write_sheets(module.sheets, file);
  }
  const Bytes body = std::span(file).subspan(sizeof(Header));
  const Header header{.size = body.size(), .digest = digest_of(body)};
  std::memcpy(file.data(), &header, sizeof header);
}

std::string read_file(Bytes file, Archive& archive) {
  Header header;
  Reader in(file);
  if (!in.read(header) || header.magic != Header().magic) return "it is not a saved Ledge world";
  if (header.version == 0 || header.version > Header().version) {
    return "the saved world has format version " + std::to_string(header.version) +
           ", and this Ledge reads versions 1 to " + std::to_string(Header().version);
  }
  if (header.size != in.rest().size()) return "the saved world is damaged: it is cut short, or has bytes added";
  if (header.digest != digest_of(in.rest())) return "the saved world is damaged: its checksum is wrong";
  if (!(header.version == 1 ? read_version_1 : read_version_2)(in.rest(), archive)) {
    return "the saved world is damaged: a table is malformed";
  }
  std::ranges::sort(archive.modules, {}, &SavedModule::name);
  const bool repeats = std::ranges::adjacent_find(archive.modules, {}, &SavedModule::name) != archive.modules.end();
  return repeats ? "the saved world is damaged: it has a module twice" : "";
}

}  // namespace ledge
