// The checksum of a state, and the first difference between two. Both see the same values, so they always agree.
#include <algorithm>
#include <cstdio>

#include "snapshot/archive.hpp"
#include "snapshot/digest.hpp"

namespace ledge {
namespace {

using Kind = Columns::Type;

// Reads cells without what may differ between worlds that will behave alike: the seed of the ids, the width of an
// integer, the sign of a zero, and the bits of a NaN.
class Canon {
 public:
  explicit Canon(const Archive& archive) {
    const Sheet* world = find_sheet(archive.sheets, "world");
    seed_column_ = world != nullptr ? world->find("id_seed") : nullptr;
    first_generation_ = seed_column_ != nullptr ? static_cast<u32>(2 * seed_column_->cell(0)) : 0;
  }

  void gather(const Column& column, std::size_t first, std::span<u64> cells) const {
    column.gather(first, cells);
    if (column.type.kind == Kind::real) {
      const u64 magnitude = ~u64{0} >> (65 - 8 * column.type.width);
      const u64 infinity = column.type.width == 4 ? 0x7f80'0000 : 0x7ff0'0000'0000'0000;
      for (u64& cell : cells) cell = (cell & magnitude) == 0 ? 0 : (cell & magnitude) > infinity ? magnitude : cell;
    } else if (column.type.kind == Kind::integer) {
      for (u64& cell : cells) cell = widened(column.type, cell);
    } else if (column.type.kind == Kind::generation) {
      for (u64& cell : cells) cell = cell == 0 ? 0 : static_cast<u32>(cell - first_generation_);
    } else if (&column == seed_column_) {
      std::ranges::fill(cells, 0);
    }
  }

 private:
  const Column* seed_column_;
  u32 first_generation_;
};

u64 digest_of_text(std::string_view text) { return digest_of(std::as_bytes(std::span(text))); }

// Sums, so that the order of sheets and of columns does not matter.
u64 sum_of(std::span<const Sheet> sheets, const Canon& canon) {
  u64 sum = 0;
  std::vector<u64> chains;
  for (const Sheet& sheet : sheets) {
    const u64 start = stir(digest_of_text(sheet.name), sheet.rows);
    chains.clear();
    for (const Column& column : sheet.columns) chains.push_back(stir(start, digest_of_text(column.name)));
    for_each_pass(sheet.rows, [&](std::size_t first, std::span<u64> cells) {
      for (std::size_t i = 0; i < chains.size(); ++i) {
        canon.gather(sheet.columns[i], first, cells);
        chains[i] = stir(chains[i], digest_of(std::as_bytes(cells)));
      }
    });
    sum += start;
    for (const u64 chain : chains) sum += chain;
  }
  return sum;
}

std::string text_of(const Column& column, std::size_t row) {
  const u64 value = widened(column.type, column.cell(row));
  if (column.type.kind == Kind::flag) return value != 0 ? "true" : "false";
  if (column.type.kind == Kind::integer) return std::to_string(static_cast<std::int64_t>(value));
  if (column.type.kind != Kind::real) return std::to_string(value);
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.*g", column.type.width == 4 ? 9 : 17, std::bit_cast<double>(value));
  return text.data();
}

std::string both(const std::string& what, const std::string& first, const std::string& second) {
  return what + " is " + first + " in the first save and " + second + " in the second";
}

std::string only(const std::string& what, bool in_first) {
  return what + " is only in the " + (in_first ? "first" : "second") + " save";
}

struct Comparison {
  Canon canon_a, canon_b;
  bool caches = false;  // Whether it looks at caches, or at all else.

  // The first row in which they differ, or `end`.
  std::size_t first_row(const Column& a, const Column& b, std::size_t end) const {
    std::array<u64, rows_per_pass> others{};
    for_each_pass(end, [&](std::size_t first, std::span<u64> cells) {
      if (first >= end) return;
      canon_a.gather(a, first, cells);
      canon_b.gather(b, first, std::span(others).first(cells.size()));
      const auto found = std::ranges::mismatch(cells, others).in1;
      if (found != cells.end()) end = first + static_cast<std::size_t>(found - cells.begin());
    });
    return end;
  }

