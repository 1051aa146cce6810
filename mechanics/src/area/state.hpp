// What the Areas module keeps.
#pragma once

#include "area/survey.hpp"

namespace ledge {
namespace area {

/// A body whose field the areas have set.
struct Visitor {
  BodyId id{};
  Immersion immersion{};

  friend void list_columns(Columns& column, Visitor& visitor) {
    column("body", visitor.id);
    column("area", visitor.immersion.area);
    column("share", visitor.immersion.share);
    column("density", visitor.immersion.density);
    column("flow", visitor.immersion.flow);
    column("buoyancy", visitor.immersion.buoyancy);
  }
};

}  // namespace area

struct Areas::State {
  explicit State(World& owner) : world(owner) {}

  // step.cpp
  /// Sets the field of every awake body that is in an area, and clears that of each that has left.
  void step(const Module& module, float dt);
  void visit(BodyId id);
  void clear_leavers();
  bool was_visited(BodyId id) const { return id.index < visited.size() && visited[id.index] == steps; }

  World& world;
  IdTable<area::Area> areas{world.allocator()};
  IdTable<area::Visitor> visitors{world.allocator()};

  // Scratch.
  area::Surveyor surveyor{world, areas};
  std::vector<BodyId> bodies;
  std::vector<ShapeId> shapes;
  std::vector<BodyMove> moves;
  std::vector<Passage> passages;  ///< By body.
  std::pmr::vector<Mouth> mouths{&world.allocator()};
  /// By body index: the last value of `steps` at which an area affected it.
  std::pmr::vector<std::uint64_t> visited{&world.allocator()};
  std::uint64_t steps = 0;
  std::size_t visits = 0;  ///< In this step.
};

}  // namespace ledge
