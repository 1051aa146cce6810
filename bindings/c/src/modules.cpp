// Modules that are written in C: their hooks, their drawing and their saved tables.
#include "generated/mirrors.hpp"
#include "handles.hpp"

using namespace ledge;
using namespace ledge::c;

struct LedgeColumns {
  Columns columns;
  std::size_t row_size;
};

namespace {

class DrawInC final : public DebugDraw {
 public:
  explicit DrawInC(const LedgeDebugDraw& draw) : draw_(draw) {}

  void piece(const Convex& piece, DrawRole role, ShapeId shape) override {
    if (draw_.piece != nullptr)
      draw_.piece(draw_.context, c_pointer(piece), to_c<LedgeDrawRole>(role), to_c<LedgeShapeId>(shape));
  }
  void line(Vec2 from, Vec2 to, DrawRole role) override {
    if (draw_.line != nullptr)
      draw_.line(draw_.context, to_c<LedgeVec2>(from), to_c<LedgeVec2>(to), to_c<LedgeDrawRole>(role));
  }
  void point(Vec2 at, DrawRole role) override {
    if (draw_.point != nullptr) draw_.point(draw_.context, to_c<LedgeVec2>(at), to_c<LedgeDrawRole>(role));
  }

 private:
  LedgeDebugDraw draw_;
};

// The other way: a C++ renderer, for a C module to draw with.
LedgeDebugDraw lend_draw(DebugDraw& draw) {
  return {.piece =
              [](void* target, const LedgeConvex* piece, LedgeDrawRole role, LedgeShapeId shape) {
                guard(nullptr, "DebugDraw::piece", [&] {
                  static_cast<DebugDraw*>(target)->piece(pointer_to_cpp<Convex>(piece, "piece"),
                                                         to_cpp<DrawRole>(role, "role"),
                                                         to_cpp<ShapeId>(shape, "shape"));
                });
              },
          .line =
              [](void* target, LedgeVec2 from, LedgeVec2 to, LedgeDrawRole role) {
                guard(nullptr, "DebugDraw::line", [&] {
                  static_cast<DebugDraw*>(target)->line({from.x, from.y}, {to.x, to.y}, to_cpp<DrawRole>(role, "role"));
                });
              },
          .point =
              [](void* target, LedgeVec2 at, LedgeDrawRole role) {
                guard(nullptr, "DebugDraw::point", [&] {
                  static_cast<DebugDraw*>(target)->point({at.x, at.y}, to_cpp<DrawRole>(role, "role"));
                });
              },
          .context = &draw};
}

class ModuleInC final : public Module {
 public:
  ModuleInC(const LedgeWorld& world, const LedgeModuleDef& def)
      : world_(&world), def_(def), name_(&need(def.name, "name")) {}
  ~ModuleInC() override {
    if (is_added && def_.destroy != nullptr) def_.destroy(def_.context);
  }

  void* context() const { return def_.context; }

  std::string_view name() const override { return name_; }
  int priority() const override { return def_.priority; }
  std::uint32_t save_version() const override { return std::max(def_.save_version, std::uint32_t{1}); }
  void before_step(float dt) override { call(def_.before_step, dt); }
  void pre_solve(Contact& contact) override { call(def_.pre_solve, lend(contact)); }
  bool accept_hit(const PendingHit& hit) const override {
    return def_.accept_hit == nullptr || def_.accept_hit(def_.context, c_pointer(hit));
  }
  bool accept_overlap(const PendingOverlap& overlap) const override {
    return def_.accept_overlap == nullptr || def_.accept_overlap(def_.context, c_pointer(overlap));
  }
  void after_step(float dt) override { call(def_.after_step, dt); }
  void body_destroyed(BodyId body) override { call(def_.body_destroyed, to_c<LedgeBodyId>(body)); }
  void origin_shifted(Vec2 origin) override { call(def_.origin_shifted, to_c<LedgeVec2>(origin)); }
  void draw(DebugDraw& draw) const override {
    const LedgeDebugDraw lent = lend_draw(draw);
    call(def_.draw, &lent);
  }
  void save(Writer& out) const override { call(def_.save, lend(out)); }
  bool restore(Reader& in) override { return def_.restore == nullptr || def_.restore(def_.context, lend(in)); }

