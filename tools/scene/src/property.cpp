// The game's own values in a scene file.
#include <ledge/scene.hpp>

#include "document.hpp"

namespace ledge {

using scene::Value;

Property Property::operator[](std::string_view name) const {
  if (!*this || !Value(*document_, node_).is(Value::Kind::object)) return {};
  const std::optional<Value> member = Value(*document_, node_).member(name);
  return member ? Property(*document_, member->index()) : Property();
}

void Property::items(std::vector<Property>& out) const {
  out.clear();
  if (!*this) return;
  for (const Value item : Value(*document_, node_)) out.emplace_back(*document_, item.index());
}

std::string_view Property::name() const { return *this ? Value(*document_, node_).key() : std::string_view(); }

std::string_view Property::text() const {
  return *this && Value(*document_, node_).is(Value::Kind::string) ? Value(*document_, node_).string()
                                                                   : std::string_view();
}

double Property::number(double fallback) const {
  if (!*this) return fallback;
  const scene::Document::Node& node = (*document_)[node_];
  return node.kind == Value::Kind::natural ? static_cast<double>(node.natural)
         : node.kind == Value::Kind::real  ? node.real
                                           : fallback;
}

bool Property::flag(bool fallback) const {
  return *this && Value(*document_, node_).is(Value::Kind::boolean) ? (*document_)[node_].natural != 0 : fallback;
}

Vec2 Property::point(Vec2 fallback) const {
  std::vector<Property> pair;
  items(pair);
  if (pair.size() != 2 || !Value(*document_, node_).is(Value::Kind::list)) return fallback;
  return {pair[0].number(fallback.x), pair[1].number(fallback.y)};
}

}  // namespace ledge
