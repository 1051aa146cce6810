// Works out what each part of a level is, from its names, its properties and the options.
#pragma once

#include <ledge/import.hpp>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "drawing.hpp"

namespace ledge::importer {

/// What carries some traits, which decides how much they say.
enum class Holder : std::uint8_t {
  group,  ///< Or a tileset.
  layer,
  item,   ///< A tile, an object or a collision shape.
  value,  ///< Of an IntGrid.
};

/// What a part of a level has been said to be, by itself and by all that it is in.
struct Meaning {
  /// How sure it is that the part has a shape, even if it has no collision shapes.
  enum class Presence : std::uint8_t {
    never,  ///< It has none at all.
    unsaid,
    by_layer,  ///< It has, unless its layer's tiles have collision shapes of their own.
    always,
  };

  Presence presence = Presence::unsaid;
  Json said = Json::object();    ///< Scene keys from properties.
  Json preset = Json::object();  ///< Those of its kind.
  bool by_option = false;        ///< The kind is an option's, and overrides the properties.

  /// The keys of its shape, its body, and the importer's own: "player", "goal" and "portal".
  Json keys() const;
};

/// Of some keys, those that a shape takes, and those that a body does.
Json shape_keys(const Json& keys);
Json body_keys(const Json& keys);
bool is_sensor(const Json& shape);
bool is_ladder(const Json& shape);
/// "solid", "ladder" and so on, for the report.
std::string kind_name(const Json& shape);

/// Sentences for `ImportReport::warnings`. A level may repeat one mistake a thousand times, so it keeps the first few.
class Warnings {
 public:
  explicit Warnings(std::vector<std::string>& lines) : lines_(&lines) {}
  void add(const std::string& place, const std::string& what);

 private:
  std::vector<std::string>* lines_;
  std::set<std::string> seen_;
};

class Rules {
 public:
  Rules(const std::vector<KindRule>& options, Warnings& warnings);

  /// The keys of the scene's "world" among a level's properties. Later calls judge values in those units.
  Json read_world(const Traits& level, double units_per_meter, bool units_are_fixed);
  /// What `traits` add to the meaning of what they are in. An option may also know them as `alias`.
  Meaning refine(Meaning outer, const Traits& traits, Holder holder, const std::string& place,
                 const std::string& alias = {});
  /// The meaning of a whole level.
  Meaning outermost();
  /// Throws if an option named nothing.
  void finish() const;

 private:
  struct Option {
    std::string name;
    Json keys;
    bool used = false;
  };

  Option* option_for(const std::string& name);
  std::string fault_of(const Json& keys);
  Json read_properties(const Json& properties, const Json& known, const std::string& place);

  std::map<std::string, Option> options_;  // By name, in lower case.
  std::set<std::string> names_;
  std::map<std::string, std::string> faults_;  // By the text of some keys.
  double units_per_meter_ = 1;
  Warnings* warnings_;
};

}  // namespace ledge::importer
