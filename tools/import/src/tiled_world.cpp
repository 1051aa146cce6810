// Reads a world file of Tiled's: maps that are listed with their places, or found by the pattern of their names.
#include <algorithm>
#include <regex>
#include <system_error>

#include "drawing.hpp"

namespace ledge::importer {
namespace {

struct Placed {
  std::string file;
  Point origin;
};

std::vector<std::string> names_beside(const fs::path& file) {
  std::vector<std::string> names;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(file.parent_path() / ".", ignored)) {
    if (entry.is_regular_file(ignored)) names.push_back(text_of(entry.path().filename()));
  }
  std::ranges::sort(names);
  return names;
}

void add_matches(const Json& pattern, const std::vector<std::string>& names, std::vector<Placed>& maps) {
  constexpr std::size_t longest = 255;  // As long as a file's name. The library's parser recurses on each character.
  const std::string source = text(pattern, "regexp");
  if (source.size() > longest) throw Fault("it is longer than " + counted(longest, "character"));
#ifdef __GLIBCXX__
  constexpr auto syntax = std::regex::ECMAScript | std::regex_constants::__polynomial;  // Others give up on their own.
#else
  constexpr auto syntax = std::regex::ECMAScript;
#endif
  try {
    const std::regex expression(source, syntax);
    if (expression.mark_count() != 2) throw Fault("it must capture two numbers, x and y");
    for (const std::string& name : names) {
      std::smatch match;
      if (!std::regex_search(name, match, expression)) continue;
      const Point place{std::stoi(match[1]), std::stoi(match[2])};
      maps.push_back({name, place * Point{number(pattern, "multiplierX", 1), number(pattern, "multiplierY", 1)} +
                                Point{number(pattern, "offsetX", 0), number(pattern, "offsetY", 0)}});
    }
  } catch (const std::regex_error& error) {
    throw Fault(std::string("it cannot be used: ") + error.what());
  } catch (const std::logic_error&) {
    throw Fault("it captures something that is not a number of 32 bits");
  }
}

}  // namespace

Drawing read_tiled_world(Sources& sources, const fs::path& file, const std::string& wanted) {
  const Json& world = sources.open(file);
  std::vector<Placed> maps;
  for (const Json& map : list(world, "maps"))
    maps.push_back({text(map, "fileName"), {number(map, "x", 0), number(map, "y", 0)}});
  const std::vector<std::string> beside =
      list(world, "patterns").empty() ? std::vector<std::string>() : names_beside(file);
  for (const Json& pattern : list(world, "patterns")) {
    sources.spend_bytes(beside.size() * sizeof(Placed));
    within("pattern " + quote(text(pattern, "regexp")), [&] { add_matches(pattern, beside, maps); });
  }
  if (maps.empty())
    throw Fault(
        "the world's maps are absent: it lists none, and no file beside it matches a pattern. Put its maps in its "
        "folder");

  Drawing drawing;
  std::vector<std::string> names;
  for (const Placed& map : maps) {
    names.push_back(text_of(fs::path(std::u8string(map.file.begin(), map.file.end())).stem()));
    if (!wanted.empty() && lower_case(wanted) != lower_case(names.back()) && wanted != map.file) continue;
    const fs::path path = sources.follow(file, map.file, "map");
    drawing.levels.push_back(within("map " + quote(map.file), [&] {
      sources.spend_bytes(sizeof(Level) + weight_of(sources.open(path)) / sizeof(Json));
      return read_tiled_map(sources, path, map.origin, std::to_string(names.size()) + ":");
    }));
  }
  if (drawing.levels.empty()) throw Fault("no level is named " + quote(wanted) + "; it has " + quote_all(names));
  return drawing;
}

}  // namespace ledge::importer
