// Names the objects of a document in a way that saved scenes can keep.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "document.hpp"

namespace ledge::scene {

/// An object's address is the 64-bit FNV-1a hash of its key path, such as ".script[2].add.bodies[0]".
/// It depends on the text alone, and not on how a parser lays that out.
class Addresses {
 public:
  explicit Addresses(const Document& document);

  std::uint64_t of(std::uint32_t node) const;
  std::optional<std::uint32_t> node_at(std::uint64_t address) const;
  /// For saved scenes of version 1, which numbered every value of the text in order. Empty unless it is an object.
  std::optional<std::uint32_t> nth_value(std::uint32_t number) const;

 private:
  struct Entry {
    std::uint64_t address;
    std::uint32_t node;
    std::uint32_t number;  ///< Of values before it in the text.
  };

  void visit(Value value, std::uint64_t address, std::uint32_t& count);

  std::vector<Entry> in_order_;
  std::vector<Entry> by_address_;
};

}  // namespace ledge::scene
