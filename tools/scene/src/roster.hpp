// Which id each object of a scene file was given.
#pragma once

#include <array>
#include <cstdint>
#include <ledge/ledge.hpp>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "addresses.hpp"
#include "document.hpp"

namespace ledge::scene {

/// The things of one kind that a scene has made, in order, removed ones included.
template <class Id>
class Register {
 public:
  struct Entry {
    Id id;
    std::uint64_t address;  ///< Of the object in the document that it was made from.
    std::uint32_t node;     ///< That object. Files do not hold this.

    friend void list_columns(Columns& column, Entry& entry) {
      column("id", entry.id);
      column("address", entry.address);
    }
    friend bool operator==(const Entry& a, const Entry& b) { return a.id == b.id && a.address == b.address; }
  };

  Register(const Document& document, const Addresses& addresses) : document_(&document), addresses_(&addresses) {}

  const std::vector<Entry>& entries() const { return entries_; }

  void add(Id id, std::uint32_t node) {
    numbers_[key(id)] = entries_.size();
    entries_.push_back({id, addresses_->of(node), node});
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

  /// A member of the object that it was made from.
  std::optional<Value> member(Id id, std::string_view name) const {
    const std::optional<std::uint32_t> from = node(id);
    return from ? Value(*document_, *from).member(name) : std::nullopt;
  }

  void save(Writer& out, std::string_view table) const { out.write_rows(table, entries_); }

  bool restore(Reader& in, std::string_view table) {
    if (!(in.version() == 1 ? read_version_1(in) : in.read_rows(table, restored_))) return false;
    if (restored_ == entries_) return true;
    entries_.clear();
    numbers_.clear();
    latest_.clear();
    for (const Entry& entry : restored_) {
      const std::optional<std::uint32_t> from = addresses_->node_at(entry.address);
      if (!from) return false;
      add(entry.id, *from);
    }
    return true;
  }

 private:
  bool read_version_1(Reader& in) {
    std::vector<std::array<std::uint32_t, 3>> saved;  // An id's index and generation, and the number of a value.
    if (!in.read(saved)) return false;
    restored_.clear();
    for (const auto& [index, generation, number] : saved) {
      const std::optional<std::uint32_t> from = addresses_->nth_value(number);
      if (!from) return false;
      restored_.push_back({{index, generation}, addresses_->of(*from), *from});
    }
    return true;
  }

  static std::uint64_t key(Id id) { return std::uint64_t{id.generation} << 32U | id.index; }

  std::string_view text(std::uint32_t node, std::string_view key) const {
    const std::optional<Value> member = Value(*document_, node).member(key);
    return member && member->is(Value::Kind::string) ? member->string() : std::string_view();
  }

  const Document* document_;
  const Addresses* addresses_;
  std::vector<Entry> entries_;
  std::vector<Entry> restored_;
  std::unordered_map<std::uint64_t, std::size_t> numbers_;
  std::unordered_map<std::string_view, Id> latest_;
};

/// A scene's ids and the progress of its script. It is a module so that snapshots cover them.
struct Roster final : Module {
  Roster(World& /*world*/, const Document& document)
      : root(document, 0),
        addresses(document),
        bodies(document, addresses),
        shapes(document, addresses),
        joints(document, addresses),
        portals(document, addresses) {}

  std::string_view name() const override { return "scene"; }
  std::uint32_t save_version() const override { return 2; }

  void save(Writer& out) const override {
    out.write_row("actions_done", actions_done);
    bodies.save(out, "bodies");
    shapes.save(out, "shapes");
    joints.save(out, "joints");
    portals.save(out, "portals");
  }

  bool restore(Reader& in) override {
    return (in.version() == 1 ? in.read(actions_done) : in.read_row("actions_done", actions_done)) &&
           bodies.restore(in, "bodies") && shapes.restore(in, "shapes") && joints.restore(in, "joints") &&
           portals.restore(in, "portals");
  }

  Value root;
  Addresses addresses;
  Register<BodyId> bodies;
  Register<ShapeId> shapes;  ///< Only those with a name, a colour or properties.
  Register<JointId> joints;
  Register<PortalId> portals;
  std::uint64_t actions_done = 0;
};

}  // namespace ledge::scene
