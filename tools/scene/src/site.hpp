// The world that a scene is built in, and the readers that make and change each kind of thing there.
#pragma once

#include <atomic>
#include <concepts>
#include <cstdint>
#include <exception>
#include <ledge/ledge.hpp>
#include <optional>
#include <string>
#include <vector>

#include "document.hpp"
#include "roster.hpp"

namespace ledge::scene {

/// A name stands for nothing at this point of the script.
struct Gone : Fault {
  using Fault::Fault;
};

/// A world with its mechanics and roster. While it is being read into, the world's refusals become faults.
class Site {
 public:
  /// `settings` is the place to blame for a bad `def`.
  Site(const Document& document, WorldDef def, Value settings);

  /// Calls `read`, and throws the first refusal that it causes as a fault of `place`, or of the member that it names.
  void blame(Value place, std::invocable auto read) {
    const std::optional<Value> outer = std::exchange(place_, place);
    std::exception_ptr fault;
    try {
      read();
    } catch (const Gone&) {
      if (strict) fault = std::current_exception();
    } catch (...) {
      fault = std::current_exception();
    }
    place_ = outer;
    raise_refusal();
    if (fault) std::rethrow_exception(fault);
  }

  /// Whether the caller is inside one of the world's hooks, or the host's error handler.
  bool is_busy() const { return reporting_ > 0 || world.is_busy(); }

  /// The live thing that a string names.
  template <class Id>
  Id named(Value name) const {
    const Id id = register_of(Id{}).find(name.string());
    if (!contains(id)) {
      throw Gone(name.path() + ": " + (id ? "the " : "no ") + kind_of(id) + (id ? " " : " is named ") +
                 quote(name.string()) + (id ? " has been removed by then" : ""));
    }
    return id;
  }

  /// Checks the optional "name" of a new thing, and says whether there is one.
  template <class Id>
  bool check_name(Object& object) const {
    const std::optional<Value> name = object.find("name");
    if (name && contains(register_of(Id{}).find(name->string()))) {
      name->fail("another " + kind_of(Id{}) + " is named " + quote(name->string()));
    }
    return name.has_value();
  }

  bool contains(PortalId portal) const { return portals.contains(portal); }
  template <class Id>
  bool contains(Id id) const {
    return world.contains(id);
  }

  const Register<BodyId>& register_of(BodyId /*kind*/) const { return roster.bodies; }
  const Register<ShapeId>& register_of(ShapeId /*kind*/) const { return roster.shapes; }
  const Register<JointId>& register_of(JointId /*kind*/) const { return roster.joints; }
  const Register<PortalId>& register_of(PortalId /*kind*/) const { return roster.portals; }

 private:
  static std::string kind_of(BodyId /*kind*/) { return "body"; }
  static std::string kind_of(ShapeId /*kind*/) { return "shape"; }
  static std::string kind_of(JointId /*kind*/) { return "joint"; }
  static std::string kind_of(PortalId /*kind*/) { return "portal"; }

  WorldDef listening(WorldDef def);
  void raise_refusal();

  // These come before the world, which may report while it is made.
  std::optional<Value> place_;  // What is being read.
  std::string refusal_;
  std::atomic<int> reporting_ = 0;  // Queries on many threads may report at once.

 public:
  World world;
  Platforms& platforms = world.add<Platforms>();
  OneWays& one_ways = world.add<OneWays>();
  Portals& portals = world.add<Portals>();
  Characters& characters = world.add<Characters>();
  Areas& areas = world.add<Areas>();
  Roster& roster;
  bool strict = true;            ///< Whether it is a fault to name what has gone. If not, that part is skipped.
  std::vector<BodyId> reshaped;  ///< Bodies whose shapes the script changed.
};

/// Creates the "bodies", "joints" and "portals" of an object.
void add_all(Site& site, Object& object);
/// Carries out one action of the script.
void perform(Site& site, Value action);

void add_body(Site& site, Value value);
void change_body(Site& site, BodyId id, Object& action);

void add_shape(Site& site, BodyId body, Value value);
void change_shape(Site& site, ShapeId id, Object& action);
/// `kind` is the member of `object` that says which geometry it has.
Geometry read_geometry(Value kind, Object& object);
ShapeDef read_shape_def(Object& object);
/// Reads the keys of a new shape or kind of tile that need its id, and refuses any that are left.
void finish_shape(Site& site, ShapeId id, Object& object);
void add_tile_map(Site& site, BodyId body, Value value);
/// Reads the keys of an action on a shape that is a kind of tile.
void change_tiles(Site& site, ShapeId id, Object& action);
/// Checks the optional "color" of a body or shape, and says whether there is one.
bool check_color(Object& object);
/// "#rrggbb" as 0xRRGGBB.
std::optional<std::uint32_t> parse_color(std::string_view text);

void add_joint(Site& site, Value value);
void change_joint(Site& site, JointId id, Object& action);

/// Reads the optional "platform" and "character" of a new body or of an action.
void set_mechanics(Site& site, BodyId body, Object& object);
/// Reads the keys of an action that steer a platform or a character, or drop a body.
void steer(Site& site, BodyId body, Object& action);
void set_character(Site& site, BodyId body, Value value);
void steer_character(Site& site, BodyId body, Object& action);
void set_surface(Site& site, ShapeId shape, Value value);
void set_one_way(Site& site, ShapeId shape, Value value);
void set_area(Site& site, ShapeId shape, Value value);
void add_portal(Site& site, Value value);
void change_portal(Site& site, PortalId id, Object& action);

/// Reads an object with "position" and "angle".
void parse(Value value, Pose& out);

}  // namespace ledge::scene
