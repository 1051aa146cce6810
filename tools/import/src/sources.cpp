#include "sources.hpp"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <fstream>
#include <ledge/import.hpp>
#include <system_error>

namespace ledge::importer {
namespace {

// Past any coordinate or id, and small enough that sums and products of a few stay finite, even as floats.
constexpr double largest_number = 1e12;

Json parse_json(const std::string& bytes) {
  try {
    Json json = Json::parse(bytes, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
    if (!nests_within(json, limits::level_nesting)) {
      throw Fault("nested more than " + std::to_string(limits::level_nesting) + " deep");
    }
    return json;
  } catch (const Json::exception& error) {
    // The library's text is "[id] <cause>", and may end in a long token.
    constexpr std::size_t longest = 200;
    const std::string_view message = error.what();
    std::string cause(message.substr(message.find("] ") + 2, longest));
    std::ranges::replace_if(
        cause, [](char c) { return c < ' ' || c > '~'; }, '?');
    throw Fault("not valid JSON in UTF-8: " + cause);
  }
}

std::string megabytes(std::size_t bytes) { return std::to_string(bytes / 1'000'000) + " MB"; }

}  // namespace

std::string dump(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 160;
  const std::string shown = std::string(text.substr(0, longest)) + (text.size() > longest ? "..." : "");
  return dump(shown);
}

std::string quote_all(const std::vector<std::string>& texts) {
  constexpr std::size_t most = 24;
  std::string all;
  for (std::size_t i = 0; i < std::min(texts.size(), most); ++i) all += (i > 0 ? ", " : "") + quote(texts[i]);
  return texts.size() > most ? all + " and " + std::to_string(texts.size() - most) + " more" : all;
}

std::string counted(std::size_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string text_of(const fs::path& path) {
  const std::u8string name = path.generic_u8string();
  return {name.begin(), name.end()};
}

const Json& member(const Json& object, std::string_view key) {
  static const Json missing;
  if (!object.is_object()) throw Fault("expected an object with " + quote(key) + ", not " + object.type_name());
  const auto found = object.find(key);
  return found == object.end() ? missing : *found;
}

const Json& list(const Json& object, std::string_view key) {
  static const Json empty = Json::array();
  const Json& value = member(object, key);
  if (!value.is_null() && !value.is_array()) throw Fault(quote(key) + " is not a list");
  return value.is_null() ? empty : value;
}

std::string text(const Json& object, std::string_view key) {
  const Json& value = member(object, key);
  if (value.is_structured()) throw Fault(quote(key) + " is not text");
  return value.is_null() ? "" : value.is_string() ? value.get<std::string>() : value.dump();
}

bool flag(const Json& object, std::string_view key) {
  const std::string value = text(object, key);
  if (value == "true" || value == "1") return true;
  if (value.empty() || value == "false" || value == "0") return false;
  throw Fault(quote(key) + " is " + quote(value) + ", not true or false");
}

double as_number(const Json& value, std::string_view what) {
  const Json spelt = value.is_string() ? Json::parse(value.get_ref<const std::string&>(), nullptr, false) : Json();
  const Json& given = value.is_string() ? spelt : value;
  if (!given.is_number()) {
    throw Fault(quote(what) + " is " + (value.is_string() ? quote(value.get<std::string>()) : value.type_name()) +
                ", not a number");
  }
  if (std::abs(given.get<double>()) > largest_number) throw Fault(quote(what) + " is too large");
  return given.get<double>();
}

double number(const Json& object, std::string_view key, std::optional<double> fallback) {
  const Json& value = member(object, key);
  if (!value.is_null()) return as_number(value, key);
  if (!fallback) throw Fault(quote(key) + " is missing");
  return *fallback;
}

std::int64_t whole(const Json& object, std::string_view key, std::int64_t lowest, std::int64_t highest,
                   std::optional<double> fallback) {
  const double value = number(object, key, fallback);
  if (value != std::floor(value) || value < static_cast<double>(lowest) || value > static_cast<double>(highest)) {
    throw Fault(quote(key) + " is not a whole number from " + std::to_string(lowest) + " to " +
                std::to_string(highest));
  }
  return static_cast<std::int64_t>(value);
}

bool nests_within(const Json& value, std::size_t depth) {
  if (!value.is_structured()) return true;
  if (depth == 0) return false;
  const auto fits = [depth](const Json& item) { return !item.is_structured() || nests_within(item, depth - 1); };
  // A layer's list has millions of items, and the library's own iterators are slow.
  return value.is_array() ? std::ranges::all_of(value.get_ref<const Json::array_t&>(), fits)
                          : std::all_of(value.begin(), value.end(), fits);
}

std::size_t weight_of(const Json& value) {
  std::size_t weight = 2 * sizeof(Json) + (value.is_string() ? value.get_ref<const std::string&>().size() : 0);
  if (!value.is_structured()) return weight;
  for (auto item = value.begin(); item != value.end(); ++item) {
    weight += weight_of(*item) + (value.is_object() ? sizeof(std::string) + item.key().size() : 0);
  }
  return weight;
}

const Json& Sources::open(const fs::path& file) {
  if (const auto known = files_.find(file); known != files_.end()) return known->second;
  read_->push_back(file);
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  if (error) throw Fault("cannot be read: " + error.message());
  file_bytes_ += size;
  if (file_bytes_ > limits::level_bytes)
    throw Fault("the level's files pass the limit of " + megabytes(limits::level_bytes));
  std::string bytes(size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
    throw Fault("cannot be read: " + std::generic_category().message(errno));
  }
  const std::string extension = lower_case(text_of(file.extension()));
  const bool xml = extension == ".tmx" || extension == ".tsx" || extension == ".tx" || extension == ".xml";
  return files_[file] = xml ? parse_tiled_xml(bytes) : parse_json(bytes);
}

fs::path Sources::follow(const fs::path& from, std::string name, std::string_view what) {
  std::ranges::replace(name, '\\', '/');
  fs::path file = from.parent_path() / std::u8string(name.begin(), name.end());
  std::error_code ignored;
  if (fs::is_regular_file(file, ignored)) return file;
  read_->push_back(file);
  throw Fault("the " + std::string(what) + " " + quote(name) + " is missing: put it at " + quote(text_of(file)) +
              ", or open the level in its editor and say where it is now");
}

void Sources::spend_cells(std::uint64_t columns, std::uint64_t rows) {
  if (std::max(columns, rows) > limits::level_cells || (cells_ += columns * rows) > limits::level_cells) {
    throw Fault("the layers pass the limit of " + std::to_string(limits::level_cells) +
                " cells in all: split the map, or import one level at a time");
  }
}

void Sources::spend_bytes(std::size_t bytes) {
  bytes_ += bytes;
  if (bytes_ > limits::level_bytes) {
    throw Fault("written out, the objects and tiles pass the limit of " + megabytes(limits::level_bytes) +
                ": split the map, or import one level at a time");
  }
}

}  // namespace ledge::importer
