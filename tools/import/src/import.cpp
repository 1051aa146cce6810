#include <algorithm>
#include <array>
#include <fstream>
#include <ledge/float_mode.hpp>
#include <ledge/import.hpp>
#include <new>

#include "draft.hpp"

namespace ledge {
namespace {

using namespace importer;
using namespace std::string_view_literals;

constexpr std::array level_extensions{".tmx"sv,   ".tmj"sv, ".xml"sv, ".world"sv, ".ldtk"sv,
                                      ".ldtkl"sv, ".tsx"sv, ".tsj"sv, ".tx"sv,    ".tj"sv};

// Reads a JSON text only as far as the first key of its top level that tells a scene from an editor's file.
struct Sniffer final : nlohmann::json_sax<Json> {
  bool key(std::string& name) override {
    constexpr std::array editors_keys{"layers"sv,           "orientation"sv, "tiledversion"sv,  "tilewidth"sv,
                                      "compressionlevel"sv, "maps"sv,        "patterns"sv,      "__header__"sv,
                                      "jsonVersion"sv,      "defs"sv,        "layerInstances"sv};
    if (depth != 1) return true;
    found = std::ranges::count(editors_keys, name) > 0;
    return !found && name != "bodies";
  }
  bool start_object(std::size_t /*size*/) override { return ++depth > 0; }
  bool end_object() override { return --depth > 0; }
  bool start_array(std::size_t /*size*/) override { return depth > 0 && ++depth > 0; }
  bool end_array() override { return --depth > 0; }
  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(std::int64_t /*value*/) override { return true; }
  bool number_unsigned(std::uint64_t /*value*/) override { return true; }
  bool number_float(double /*value*/, const std::string& /*text*/) override { return true; }
  bool string(std::string& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const Json::exception& /*error*/) override {
    return false;
  }

  int depth = 0;
  bool found = false;
};

Drawing read_drawing(Sources& sources, const fs::path& file, const std::string& wanted) {
  const Json& root = sources.open(file);
  if (!root.is_object()) throw Fault("this is not a map of Tiled's or a project of LDtk's: it is not a JSON object");
  if (root.contains("defs")) return read_ldtk(sources, file, wanted);
  if (root.contains("layerInstances")) {
    // LDtk keeps a project's level files in a folder of the project's name.
    fs::path folder = fs::absolute(file).lexically_normal().parent_path();
    const std::string name = "../" + text_of(folder.filename()) + ".ldtk";
    const fs::path project = sources.follow(file, name, "project");
    return within("project " + quote(name),
                  [&] { return read_ldtk(sources, project, text(root, root.contains("iid") ? "iid" : "identifier")); });
  }
  if (root.contains("maps") || root.contains("patterns")) return read_tiled_world(sources, file, wanted);
  Drawing drawing;
  drawing.levels.push_back(read_tiled_map(sources, file, {0, 0}, ""));
  const std::string& name = drawing.levels.front().traits.name;
  if (!wanted.empty() && lower_case(wanted) != lower_case(name))
    throw Fault("no level is named " + quote(wanted) + "; its only one is " + quote(name));
  return drawing;
}

bool is_player_buried(const Scene& scene) {
  const BodyId player = scene.body(scene.info().player);
  if (!player) return false;
  std::vector<ShapeId> around;
  scene.world().overlap_point(scene.world().body(player).center(), around, {.dynamics = false});
  return std::ranges::any_of(around, [&](ShapeId shape) { return !scene.world().find<OneWays>()->contains(shape); });
}

Status import_into(Scene& scene, std::string* json, const fs::path& file, const ImportOptions& options,
                   ImportReport* wanted_report) {
  const FloatMode mode;
  ImportReport unwanted;
  ImportReport& report = wanted_report != nullptr ? *wanted_report : unwanted;
  report = {};
  const auto failure = [&](const std::string& cause) { return Status{text_of(file) + ": " + cause}; };
  try {
    if (options.player && !is_finite(*options.player)) throw Fault("--player is not finite");
    if (options.units_per_meter && !is_finite(*options.units_per_meter)) throw Fault("--units-per-meter is not finite");
    Sources sources(report.files);
    const Drawing drawing = read_drawing(sources, file, options.level);
    Draft draft(sources, drawing, options, report);
    const auto parse = [&draft](Scene& into, std::string text) {
      if (const Status status = into.parse(std::move(text)); !status) throw Fault(draft.blame(status.error));
    };
    Json portals;
    if (!draft.mouths.empty()) {
      Scene walls;
      parse(walls, draft.text({}));
      portals = write_portals(draft, walls.world());
    }
    std::string text = draft.text(portals);
    std::string kept = json != nullptr ? text : "";
    parse(scene, std::move(text));
    if (is_player_buried(scene))
      draft.warnings.add(quote(scene.info().player), "the player starts inside something solid");
    if (json != nullptr) *json = std::move(kept);
    return {};
  } catch (const Fault& fault) {
    return failure(fault.what());
  } catch (const std::system_error& error) {
    return failure(error.what());
  } catch (const std::bad_alloc&) {
    return failure("out of memory");
  }
}

}  // namespace

bool is_level(const std::filesystem::path& file) {
  const std::string extension = lower_case(text_of(file.extension()));
  if (std::ranges::count(level_extensions, extension) > 0) return true;
  std::error_code ignored;
  if (extension != ".json" || !fs::is_regular_file(file, ignored) || fs::file_size(file, ignored) > limits::level_bytes)
    return false;
  std::ifstream in(file, std::ios::binary);
  Sniffer sniffer;
  Json::sax_parse(in, &sniffer, Json::input_format_t::json, /*strict=*/false, /*ignore_comments=*/true);
  return sniffer.found;
}

Status load_level(Scene& scene, const std::filesystem::path& file, const ImportOptions& options, ImportReport* report) {
  return import_into(scene, nullptr, file, options, report);
}

Status import_level(std::string& json, const std::filesystem::path& file, const ImportOptions& options,
                    ImportReport* report) {
  Scene trial;
  return import_into(trial, &json, file, options, report);
}

}  // namespace ledge
