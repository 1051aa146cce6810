// Builds a Document from the events of the JSON library's parser.
#include "document.hpp"

#include <algorithm>
#include <ledge/scene.hpp>
#include <nlohmann/json.hpp>

namespace ledge::scene {

using Json = nlohmann::json;

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 80;
  const std::string shown = std::string(text.substr(0, longest)) + (text.size() > longest ? "..." : "");
  return Json(shown).dump(-1, ' ', false, Json::error_handler_t::ignore);
}

class Document::Builder final : public nlohmann::json_sax<Json> {
 public:
  Builder(Document& document, std::string_view json) : document_(document), json_(json) {}

  bool null() override { return add(Kind::null); }
  bool boolean(bool value) override { return add_natural(Kind::boolean, value ? 1 : 0); }
  bool number_unsigned(std::uint64_t value) override { return add_natural(Kind::natural, value); }
  bool number_integer(std::int64_t value) override { return add_real(static_cast<double>(value)); }
  bool number_float(double value, const std::string& /*text*/) override { return add_real(value); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(Kind::object); }
  bool end_object() override { return close(); }
  bool start_array(std::size_t /*size*/) override { return open(Kind::list); }
  bool end_array() override { return close(); }

  bool string(std::string& value) override {
    add(Kind::string);
    document_.nodes_.back().string = store(value);
    return true;
  }

  bool key(std::string& key) override {
    key_ = store(key);
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/, const Json::exception& error) override {
    const std::string_view before = json_.substr(0, position == 0 ? 0 : position - 1);
    // The library's text is "[id] parse error at <place>: <cause>", or "[id] <cause>". It may end in a long token.
    std::string cause = error.what();
    cause.erase(0, cause.find(cause.find("parse error") == std::string::npos ? "] " : ": ") + 2);
    constexpr std::size_t longest = 200;
    if (cause.size() > longest) cause.replace(longest, std::string::npos, "...");
    std::ranges::replace_if(
        cause, [](char c) { return c < ' ' || c > '~'; }, '?');
    throw Fault("line " + std::to_string(std::ranges::count(before, '\n') + 1) + ": not valid JSON in UTF-8: " + cause);
  }

 private:
  Text store(const std::string& text) {
    const Text stored{static_cast<std::uint32_t>(document_.pool_.size()), static_cast<std::uint32_t>(text.size())};
    document_.pool_ += text;
    return stored;
  }

  bool add(Kind kind) {
    const auto index = static_cast<std::uint32_t>(document_.size());
    if (index == limits::scene_values) throw Fault("more than " + std::to_string(limits::scene_values) + " values");
    Node& node = document_.nodes_.emplace_back();
    node.kind = kind;
    node.parent = parent_;
    node.end = index + 1;
    node.key = std::exchange(key_, {});
    return true;
  }

  bool add_natural(Kind kind, std::uint64_t value) {
    add(kind);
    document_.nodes_.back().natural = value;
    return true;
  }

  bool add_real(double value) {
    add(Kind::real);
    document_.nodes_.back().real = value;
    return true;
  }

  bool open(Kind kind) {
    add(kind);
    parent_ = static_cast<std::uint32_t>(document_.size() - 1);
    if (++depth_ > limits::scene_nesting) {
      Value(document_, parent_).fail("nested more than " + std::to_string(limits::scene_nesting) + " deep");
    }
    return true;
  }

  bool close() {
    Node& node = document_.nodes_[parent_];
    node.end = static_cast<std::uint32_t>(document_.size());
    parent_ = node.parent;
    --depth_;
    return true;
  }

  Document& document_;
  std::string_view json_;
  std::uint32_t parent_ = 0;
  std::size_t depth_ = 0;
  Text key_{};
};

Document::Document(std::string_view json) {
  constexpr std::size_t usual_bytes_per_value = 8;
  nodes_.reserve(json.size() / usual_bytes_per_value);
  Builder builder(*this, json);
  Json::sax_parse(json, &builder, Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
}

}  // namespace ledge::scene
