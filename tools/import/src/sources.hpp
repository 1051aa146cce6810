// The files of an import, and readers of their values that say what is wrong.
#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace ledge::importer {

namespace fs = std::filesystem;
using Json = nlohmann::json;

inline constexpr std::int64_t max_int = std::numeric_limits<std::int32_t>::max();

/// What is wrong with a level. It never leaves the library.
struct Fault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Returns what `work` does, and puts `place` before any fault that it throws.
auto within(const std::string& place, std::invocable auto work) {
  try {
    return work();
  } catch (const Fault& fault) {
    throw Fault(place + ": " + fault.what());
  }
}

/// On one line. Bytes that are not UTF-8 are replaced.
std::string dump(const Json& json);
/// `text` in quotes, safe to print, and cut short if it is long.
std::string quote(std::string_view text);
/// Each in quotes, with commas between. A long list is cut short.
std::string quote_all(const std::vector<std::string>& texts);
/// Such as "1 tile" or "2 tiles".
std::string counted(std::size_t count, std::string_view noun);
std::string lower_case(std::string_view text);
std::string text_of(const fs::path& path);

// Members of an object. XML has only text, so text that spells a number or a flag is one. A null counts as missing.
const Json& member(const Json& object, std::string_view key);  ///< Null if it is missing.
const Json& list(const Json& object, std::string_view key);    ///< Empty if it is missing.
std::string text(const Json& object, std::string_view key);    ///< Likewise.
bool flag(const Json& object, std::string_view key);
/// Without a fallback, it must be there.
double number(const Json& object, std::string_view key, std::optional<double> fallback = {});
std::int64_t whole(const Json& object, std::string_view key, std::int64_t lowest, std::int64_t highest,
                   std::optional<double> fallback = {});
double as_number(const Json& value, std::string_view what);

/// Whether lists and objects lie in it no more than so deep.
bool nests_within(const Json& value, std::size_t depth);
/// About as many bytes as it takes in memory.
std::size_t weight_of(const Json& value);

/// Tiled's XML in the form of its JSON, with numbers left as text.
Json parse_tiled_xml(const std::string& bytes);

/// Reads files, and holds the import to its limits.
class Sources {
 public:
  explicit Sources(std::vector<fs::path>& read) : read_(&read) {}

  /// A file's contents, which last as long as this does.
  const Json& open(const fs::path& file);
  /// The file that `from` names. If it is missing, the fault says that it is a `what`, such as "tileset".
  fs::path follow(const fs::path& from, std::string name, std::string_view what);

  /// Counts cells before they are unpacked.
  void spend_cells(std::uint64_t columns, std::uint64_t rows);
  /// Counts what is copied from a template or a tile, so that a small file cannot multiply it without end.
  void spend_bytes(std::size_t bytes);

 private:
  std::vector<fs::path>* read_;
  std::map<fs::path, Json> files_;
  std::uint64_t file_bytes_ = 0, cells_ = 0, bytes_ = 0;
};

}  // namespace ledge::importer
