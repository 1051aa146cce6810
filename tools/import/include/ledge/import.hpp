// Levels from Tiled and LDtk, as scenes. Link `ledge::import` to use them.
#pragma once

#include <ledge/scene.hpp>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace ledge {

namespace limits {
inline constexpr std::size_t level_cells = tiles;        ///< In all the layers of one import.
inline constexpr std::size_t level_bytes = scene_bytes;  ///< Of its files, and again of its objects written out.
inline constexpr std::size_t level_nesting = 64;         ///< Of lists, objects or elements in one of its files.
}  // namespace limits

/// Says what some part of a level is.
struct KindRule {
  /// A layer, group, tileset, class, tag, object or IntGrid value, in any case. "LAYER:N" is an IntGrid value or a tile
  /// by its number, and "*" is everything.
  std::string name{};
  /// "solid", "one_way", "ladder", "water", "sensor", "dynamic", "player" or "none"; or scene keys, as a JSON object.
  std::string kind{};
};

/// How to read a level.
struct ImportOptions {
  std::string level{};  ///< The one level or LDtk world to take from a file of several.
  std::vector<KindRule> kinds{};
  std::optional<float> units_per_meter{};  ///< In pixels. By default, the height of a cell.
  std::optional<Vec2> player{};            ///< Adds the player, with its feet at this point, in place of the level's.
};

/// What an import did, in lines for people to read.
struct ImportReport {
  std::vector<std::string> layers{};           ///< What it made of each layer, and what it left out.
  std::vector<std::string> warnings{};         ///< What it could not take as it was drawn.
  std::vector<std::filesystem::path> files{};  ///< All that it read or looked for, even if it failed.
};

/// Whether a file is Tiled's or LDtk's, by its name or, for ".json", by its keys.
bool is_level(const std::filesystem::path& file);

/// Replaces a scene with a level, in the editor's pixels and with y down. On failure the scene is unchanged, and the
/// error names the file, the cause and what to do. No call here throws.
Status load_level(Scene& scene, const std::filesystem::path& file, const ImportOptions& options = {},
                  ImportReport* report = nullptr);

/// Likewise, but replaces `json` with the text of a scene file that needs no other.
Status import_level(std::string& json, const std::filesystem::path& file, const ImportOptions& options = {},
                    ImportReport* report = nullptr);

}  // namespace ledge