  bool is_added = false;

 private:
  void call(auto hook, auto... arguments) const {
    if (hook != nullptr) call_back(*world_, hook, def_.context, arguments...);
  }

  const LedgeWorld* world_;
  LedgeModuleDef def_;
  std::string name_;
};

void check_column(const Columns::Member& column, std::size_t row_size) {
  const bool is_flag = column.type == Columns::Type::flag, is_real = column.type == Columns::Type::real;
  const std::size_t least = is_real || column.type == Columns::Type::generation ? 4 : 1;
  const std::size_t most = is_flag ? 1 : column.type == Columns::Type::generation ? 4 : 8;
  if (column.name.empty()) refuse("columns", " has one without a name");
  if (!std::has_single_bit(column.width) || column.width < least || column.width > most) {
    refuse("columns", " has a width that does not suit its type: ", column.name);
  }
  if (column.offset > row_size || column.width > row_size - column.offset) {
    refuse("columns", " has one that lies outside the row: ", column.name);
  }
}

std::size_t bytes_of(const LedgeColumns* columns, uint32_t count) {
  const std::size_t row_size = need(columns, "columns").row_size;
  if (count > std::numeric_limits<std::size_t>::max() / row_size) refuse("count", " is more than memory holds");
  return row_size * count;
}

}  // namespace

void ledge_world_draw(const LedgeWorld* world, const LedgeDebugDraw* draw, const LedgeDrawOptions* options) {
  guard(world, "World::draw", [&] {
    DrawInC target(need(draw, "draw"));
    object(world, "world").draw(target, default_or_cpp<DrawOptions>(options, "options"));
  });
}

LedgeModule* ledge_world_add_module(LedgeWorld* world, const LedgeModuleDef* def) {
  return guard(world, "World::add", [&] {
    Module* added = object(world, "world").add_module(std::make_unique<ModuleInC>(*world, need(def, "def")));
    if (added != nullptr) static_cast<ModuleInC*>(added)->is_added = true;
    return lend(added);
  });
}

void* ledge_module_context(const LedgeModule* module) {
  return guard(nullptr, "Module::context", [&] {
    const auto* in_c = dynamic_cast<const ModuleInC*>(&object(module, "module"));
    return in_c != nullptr ? in_c->context() : nullptr;
  });
}

LedgeColumns* ledge_columns_create(const void* default_row, uint32_t row_size, const LedgeColumn* columns,
                                   uint32_t count) {
  return guard(nullptr, "Columns::create", [&] {
    if (row_size == 0) refuse("row_size", " is zero");
    const auto members = list_to_cpp<std::vector<Columns::Member>>(columns, count, "columns");
    for (const Columns::Member& column : members) {
      check_column(column, row_size);
      if (std::ranges::count(members, column.name, &Columns::Member::name) > 1)
        refuse("columns", " repeats the name ", column.name);
    }
    return new LedgeColumns{{list_to_cpp<std::span<const std::byte>>(default_row, row_size, "default_row"), members},
                            row_size};
  });
}

void ledge_columns_destroy(LedgeColumns* columns) { delete columns; }

void ledge_writer_write_rows(LedgeWriter* writer, const char* name, const LedgeColumns* columns, const void* rows,
                             uint32_t count) {
  guard(nullptr, "Writer::write_rows", [&] {
    const auto bytes = list_to_cpp<std::span<const std::byte>>(rows, bytes_of(columns, count), "rows");
    object(writer, "writer").write_table(&need(name, "name"), columns->columns, bytes);
  });
}

bool ledge_reader_read_rows(const LedgeReader* reader, const char* name, const LedgeColumns* columns, void* rows,
                            uint32_t count) {
  return guard(nullptr, "Reader::read_rows", [&] {
    const auto bytes = list_to_cpp<std::span<std::byte>>(rows, bytes_of(columns, count), "rows");
    return object(reader, "reader").read_table(&need(name, "name"), columns->columns, bytes);
  });
}
