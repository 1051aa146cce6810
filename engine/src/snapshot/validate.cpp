#include "snapshot/validate.hpp"

namespace ledge {

std::string_view find_fault(const Model& model) {
  const auto sized = [](const auto& table, const auto&... arrays) {
    return table.size() > 0 && ((arrays.size() == table.size()) && ...);
  };
  const Pieces& pieces = model.pieces;
  const bool consistent =
      sized(model.bodies.info, model.bodies.motion, model.contacts.colors) && sized(model.shapes) &&
      sized(pieces.info, pieces.local, pieces.placed, pieces.rest, pieces.bounds, model.broadphase.proxies) &&
      sized(model.contacts.links, model.contacts.records) && sized(model.joints.info, model.joints.records);
  return consistent ? "" : "its tables differ in length";
}

}  // namespace ledge
