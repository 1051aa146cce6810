// Typed reading of a document's values and objects.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "document.hpp"

namespace ledge::scene {
namespace {

std::string listed(std::span<const std::string_view> names) {
  std::string text;
  for (const std::string_view name : names) text += (text.empty() ? "" : ", ") + quote(name);
  return text;
}

// The Levenshtein distance, without regard to case.
std::size_t edit_distance(std::string_view typed, std::string_view known) {
  std::vector<std::size_t> row(known.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char letter : typed) {
    const char lower = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (lower == known[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::optional<Value> Value::member(std::string_view key) const {
  for (const Value member : *this) {
    if (member.key() == key) return member;
  }
  return std::nullopt;
}

std::size_t Value::weight() const {
  std::size_t sum = is(Kind::string) ? 1 + string().size() : 1;
  for (const Value inner : *this) sum += inner.weight();
  return sum;
}

std::string Value::path() const {
  if (index_ == 0) return "";
  const std::string before = parent().path();
  if (parent().is(Kind::object)) {
    const std::string shown = quote(key());
    return before + (before.empty() ? "" : ".") + shown.substr(1, shown.size() - 2);
  }
  std::size_t place = 0;
  for (Iterator item = parent().begin(); item.index != index_; ++item) ++place;
  return before + "[" + std::to_string(place) + "]";
}

void Value::expected(std::string_view what) const {
  const auto found = [&]() -> std::string {
    std::array<char, 32> digits{};
    switch (node().kind) {
      case Kind::null:
        return "null";
      case Kind::boolean:
        return node().natural != 0 ? "true" : "false";
      case Kind::natural:
        return std::to_string(node().natural);
      case Kind::real:
        return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), node().real).ptr};
      case Kind::string:
        return quote(document_->text(node().string));
      case Kind::object:
        return "an object";
      case Kind::list:
        break;
    }
    std::size_t count = 0;
    for (Iterator item = begin(); item != end(); ++item) ++count;
    return "a list of " + std::to_string(count);
  };
  fail("expected " + std::string(what) + ", not " + found());
}

Value Value::list() const {
  if (!is(Kind::list)) expected("a list");
  return *this;
}

std::pair<Value, Value> Value::two(std::string_view what) const {
  if (!is(Kind::list) || begin() == end()) expected(what);
  const Value first = *begin();
  if (first.end() == end() || (*first.end()).end() != end()) expected(what);
  return {first, *first.end()};
}

std::string_view Value::string() const {
  if (!is(Kind::string)) expected("a string");
  return document_->text(node().string);
}

double Value::number(std::string_view what) const {
  if (is(Kind::natural)) return static_cast<double>(node().natural);
  if (!is(Kind::real)) expected(what);
  return node().real;
}

std::int64_t Value::whole(std::int64_t lowest, std::int64_t highest) const {
  const double value = number("a whole number");
  if (value != std::floor(value) || value < static_cast<double>(lowest) || value > static_cast<double>(highest)) {
    expected("a whole number from " + std::to_string(lowest) + " to " + std::to_string(highest));
  }
  return static_cast<std::int64_t>(value);
}

std::uint64_t Value::bits() const {
  if (is(Kind::natural)) return node().natural;
  constexpr std::int64_t largest_exact = std::int64_t{1} << std::numeric_limits<double>::digits;
  return static_cast<std::uint64_t>(whole(-1, largest_exact));
}

std::size_t Value::place_in(std::span<const std::string_view> names) const {
  const auto found = is(Kind::string) ? std::ranges::find(names, string()) : names.end();
  if (found == names.end()) expected("one of " + listed(names));
  return static_cast<std::size_t>(found - names.begin());
}

void parse(Value value, bool& out) {
  if (!value.is(Value::Kind::boolean)) value.expected("true or false");
  out = value.node().natural != 0;
}

void parse(Value value, float& out) {
  const double number = value.number("a number");
  if (std::abs(number) > std::numeric_limits<float>::max()) value.expected("a number that fits a 32-bit float");
  out = static_cast<float>(number);
}

void parse(Value value, int& out) {
  out = static_cast<int>(value.whole(std::numeric_limits<int>::min(), std::numeric_limits<int>::max()));
}

void parse(Value value, std::uint64_t& out) { out = value.bits(); }

void parse(Value value, std::string& out) { out = value.string(); }

void parse(Value value, Vec2& out) {
  const auto [x, y] = value.two("[x, y]");
  out = {x.as<float>(), y.as<float>()};
}

Object::Object(Value value) : value_(value) {
  if (!value.is(Value::Kind::object)) value.expected("an object");
}

std::optional<Value> Object::find(std::string_view key) {
  if (asked_count_ < max_keys) asked_[asked_count_++] = key;
  std::uint64_t bit = 1;
  for (const Value member : value_) {
    if (member.key() == key) {
      read_ |= bit;
      return member;
    }
    bit <<= 1U;
  }
  return std::nullopt;
}

Value Object::need_one_of(std::initializer_list<std::string_view> keys) {
  if (const std::optional<Value> member = find_one_of(keys)) return *member;
  const std::span<const std::string_view> wanted(keys.begin(), keys.size());
  std::vector<std::string_view> others;
  for (const Value member : unread()) others.push_back(member.key());
  value_.fail("needs " + std::string(keys.size() > 1 ? "one of " : "") + listed(wanted) +
              (others.empty() ? "" : "; it has " + listed(others)));
}

std::optional<Value> Object::find_one_of(std::initializer_list<std::string_view> keys) {
  std::optional<Value> found;
  for (const std::string_view key : keys) {
    const std::optional<Value> member = find(key);
    if (member && found) value_.fail("cannot have both " + quote(found->key()) + " and " + quote(key));
    if (member) found = member;
  }
  return found;
}

std::vector<Value> Object::unread() const {
  std::vector<Value> members;
  std::uint64_t bit = 1;
  for (const Value member : value_) {
    if ((read_ & bit) == 0 && members.size() < max_keys) members.push_back(member);
    bit <<= 1U;
  }
  return members;
}

void Object::finish() const {
  const std::vector<Value> members = unread();
  if (members.empty()) return;
  const Value member = members.front();
  const std::string_view typed = member.key().substr(0, max_keys);
  const auto distance = [&](std::string_view known) { return edit_distance(typed, known); };
  if (std::ranges::find(asked(), typed) != asked().end()) member.fail("this key appears twice");
  const std::string_view nearest = std::ranges::min(asked(), {}, distance);
  if (distance(nearest) <= std::min<std::size_t>((typed.size() + 1) / 3, 2)) {
    member.fail("unknown key; did you mean " + quote(nearest) + "?");
  }
  member.fail("unknown key; those allowed here are " + listed(asked()));
}

}  // namespace ledge::scene
