// The model as sheets. The files under tables/ say which sheet and column each array and member is.
//
// To save a new member, give it a line in its struct's `list_columns`; to save a new array, name it in a call of
// `table`. Begin the name with "cache." if `rebuild_caches` works it out, or if its default will always do.
// A name that has been released is part of the format: keep it, and its meaning, when the member is renamed.
#pragma once

#include "model/model.hpp"
#include "snapshot/archive.hpp"

namespace ledge {

// What files hold by row, and the model holds in some other form.
struct Staging {
  Memory* memory;
  Array<bool> awake{memory};          // By body.
  Array<u32> shape_places{memory};    // How many of its body's shapes are older.
  Array<u32> piece_places{memory};    // How many of its shape's pieces are older.
  Array<Pair> pairs{memory};          // By contact. A free row has no pieces.
  Array<PlacedPiece> placed{memory};  // By piece. Unlike the model's, its unused corners are zero.
  Array<MoreCorners> more_placed{memory};
};

// An array or a single value, which gives a sheet some of its columns.
struct Part {
  // NOLINTBEGIN(google-explicit-constructor): lets a call of `table` list them.
  template <class Row>
  Part(Array<Row>& items) : Part(of<Row>({}, items)) {}
  Part(Generations& generations);
  // NOLINTEND(google-explicit-constructor)

  // Sees each item of an array as one or more `Row`s.
  template <class Row, class Item>
  static Part of(std::string_view name, Array<Item>& items) {
    static constexpr u32 per_item = sizeof(Item) / sizeof(Row);
    static_assert(sizeof(Item) % sizeof(Row) == 0);
    const auto resizer = [](void* of, u32 count) -> void* {
      auto& resized = *static_cast<Array<Item>*>(of);
      resized.assign(blocks_of(count, per_item), Item{});
      return resized.data();
    };
    return {name, Columns::of<Row>(), items.data(), items.size() * per_item, &items, resizer};
  }

  Part(std::string_view name, const Columns& list, void* first, u32 count, void* holder = nullptr,
       void* (*resizer)(void*, u32) = nullptr)
      : prefix(name), columns(&list), data(first), rows(count), array(holder), resize(resizer) {}

  std::string_view prefix;
  const Columns* columns;
  void* data;
  u32 rows;
  void* array;                             // Null for a single value.
  void* (*resize)(void* array, u32 rows);  // Fills it with defaults, and returns its data.
};

template <class Row>
Part named(std::string_view prefix, Array<Row>& array) {
  return Part::of<Row>(prefix, array);
}

template <class Value>
Part single(std::string_view prefix, Value& value) {
  return {prefix, Columns::of<Value>(), &value, 1};
}

// Collects the sheets that view a model. Given saved sheets, it first makes each array as long as its saved one.
class Tables {
 public:
  Tables(Model& viewed, Staging& staged, std::span<const std::string_view> names, const std::vector<Sheet>* saved);

  // The parts lie side by side, and are as long as the first. But one that is empty in a new world may be empty.
  void operator()(std::string name, std::initializer_list<Part> parts);

  Model& model;
  Staging& staging;
  std::span<const std::string_view> modules;  // In the order of their bits in `ShapeInfo::hooks`, from bit 1.
  std::vector<Sheet> sheets;                  // Empty ones too.

 private:
  const std::vector<Sheet>* saved_;
};

void list_world(Tables& table);
void list_bodies(Tables& table);
void list_shapes(Tables& table);
void list_tiles(Tables& table);
void list_joints(Tables& table);
void list_contacts(Tables& table);
void list_events(Tables& table);
void list_broadphase(Tables& table);

// Sheets that view `model`, which must not change while they last.
void describe_model(const Model& model, std::span<const std::string_view> modules, Archive& archive);
// Makes a new model hold what an archive does. Returns what is wrong with that, if anything.
std::string read_model(const Archive& archive, std::span<const std::string_view> modules, Model& model);

}  // namespace ledge