  std::string of(const Sheet& a, const Sheet& b) const {
    if (a.rows != b.rows) {
      return both("the number of rows of " + a.name, std::to_string(a.rows), std::to_string(b.rows));
    }
    // The world's top speeds follow from its bodies', and naming them would hide the body that differs.
    const auto is_wanted = [&](const Column& column) {
      const bool derived = a.name == "world" && column.name.starts_with("top_");
      return caches == (derived || is_cache(a.name) || is_cache(column.name));
    };
    const auto dotted = [](const Column& column) { return column.name.empty() ? "" : "." + column.name; };
    std::string difference;
    std::size_t end = a.rows;
    for (const Column& column : a.columns) {
      const Column* other = b.find(column.name);
      if (!is_wanted(column)) continue;
      if (other == nullptr) return only(a.name + dotted(column), true);
      const std::size_t row = first_row(column, *other, end);
      if (std::exchange(end, row) == row) continue;
      difference =
          both(a.name + "[" + std::to_string(row) + "]" + dotted(column), text_of(column, row), text_of(*other, row));
    }
    for (const Column& column : b.columns) {
      if (is_wanted(column) && a.find(column.name) == nullptr) return only(a.name + dotted(column), false);
    }
    return difference;
  }

  std::string of(std::span<const Sheet> a, std::span<const Sheet> b) const {
    for (const bool in_first : {true, false}) {
      for (const Sheet& sheet : in_first ? a : b) {
        if (is_cache(sheet.name) && !caches) continue;
        const Sheet* other = find_sheet(in_first ? b : a, sheet.name);
        if (other == nullptr) return only(sheet.name + "[0]", in_first);
        if (std::string difference = in_first ? of(sheet, *other) : ""; !difference.empty()) return difference;
      }
    }
    return {};
  }

  std::string of(const SavedModule& a, const SavedModule& b) const {
    if (a.version != b.version) return both("the version", std::to_string(a.version), std::to_string(b.version));
    const auto [at_a, at_b] = std::ranges::mismatch(a.plain, b.plain);
    if (at_a != a.plain.end() && at_b != b.plain.end()) {
      return both("byte " + std::to_string(at_a - a.plain.begin()), std::to_string(std::to_integer<int>(*at_a)),
                  std::to_string(std::to_integer<int>(*at_b)));
    }
    if (a.plain.size() != b.plain.size()) {
      return both("the number of bytes", std::to_string(a.plain.size()), std::to_string(b.plain.size()));
    }
    return of(a.sheets, b.sheets);
  }

  std::string of(const Archive& a, const Archive& b) const {
    if (std::string difference = of(a.sheets, b.sheets); !difference.empty()) return difference;
    for (std::size_t i = 0; i < a.modules.size(); ++i) {
      const std::string difference = of(a.modules[i], b.modules[i]);
      if (!difference.empty()) return "in the module \"" + a.modules[i].name + "\", " + difference;
    }
    return {};
  }
};

}  // namespace

u64 checksum_of(const Archive& archive) {
  const Canon canon(archive);
  u64 checksum = sum_of(archive.sheets, canon);
  for (const SavedModule& module : archive.modules) {
    for (const u64 word :
         {digest_of_text(module.name), u64{module.version}, digest_of(module.plain), sum_of(module.sheets, canon)}) {
      checksum = stir(checksum, word);
    }
  }
  return checksum;
}

std::string first_difference(std::span<const std::byte> first, std::span<const std::byte> second) {
  Archive a, b;
  if (const std::string fault = read_file(first, a); !fault.empty()) return "the first save cannot be read: " + fault;
  if (const std::string fault = read_file(second, b); !fault.empty()) return "the second save cannot be read: " + fault;
  const auto [in_a, in_b] = std::ranges::mismatch(a.modules, b.modules, {}, &SavedModule::name, &SavedModule::name);
  if (in_a != a.modules.end() || in_b != b.modules.end()) {
    const bool in_first = in_b == b.modules.end() || (in_a != a.modules.end() && in_a->name < in_b->name);
    return only("the module \"" + (in_first ? in_a : in_b)->name + "\"", in_first);
  }
  const std::string difference = Comparison{Canon(a), Canon(b)}.of(a, b);
  return difference.empty() ? Comparison{Canon(a), Canon(b), true}.of(a, b) : difference;
}

}  // namespace ledge
