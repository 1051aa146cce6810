// The bodies that a platform's next move may push, with all that holds them, written as a `Squeeze`.
#pragma once

#include "common/pieces.hpp"
#include "platform/record.hpp"
#include "platform/squeeze.hpp"

#include <limits>
#include <span>
#include <vector>

namespace ledge::platform {

/// Floods from a platform through dynamic bodies, by near contacts, joints and images.
class SqueezeBuilder {
 public:
  /// The move to try.
  struct Trial {
    BodyId platform{};
    Motion move{};             ///< Longer than the step's, to see a pinch coming.
    float stretch = 1;         ///< How many times longer.
    float length = 0;          ///< Of `move`, where it pushes.
    bool others_close = true;  ///< Whether other kinematic bodies may close in.
    /// The flood stops after this many bodies, or all that the platform pushes itself if those are more. Those that
    /// it has reached beyond them are held by nothing.
    std::size_t most_bodies = std::numeric_limits<std::size_t>::max();
  };

  /// A dynamic body, or an image of one.
  struct Member {
    BodyId body{};
    std::uint32_t mover = 0;  ///< In the squeeze. An image shares its source's.
    Vec2 center{0, 0};
    Rotation to_source{};  ///< From the world at an image to the world at its source.
    Vec2 push{0, 0};       ///< Its displacement if it simply went along with the platform.
  };

  /// What a row of the squeeze stands for. Rows of friction have none.
  struct Link {
    std::uint32_t row = 0;
    std::uint32_t mover = 0;
    std::uint32_t other_mover = Squeeze::fixed;
    BodyId other{};
    ShapeId other_shape{};  ///< Null for a joint.
    Vec2 point{0, 0};
    float overlap = 0;  ///< That there is already.
  };

  SqueezeBuilder(const World& world, const Fleet& fleet) : world_(&world), fleet_(&fleet) {}

  /// Writes the problem for a trial. False if the platform pushes nothing.
  bool gather(const Trial& trial, Squeeze& squeeze);

  /// Whether the last `gather` left nothing out.
  bool is_whole() const { return expanded_ == members_.size(); }
  /// The members of the last `gather`, nearest the platform first.
  std::span<const Member> members() const { return members_; }
  /// Its links.
  std::span<const Link> links() const { return links_; }

 private:
  // One side of a row: a member, or something whose motion is given.
  struct Side {
    BodyId body{};
    std::uint32_t mover = Squeeze::fixed;
    Vec2 origin{0, 0};
    Rotation to_source{};
    Motion move{};
    float giving = 1;  // The share of `move` that can be counted on to make room.
  };
  // What a row measures: how far `b` moves from `a` along `axis`, plus `turn` times how far it turns from it.
  struct Measure {
    Vec2 point_a{0, 0};
    Vec2 point_b{0, 0};
    Vec2 axis{0, 0};
    float turn = 0;
  };

  const Member* find(BodyId body) const;
  Member enlist(BodyId body, Vec2 push);
  Side side_of(BodyId body, Vec2 push);
  void add_contacts(const Member& member);
  bool look_again(const Convex& piece, Vec2 closing, Proximity& near);
  std::uint32_t add_row(Squeeze::Kind kind, const Side& a, const Side& b, const Measure& measure, float gap,
                        float friction = 0);

  void add_joints(BodyId body, Vec2 push);
  void add_joint_row(Squeeze::Kind kind, const Side& a, const Side& b, const Measure& measure, float gap = 0);
  void add_limits(const Side& a, const Side& b, const Measure& measure, float coordinate, const Limits& limits);

  const World* world_;
  const Fleet* fleet_;
  Squeeze* squeeze_ = nullptr;
  Trial trial_{};
  std::vector<Member> members_;
  std::size_t expanded_ = 0;              // The members before this one have all their rows.
  std::vector<std::uint32_t> member_of_;  // By the index of a body. It is never cleared, so `find` checks it.
  std::vector<Link> links_;
  std::vector<BodyId> images_;
  PieceWalker walker_;
  std::vector<Proximity> second_look_;
  std::vector<JointId> joints_;
};

}  // namespace ledge::platform
