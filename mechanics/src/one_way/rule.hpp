// The one-way rule: which meetings of a body with a ledge are solid. Contacts, hits and casts all come here.
#pragma once

#include "common/pieces.hpp"
#include "common/table.hpp"
#include "one_way/face.hpp"

#include <cstdint>
#include <mutex>
#include <optional>
#include <vector>

namespace ledge::one_way {

/// A one-way shape.
struct Ledge {
  ShapeId id{};
  BodyId body{};
  Vec2 direction{0, 1};  ///< Of unit length.
  float tolerance = 0;
  std::uint32_t fixed_in_world = 0;

  /// `direction`, in the world.
  Vec2 up(const World& world) const {
    return fixed_in_world ? direction : world.body(body).transform().rotation * direction;
  }
};

/// A body on its way through what it stood on, until it is so deep that the ordinary rule lets it pass.
struct Drop {
  BodyId id{};
  BodyId ground{};    ///< The body that it stood on.
  Vec2 start{0, 0};   ///< Where its centre was, in the ground's frame.
  Vec2 normal{0, 1};  ///< Out of the ground, in the ground's frame.
  float tolerance = 0;
  float age = 0;  ///< Seconds.

  /// How far it has gone into the ground.
  float depth(const World& world) const {
    return dot(start - world.body(ground).transform().inverse() * world.body(id).center(), normal);
  }
};

/// What `OneWayDef` leaves open.
struct Defaults {
  /// The sign of y that is up, if gravity had been turned over when the module was added. Zero for the world's own.
  std::int32_t up = 0;
};

/// In slops. A drop opens the faces that are this near to the body's feet, and is over one slop further down, where
/// the ordinary rule takes the body to be passing.
inline constexpr float drop_reach = resting_gap + 1;

/// What a contact remembers in its word.
enum class Verdict : std::uint32_t {
  clear,    ///< Not solid in this step, and open to judgement in the next.
  held,     ///< Solid.
  passing,  ///< Inside the ledge, and untouched until it is out.
  beside,   ///< Not solid in this step, but on the solid side: the next piece bears it, however deep it is.
};

/// A piece of a body near a piece of a ledge, as both stand at the start of a step or a cast.
struct Meeting {
  BodyId visitor{};
  ShapeId visitor_shape{};
  Convex visitor_piece{};
  Convex ledge_piece{};
  Vec2 normal{0, 0};  ///< Out of the ledge, where they meet or will.
  Vec2 point{0, 0};
  float separation = 0;
  /// What the contact remembers. Hits and casts have no word, and go by the visitor's last contacts.
  std::optional<Verdict> before{};
};

/// Holds the ledges and drops of a world, and judges meetings. `judge` may be called from several threads.
class Rule {
 public:
  explicit Rule(const World& world) : ledges(world.allocator()), drops(world.allocator()), world_(&world) {}

  /// Whether `ledge` is one-way to `visitor`. A loose ledge, such as a raft, still rests on the level.
  bool applies(const Ledge& ledge, BodyId visitor) const;
  /// Whether a contact that was solid stays so, without a closer look.
  bool keeps_holding(const Ledge& ledge, BodyId visitor, Vec2 normal) const;
  /// Whether a meeting is solid. At a join between pieces it may straighten `meeting.normal`.
  Verdict judge(const Ledge& ledge, Meeting& meeting) const;

  void save(Writer& out) const;
  [[nodiscard]] bool restore(Reader& in);

  Defaults defaults;
  IdTable<Ledge> ledges;
  IdTable<Drop> drops;

 private:
  struct Footing {
    bool on_this_ledge = false;  // It rested on this ledge, with this normal.
    float sinking = 0;           // The deepest overlap with anything that it rested on with this normal.
  };

  bool is_dropping(const Meeting& meeting, const Face& face) const;
  Footing footing(const Ledge& ledge, const Meeting& meeting) const;
  std::optional<Vec2> surface_beyond(const Ledge& ledge, const Meeting& meeting, const Face& face) const;
  bool is_partway_through(BodyId visitor, const Face& face, float allowance) const;

  const World* world_;
  mutable std::mutex scratch_mutex_;
  mutable PieceWalker walker_;
  mutable std::vector<Proximity> near_;
  mutable std::vector<ShapeId> at_level_;
  mutable std::vector<Touch> touches_;
};

}  // namespace ledge::one_way
