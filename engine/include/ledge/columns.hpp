// Names the members of a struct, so that saved rows of it outlive changes to the struct.
#pragma once

#include <ledge/body.hpp>
#include <ledge/id.hpp>
#include <ledge/math.hpp>

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace ledge {

/// A value that is saved as its bytes. It must hold no pointer.
template <class T>
concept Plain = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>;

/// The members of a struct that files keep, each under a name. Say which with a function beside or in the struct:
///
///     friend void list_columns(ledge::Columns& column, Door& door) {
///       column("body", door.body);
///       column("opening", door.opening);
///     }
///
/// A member may be a number, a `bool`, an enum, an id, a vector, an array of such, or a struct with its own list.
/// A column that a file lacks takes the member's default, and one that the list lacks is skipped.
class Columns {
 public:
  /// What a column holds. Files store these numbers.
  enum class Type : std::uint8_t { flag, natural, integer, real, generation };

  /// A member of a struct that is known only at run time, as in a binding to another language.
  struct Member {
    std::string_view name{};
    Type type = Type::natural;
    std::size_t offset = 0;  ///< Bytes. The member must lie within the row.
    std::size_t width = 4;   ///< Bytes: 1, 2, 4 or 8. A flag has 1, a generation 4, and a real 4 or 8.
  };

  /// The columns of such a struct, for `Writer::write_table` and `Reader::read_table`.
  Columns(std::span<const std::byte> default_row, std::span<const Member> members);

  /// The columns of `Row`.
  template <Plain Row>
  static const Columns& of() {
    static const Columns columns = [] {
      Row row{};
      Columns made(std::as_bytes(std::span(&row, 1)));
      made("", row);
      made.row_ = nullptr;
      return made;
    }();
    return columns;
  }

  /// Lists a member. The columns of a nested one are named as in "hinge.position.x" and "corners.2.y".
  template <class T>
  void operator()(std::string_view name, T& member) {
    if constexpr (std::same_as<T, bool>) {
      add(name, Type::flag, &member, 1);
    } else if constexpr (std::is_enum_v<T>) {
      add(name, type_of<std::underlying_type_t<T>>(), &member, sizeof member);
    } else if constexpr (std::is_arithmetic_v<T>) {
      add(name, type_of<T>(), &member, sizeof member);
    } else {
      const std::size_t outer = enter(name);
      if constexpr (requires { std::size(member); }) {
        for (std::size_t i = 0; i < std::size(member); ++i) (*this)(std::to_string(i), member[i]);
      } else {
        list_columns(*this, member);
      }
      prefix_.resize(outer);
    }
  }
  /// Lists one bit of a member, given as a mask.
  template <std::unsigned_integral T>
  void bit(std::string_view name, T& member, std::uint64_t mask) {
    add(name, Type::flag, &member, 1, std::countr_zero(mask));
  }
  /// Lists a number that comes from the generation of an id. `World::checksum` takes `WorldDef::id_seed` out of it.
  void generation(std::string_view name, std::uint32_t& member) { add(name, Type::generation, &member, sizeof member); }

 private:
  friend struct ColumnAccess;

  explicit Columns(std::span<const std::byte> row) : row_(row.data()), defaults_(row.begin(), row.end()) {}

  template <class T>
  static constexpr Type type_of() {
    static_assert(sizeof(T) <= sizeof(std::uint64_t), "a column is at most 64 bits wide");
    if (std::is_floating_point_v<T>) return Type::real;
    return std::is_signed_v<T> && !std::same_as<T, char> ? Type::integer : Type::natural;  // `char` varies in sign.
  }
  std::size_t enter(std::string_view name);
  void add(std::string_view name, Type type, const void* member, std::size_t width, int bit = 0);

  const std::byte* row_;  // These two serve only while the list is made.
  std::string prefix_;
  std::vector<std::byte> defaults_;  // A default row.
  std::vector<std::byte> layout_;    // The name, type and place of each column.
};

/// The columns of the engine's own small structs.
template <class T, glm::qualifier Q>
void list_columns(Columns& column, glm::vec<2, T, Q>& vector) {
  column("x", vector.x);
  column("y", vector.y);
}
template <class Tag>
void list_columns(Columns& column, Id<Tag>& id) {
  column("index", id.index);
  column.generation("generation", id.generation);
}
void list_columns(Columns& column, Cell& cell);
void list_columns(Columns& column, Rotation& rotation);
void list_columns(Columns& column, Transform& transform);
void list_columns(Columns& column, Pose& pose);
void list_columns(Columns& column, Aabb& box);
void list_columns(Columns& column, Frame& frame);

}  // namespace ledge
