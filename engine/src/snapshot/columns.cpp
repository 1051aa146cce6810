// Lists of columns, and the tables of a `Writer`. Such a table is its name, its number of rows, a layout that says
// where each column lies, and then memory. Rollback copies that memory whole; only another layout needs converting.
#include <algorithm>
#include <cassert>

#include "snapshot/sheet.hpp"

namespace ledge {

struct ColumnAccess {
  static Bytes defaults(const Columns& list) { return list.defaults_; }
  static Bytes layout(const Columns& list) { return list.layout_; }
};

namespace {

// Follows a column's name in a layout.
struct Place {
  u64 offset = 0;
  u32 stride = 0;
  CellType type;
  u8 bit = 0;
  u8 unused = 0;
};

// Calls `visit(name, place)` for each column.
template <class Visit>
void read_layout(Bytes layout, const Visit& visit) {
  Reader in(layout);
  std::string_view name;
  for (Place place; take_text(in, name) && in.read(place);) visit(name, place);
}

struct StoredTable {
  std::string_view name;
  u32 rows = 0;
  Bytes layout, memory;

  bool take(Reader& in) {
    return take_text(in, name) && in.read(rows) && take_block(in, layout) && take_block(in, memory);
  }

  void write(std::vector<std::byte>& tables) const {
    Writer out(tables);
    write_text(out, name);
    out.write(rows);
    write_block(out, layout);
    write_block(out, memory);
  }

  // Leaves out any column that does not lie within the memory.
  Sheet sheet() const {
    Sheet view{std::string(name), rows};
    read_layout(layout, [&](std::string_view column, const Place& place) {
      const u64 reach = u64{place.stride} * (rows - 1) + place.type.width;
      if (!place.type.is_valid() || place.bit > 7 || reach > memory.size() || place.offset > memory.size() - reach)
        return;
      view.columns.push_back({std::string(column), place.type, place.bit, memory.data() + place.offset, place.stride});
    });
    return view;
  }
};

StoredTable find_table(Bytes tables, std::string_view name) {
  Reader in(tables);
  for (StoredTable table; table.take(in);) {
    if (table.name == name && table.rows <= table.memory.size()) return table;
  }
  return {};
}

}  // namespace

Columns::Columns(std::span<const std::byte> default_row, std::span<const Member> members) : Columns(default_row) {
  for (const Member& member : members) add(member.name, member.type, row_ + member.offset, member.width);
  row_ = nullptr;
}

std::size_t Columns::enter(std::string_view name) {
  const std::size_t outer = prefix_.size();
  if (!prefix_.empty() && !name.empty()) prefix_ += '.';
  prefix_ += name;
  return outer;
}

void Columns::add(std::string_view name, Type type, const void* member, std::size_t width, int bit) {
  const std::size_t offset = static_cast<std::size_t>(static_cast<const std::byte*>(member) - row_ + bit / 8);
  assert(offset + width <= defaults_.size() && "a column must be a member of its row");
  const std::size_t outer = enter(name);
  Writer out(layout_);
  write_text(out, prefix_);
  out.write(
      Place{offset, static_cast<u32>(defaults_.size()), {type, static_cast<u8>(width)}, static_cast<u8>(bit % 8)});
  prefix_.resize(outer);
}

void Sheet::add(const Columns& list, const void* array, std::string_view prefix) {
  read_layout(ColumnAccess::layout(list), [&](std::string_view column, const Place& place) {
    const std::byte* first = rows == 0 ? nullptr : static_cast<const std::byte*>(array) + place.offset;
    std::string full = std::string(prefix).append(prefix.empty() || column.empty() ? "" : ".").append(column);
    columns.push_back({std::move(full), place.type, place.bit, first, place.stride});
  });
}

void fill_defaults(const Columns& list, std::span<std::byte> array) {
  const Bytes row = ColumnAccess::defaults(list);
  for (std::size_t at = 0; at < array.size(); at += row.size()) std::memcpy(&array[at], row.data(), row.size());
}

void write_sheet(const Sheet& sheet, std::vector<std::byte>& tables) {
  std::vector<std::byte> layout, memory;
  Writer layout_out(layout), memory_out(memory);
  for (const Column& column : sheet.columns) {
    const u32 stride = column.stride == 0 ? 0 : column.type.width;
    write_text(layout_out, column.name);
    layout_out.write(Place{memory.size(), stride, column.type});
    for (u32 row = 0; row < (stride == 0 ? 1 : sheet.rows); ++row) {
      const u64 cell = column.cell(row);
      memory_out.write_bytes(std::as_bytes(std::span(&cell, 1)).first(column.type.width));
    }
  }
  if (memory.size() < sheet.rows) memory.resize(sheet.rows);  // A reader trusts no more rows than there are bytes.
  StoredTable{sheet.name, sheet.rows, layout, memory}.write(tables);
}

std::vector<Sheet> sheets_in(Bytes tables) {
  std::vector<Sheet> sheets;
  Reader in(tables);
  for (StoredTable table; table.take(in);) sheets.push_back(table.sheet());
  return sheets;
}

void Writer::write_table(std::string_view name, const Columns& columns, std::span<const std::byte> rows) {
  if (rows.empty()) return;
  const auto count = static_cast<u32>(rows.size() / ColumnAccess::defaults(columns).size());
  StoredTable{name, count, ColumnAccess::layout(columns), rows}.write(*tables_);
}

std::size_t Reader::row_count(std::string_view name) const { return find_table(tables_, name).rows; }

bool Reader::read_table(std::string_view name, const Columns& columns, std::span<std::byte> rows) const {
  const StoredTable table = find_table(tables_, name);
  const Bytes layout = ColumnAccess::layout(columns);
  if (table.rows != 0 && table.memory.size() == rows.size() && table.layout.size() == layout.size() &&
      std::memcmp(table.layout.data(), layout.data(), layout.size()) == 0) {
    std::memcpy(rows.data(), table.memory.data(), rows.size());
    return true;
  }
  fill_defaults(columns, rows);
  if (table.rows == 0) return true;
  Sheet target{{}, static_cast<u32>(rows.size() / ColumnAccess::defaults(columns).size())};
  target.add(columns, rows.data());
  return target.rows == table.rows && copy_columns(table.sheet(), target) == nullptr;
}

void list_columns(Columns& column, Cell& cell) {
  column("column", cell.column);
  column("row", cell.row);
}

void list_columns(Columns& column, Rotation& rotation) {
  column("cos", rotation.cos);
  column("sin", rotation.sin);
}

void list_columns(Columns& column, Transform& transform) {
  column("position", transform.position);
  column("rotation", transform.rotation);
}

void list_columns(Columns& column, Pose& pose) {
  column("position", pose.position);
  column("angle", pose.angle);
}

void list_columns(Columns& column, Aabb& box) {
  column("lower", box.lower);
  column("upper", box.upper);
}

void list_columns(Columns& column, Frame& frame) {
  column("pose", frame.pose);
  column("velocity", frame.velocity);
  column("angular_velocity", frame.angular_velocity);
}

}  // namespace ledge
