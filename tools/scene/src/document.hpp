// A parsed JSON file, and readers of its values that say exactly where a fault is.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <ledge/math.hpp>
#include <limits>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ledge {
class SceneDocument;
}

namespace ledge::scene {

/// What is wrong with a scene. It never leaves the library.
struct Fault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// `text` in quotes, safe to print, and cut short if it is long.
std::string quote(std::string_view text);

/// Every value of a JSON text in one array, each followed by its contents.
/// Unlike a tree of maps it knows each value's parent and keeps repeated keys, and it is quicker to build.
class Document {
 public:
  enum class Kind : std::uint8_t { null, boolean, natural, real, string, list, object };

  /// A part of the string pool.
  struct Text {
    std::uint32_t offset;
    std::uint32_t size;
  };

  struct Node {
    Kind kind = Kind::null;
    std::uint32_t parent = 0;
    std::uint32_t end = 0;  ///< The index after its last descendant.
    Text key{};
    union {
      std::uint64_t natural = 0;  ///< Also a boolean.
      double real;
      Text string;
    };
  };

  explicit Document(std::string_view json);

  const Node& operator[](std::uint32_t index) const { return nodes_[index]; }
  std::size_t size() const { return nodes_.size(); }
  std::string_view text(Text text) const { return {pool_.data() + text.offset, text.size}; }

 private:
  class Builder;
  std::vector<Node> nodes_;
  std::string pool_;
};

/// One value of a document. Each getter throws a `Fault` with the key path if the value is something else.
class Value {
 public:
  using Kind = Document::Kind;

  /// Walks over the items of a list, or the members of an object.
  struct Iterator {
    const Document* document;
    std::uint32_t index;

    Value operator*() const { return {*document, index}; }
    void operator++() { index = (*document)[index].end; }
    bool operator==(const Iterator&) const = default;
  };

  Value(const Document& document, std::uint32_t index) : document_(&document), index_(index) {}

  std::uint32_t index() const { return index_; }
  bool is(Kind kind) const { return node().kind == kind; }
  std::string_view key() const { return document_->text(node().key); }
  Value parent() const { return {*document_, node().parent}; }
  Iterator begin() const { return {document_, index_ + 1}; }
  Iterator end() const { return {document_, node().end}; }
  /// The member with that key, if there is one.
  std::optional<Value> member(std::string_view key) const;

  /// The number of values in it, plus the bytes of its strings.
  std::size_t weight() const;

  /// Such as "bodies[3].shapes[0].circle".
  std::string path() const;
  /// `cause`, after the path.
  std::string locate(std::string_view cause) const { return (index_ == 0 ? "" : path() + ": ") + std::string(cause); }
  [[noreturn]] void fail(std::string_view cause) const { throw Fault(locate(cause)); }
  /// Fails with "expected <what>, not <this value>".
  [[noreturn]] void expected(std::string_view what) const;

  /// Itself, if it is a list.
  Value list() const;
  /// The items of a list of two.
  std::pair<Value, Value> two(std::string_view what) const;
  std::string_view string() const;
  /// Any number. `what` is for the fault.
  double number(std::string_view what) const;
  /// A whole number in a range. 30.0 is one too.
  std::int64_t whole(std::int64_t lowest, std::int64_t highest) const;
  /// 64 bits; -1 stands for all of them.
  std::uint64_t bits() const;

  /// The enumerator whose place in `names` this string has.
  template <class Enum>
  Enum choice(std::initializer_list<std::string_view> names) const {
    return static_cast<Enum>(place_in({names.begin(), names.size()}));
  }

  template <class T>
  T as() const {
    T result{};
    parse(*this, result);
    return result;
  }

 private:
  const Document::Node& node() const { return (*document_)[index_]; }
  std::size_t place_in(std::span<const std::string_view> names) const;

  friend void parse(Value value, bool& out);
  friend void parse(Value value, float& out);

  const Document* document_;
  std::uint32_t index_;
};

// `Value::as` and `Object::read` find these, and those for other types, by argument.
void parse(Value value, bool& out);
void parse(Value value, float& out);
void parse(Value value, int& out);
void parse(Value value, std::uint64_t& out);
void parse(Value value, std::string& out);
void parse(Value value, Vec2& out);

template <class T>
void parse(Value value, std::vector<T>& out) {
  out.clear();
  for (const Value item : value.list()) parse(item, out.emplace_back());
}

template <class T>
void parse(Value value, std::optional<T>& out) {
  parse(value, out ? *out : out.emplace());
}

/// Reads the members of an object. `finish` then refuses any that was not asked for, so no key is ever ignored.
class Object {
 public:
  explicit Object(Value value);

  Value value() const { return value_; }
  std::optional<Value> find(std::string_view key);
  /// A member that must be there.
  Value need(std::string_view key) { return need_one_of({key}); }
  /// The one member that has any of these keys, if there is one.
  std::optional<Value> find_one_of(std::initializer_list<std::string_view> keys);
  /// Likewise, when there must be one.
  Value need_one_of(std::initializer_list<std::string_view> keys);

  /// Overwrites `out` if the key is there, and says whether it is.
  template <class T>
  bool read(std::string_view key, T& out) {
    const std::optional<Value> member = find(key);
    if (member) parse(*member, out);
    return member.has_value();
  }

  /// Calls `use` with the member as a T, if the key is there.
  template <class T>
  void with(std::string_view key, std::invocable<T> auto use) {
    if (const std::optional<Value> member = find(key)) use(member->as<T>());
  }

  void finish() const;

 private:
  static constexpr std::size_t max_keys = 64;

  std::span<const std::string_view> asked() const { return {asked_.data(), asked_count_}; }
  std::vector<Value> unread() const;

  Value value_;
  std::uint64_t read_ = 0;  // A bit for each member, by place.
  std::array<std::string_view, max_keys> asked_;
  std::size_t asked_count_ = 0;
};

/// Checks the optional "properties", which are the game's own, and says whether there are any.
inline bool check_properties(Object& object) {
  const std::optional<Value> properties = object.find("properties");
  if (properties && !properties->is(Value::Kind::object)) properties->expected("an object");
  return properties.has_value();
}

}  // namespace ledge::scene

/// The name by which public headers know a document. Were they to name `ledge::scene`, a game that uses the namespace
/// `ledge` could have no variable called `scene`.
class ledge::SceneDocument : public scene::Document {
 public:
  using Document::Document;
};
