// What the world keeps for each shape, and for each of the convex pieces that shapes are made of.
#pragma once

#include <ledge/shape.hpp>

#include "base/table.hpp"
#include "geometry/exposure.hpp"

namespace ledge {

struct ShapeInfo {
  enum Flag : u8 { sensor = 1, report_touch = 2, report_hit = 4, report_impulse = 8, sees_sensors = 16 };

  u64 user_data = 0;
  u64 category = 0;
  u64 mask = 0;
  std::int32_t group = 0;
  u16 hooks = 0;  // Bit 0 for the lambdas, and bit i + 1 for module i.
  u8 flags = 0;
  ShapeKind kind{};
  Material material{};
  u32 body = 0;    // 0 in a free row.
  u32 source = 0;  // The shape that an image's shape copies.
  u32 piece_count = 0;
  u32 first_piece = 0;
  u32 next = 0, previous = 0;
  float density = 0;
  u32 tile_kind = 0;  // Its row in `TileMaps::kinds`, which an image's copy shares.

  bool has(u8 flag) const { return (flags & flag) != 0; }
  void set(u8 flag, bool on) { flags = on ? flags | flag : flags & ~flag; }
  Filter filter() const { return {category, mask, group}; }
};

// Two corners. A piece's unused corners repeat its first, so kernels need not know how many it has.
struct Corners {
  Vec2 first{0, 0}, second{0, 0};
};

// A piece in its body's frame.
struct alignas(16) LocalPiece {
  struct Head {
    float radius = 0;
    float margin = 0;  // How far it may move within its broadphase box.
    float count = 1;
    u32 body = 0;
  } head;
  Corners corners01, corners23;
};

// A piece as it stands in the world, with its corners relative to `head.center`. Most pieces need only this line.
struct alignas(64) PlacedPiece {
  struct Head {
    Vec2 center{0, 0};  // Its body's centre of mass.
    float radius = 0;
    float count = 1;
  } head;
  Corners corners01, corners23;
  Aabb box;  // Its box in the broadphase.
};

// Kept only for pieces of more than four corners.
struct alignas(32) MoreCorners {
  Corners corners45, corners67;
};

struct PieceInfo {
  static constexpr u32 unknown = 0;  // Values of `exposure` that name no row.
  static constexpr u32 whole = absent;
  enum Flag : u8 {
    box = 1,        // It is a rectangle.
    requeried = 2,  // The next search will report its old pairs too.
    unpaired = 4,   // Its body was made asleep. It has no contacts with other sleepers or static pieces until it wakes.
  };

  u32 shape = 0;  // 0 in a free row.
  u32 body = 0;
  u32 first_contact = 0;  // An edge.
  u8 count = 1;
  u8 flags = 0;
  u16 unused = 0;
  u32 exposure = unknown;
  u32 awake_index = absent;
  u32 next = 0, previous = 0;
};

struct Pieces {
  Memory* memory;
  Table<PieceInfo> info{memory};
  Array<LocalPiece> local{memory};
  Array<PlacedPiece> placed{memory};
  Array<MoreCorners> more_local{memory}, more_placed{memory};  // Empty until some piece needs them.
  Array<Aabb> bounds{memory};                                  // Tight.
  Array<u32> awake{memory};
  Array<u32> requeried{memory};
  Table<Exposure> exposures{memory};  // Worked out when a contact first needs one.
  u32 unpaired = 0;                   // Pieces with that flag.
  u32 known_exposures = 0;            // Pieces whose `exposure` is not `unknown`.

  Convex in_body(u32 piece) const { return convex_of(local[piece], more_local, piece); }

  // In the world, relative to `origin`.
  Convex in_world(u32 piece, Vec2 origin = {0, 0}) const {
    return shifted(convex_of(placed[piece], more_placed, piece), placed[piece].head.center - origin);
  }

  static Convex convex_of(const auto& row, const Array<MoreCorners>& more, u32 piece) {
    const bool large = row.head.count > 4;
    const std::array corners{row.corners01, row.corners23, large ? more[piece].corners45 : row.corners01,
                             large ? more[piece].corners67 : row.corners01};
    return {std::bit_cast<decltype(Convex::points)>(corners), static_cast<int>(row.head.count), row.head.radius};
  }

  auto fields() {
    return std::tie(info, local, placed, more_local, more_placed, bounds, awake, requeried, exposures, unpaired,
                    known_exposures);
  }
};

}  // namespace ledge
