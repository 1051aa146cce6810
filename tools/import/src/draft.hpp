// A scene file that is being written from a drawing.
#pragma once

#include <ledge/import.hpp>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "drawing.hpp"
#include "rules.hpp"

namespace ledge::importer {

/// Gives each name once: "coin", "coin#2" and so on.
class Namer {
 public:
  std::string take(const std::string& wanted);

 private:
  std::set<std::string> taken_;
  std::map<std::string, std::size_t> copies_;
};

/// One end of a portal, before it has been put on its wall.
struct MouthDraft {
  const Thing* thing = nullptr;
  std::string place;
  std::string id_prefix;
  Json keys;
};

/// Where in the drawing the writer is.
struct Scope {
  const Level* level = nullptr;
  std::string place{};  ///< For messages.
  std::string path{};   ///< Starts the names of its layers' bodies.
  Meaning meaning{};
  bool has_parallax = false;
};

struct Draft {
  /// Writes all but the portals.
  Draft(Sources& files, const Drawing& drawing, const ImportOptions& options, ImportReport& out);

  /// The scene file, with these "portals".
  std::string text(const Json& portals) const;
  /// Puts the place in the drawing before a fault of that text.
  std::string blame(const std::string& fault) const;

  /// `rest` is more members, as text that starts with a comma.
  void add_body(const Json& body, const std::string& place, const std::string& rest = {});
  /// The thing that a reference, an editor's number or a name stands for, or null.
  const Thing* find(const Json& reference, const std::string& id_prefix) const;
  /// Properties as the game reads them, with the name and class among them.
  Json properties_of(const Traits& traits) const;
  /// The geometry keys of a figure, or null if it has no extent.
  Json geometry_of(const Figure& figure, const std::string& place);

  Sources& sources;
  ImportReport& report;
  Warnings warnings{report.warnings};
  Rules rules;
  double units_per_meter = 1;

  Namer body_names, shape_names;
  std::map<const Thing*, std::string> thing_names;
  std::map<std::string, const Thing*> things_by_id, things_by_name;
  /// What is linked to as a path or a mouth, and gets no shapes even in a layer of solid things; with its role.
  std::map<const Thing*, std::string> guides;

  Json head;  ///< The keys of the top level but "bodies" and "portals".
  std::string bodies;
  std::vector<std::string> places;  ///< By body.
  std::vector<MouthDraft> mouths;
  std::optional<Point> player;  ///< Where it starts.
  std::size_t solids = 0;
  std::size_t runs = 0;                 ///< Of like tiles along a row. Each is at least one piece.
  std::vector<std::string> candidates;  ///< Layers that have something that could be made solid.

 private:
  void name_things(const std::vector<Layer>& layers);
  void write_layers(const std::vector<Layer>& layers, const Scope& outer);
};

/// Only characters stand on the top of a ladder: it has this mask, and they have this category as well.
inline constexpr std::uint64_t climber_category = std::uint64_t{1} << 31U;
inline constexpr double ladder_top_depth = 0.25;  ///< In cells.
/// The shape keys of a one-way floor across the top of a ladder, without its geometry.
Json ladder_top_keys();

/// To a thousandth of a pixel, so that the text is short.
Json rounded(double length);
Json rounded(Point point);

// Each returns what it made, for the report.
std::string write_grid(Draft& draft, const Layer& layer, const Scope& scope, Json body);
std::string write_things(Draft& draft, const Layer& layer, const Scope& scope);
void write_player(Draft& draft, Point feet, const Scope& scope);
/// Gives a body the keys that it has been said to have. `anchor` is the point of it that follows a path of cells.
void equip_body(Draft& draft, Json& body, const Json& keys, Point position, Point anchor, const Scope& scope);
/// The scene's "portals". `walls` is the scene without them.
Json write_portals(Draft& draft, const World& walls);

}  // namespace ledge::importer
