// Which id each object of a scene file was given.
#pragma once

#include <cstdint>
#include <ledge/ledge.hpp>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "document.hpp"

namespace ledge::scene {

/// The things of one kind that a scene has made, in order, removed ones included.
template <class Id>
class Register {
 public:
  struct Entry {
    Id id;
    std::uint32_t node;  ///< The object in the document that it was made from.

    friend bool operator==(const Entry&, const Entry&) = default;
  };

  explicit Register(const Document& document) : document_(&document) {}

  const std::vector<Entry>& entries() const { return entries_; }

  void add(Id id, std::uint32_t node) {
    numbers_[key(id)] = entries_.size();
    entries_.push_back({id, node});
    if (const std::string_view given = text(node, "name"); !given.empty()) latest_[given] = id;
  }

  /// The last one that was given this name, or null.
  Id find(std::string_view name) const {
    const auto found = latest_.find(name);
    return found == latest_.end() ? Id{} : found->second;
  }

  std::optional<std::size_t> number(Id id) const {
    const auto found = numbers_.find(key(id));
    return found == numbers_.end() ? std::nullopt : std::optional(found->second);
  }

  /// The object in the document that it was made from.
  std::optional<std::uint32_t> node(Id id) const {
    const std::optional<std::size_t> place = number(id);
    return place ? std::optional(entries_[*place].node) : std::nullopt;
  }

  /// A string member of the object that it was made from, or empty.
  std::string_view text(Id id, std::string_view member) const {
    const std::optional<std::size_t> place = number(id);
    return place ? text(entries_[*place].node, member) : std::string_view();
  }

  void save(Writer& out) const { out.write(entries_); }

  bool restore(Reader& in) {
    if (!in.read(restored_)) return false;
    if (restored_ == entries_) return true;
    entries_.clear();
    numbers_.clear();
    latest_.clear();
    for (const Entry& entry : restored_) {
      if (entry.node >= document_->size() || !Value(*document_, entry.node).is(Value::Kind::object)) return false;
      add(entry.id, entry.node);
    }
    return true;
  }

 private:
  static std::uint64_t key(Id id) { return std::uint64_t{id.generation} << 32U | id.index; }

  std::string_view text(std::uint32_t node, std::string_view key) const {
    const std::optional<Value> member = Value(*document_, node).member(key);
    return member && member->is(Value::Kind::string) ? member->string() : std::string_view();
  }

  const Document* document_;
  std::vector<Entry> entries_;
  std::vector<Entry> restored_;
  std::unordered_map<std::uint64_t, std::size_t> numbers_;
  std::unordered_map<std::string_view, Id> latest_;
};

/// A scene's ids and the progress of its script. It is a module so that snapshots cover them.
struct Roster final : Module {
  Roster(World& /*world*/, const Document& document)
      : bodies(document), shapes(document), joints(document), portals(document) {}

  std::string_view name() const override { return "scene"; }

  void save(Writer& out) const override {
    out.write(actions_done);
    bodies.save(out);
    shapes.save(out);
    joints.save(out);
    portals.save(out);
  }

  bool restore(Reader& in) override {
    return in.read(actions_done) && bodies.restore(in) && shapes.restore(in) && joints.restore(in) &&
           portals.restore(in);
  }

  Register<BodyId> bodies;
  Register<ShapeId> shapes;  ///< Only those with a name, a colour or properties.
  Register<JointId> joints;
  Register<PortalId> portals;
  std::uint64_t actions_done = 0;
};

}  // namespace ledge::scene
