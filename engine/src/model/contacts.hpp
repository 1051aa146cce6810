// What the world keeps for each pair of pieces whose broadphase boxes overlap.
#pragma once

#include <ledge/error.hpp>
#include <ledge/geometry.hpp>

#include "base/table.hpp"
#include "geometry/convex.hpp"

namespace ledge {

// A manifold in the form that the solver wants. Arms run from a body's centre of mass to a point: `along` is
// an arm's part along the tangent and `depth` its part along the normal. Points are in a fixed order along
// the tangent, which lets impulses carry over from step to step without naming the features that touch.
struct alignas(64) ContactRecord {
  static constexpr float not_touching = -1e-30f;  // As a total impulse: so small that any push makes it positive.

  struct Plane {
    Vec2 normal{0, 0};
    float depth_a = 0, depth_b = 0;
  } plane;
  struct Point {
    float along_a = 0, along_b = 0;
    float separation = vast;  // Vast for a missing point.
    float material = 0;       // Friction in the first point, restitution in the second.
  } first, second;
  struct Impulses {
    float first = 0, second = 0, friction = 0;  // Of the last substep.
    float total = not_touching;                 // Along the normal, over the last step.
  } impulses;

  // Whether it touched, which the sign of the total impulse tells, and whether it also bore a load.
  bool touches() const { return impulses.total >= 0; }
  bool pushed() const { return impulses.total > 0; }
  void set_touching(bool touching) { impulses.total = touching ? 0 : not_touching; }
  float separation() const { return glm::min(first.separation, second.separation); }
};

// What few contacts need, kept apart from the rest.
struct alignas(32) ContactExtras {
  struct Settings {
    float surface_speed = 0;
    float max_friction = unlimited;  // A force.
    float rolling = 0;               // The resisting torque over the normal force.
    float unused = 0;
  } settings;
  struct Impulses {
    float rolling = 0;         // Of the last substep.
    float total_friction = 0;  // Over the last step.
    float unused[2] = {};
  } impulses;
};

// Contacts of one colour share no dynamic body, so they can be solved side by side.
inline constexpr u32 color_count = 24;
inline constexpr u32 split_color = color_count;  // Left over: each is solved on its own copies of the bodies.
inline constexpr u32 no_color = 32;              // Not solved.

// A contact's entry in its bucket: what the kernels stream through.
struct alignas(32) Pair {
  enum State : u32 {
    one_point = 1,
    two_points = 2,
    points = one_point | two_points,
    color_shift = 2,
    color_bits = 63 << color_shift,
    idle = no_color << color_shift,
    rich = 1 << 17,    // It has `ContactExtras` in this step.
    fixed_a = 1 << 8,  // That side is static or kinematic.
    fixed_b = 1 << 9,
    moving_a = 1 << 10,  // That side is kinematic.
    moving_b = 1 << 11,
    image = 1 << 12,    // A side is an image.
    swept = 1 << 13,    // It gets points ahead of an impact.
    seamed = 1 << 14,   // A piece may have internal edges, so a new normal needs a second look.
    special = 1 << 15,  // It has hooks, rare materials or detailed reports.
    clean = 1 << 18,    // The normal in its record has been checked against the internal edges.
    dozing = 1 << 16,   // Neither body was awake when last seen: it is parked after one more look.
  };

  u32 piece_a = 0, piece_b = 0;  // Piece a has no fewer corners than b, or else is the sensor.
  u32 body_a = 0, body_b = 0;
  struct Tail {
    u32 contact = 0;
    u32 state = idle;
    float friction = 0, restitution = 0;
  } tail;

  bool has(u32 flag) const { return (tail.state & flag) != 0; }
  void set(u32 flag, bool on) { tail.state = on ? tail.state | flag : tail.state & ~flag; }
  u32 point_count() const { return tail.state & points; }
  void set_point_count(u32 count) { tail.state = (tail.state & ~points) | count; }
  u32 color() const { return (tail.state & color_bits) >> color_shift; }
  void set_color(u32 color) { tail.state = (tail.state & ~color_bits) | color << color_shift; }
  u32 body(u32 side) const { return side == 0 ? body_a : body_b; }
  // Against the level, the dynamic side.
  u32 loose_side() const { return has(fixed_a) ? 1 : 0; }
  u32 piece(u32 side) const { return side == 0 ? piece_a : piece_b; }
};

// Pairs are sorted by the kernel that they need: the digits are the most corners of each side.
enum class Bucket : u8 { c11, c21, c41, c81, c22, c42, c82, c33, boxes, c44, c55, c66, c88, sensors, parked };
inline constexpr u32 solid_buckets = static_cast<u32>(Bucket::sensors);
inline constexpr u32 bucket_count = solid_buckets + 2;

struct ContactLink {
  enum Flag : u8 {
    touching = 1,
    reported = 2,  // Its touch counts towards a begin event, so an end is owed.
    disabled = 4,  // By a hook, in the last step that saw it.
    hooked = 8,    // A hook may have stored a word.
    unsure = 16,   // Within the narrowphase only: it is waiting for a second look.
  };

  std::array<u32, 2> next{}, previous{};  // Edges in the lists of its two pieces.
  u32 index = 0;                          // In its bucket.
  Bucket bucket{};
  Bucket home{};  // Its bucket while awake.
  u8 flags = 0;
  u8 unused = 0;

  bool has(u8 flag) const { return (flags & flag) != 0; }
  void set(u8 flag, bool on) { flags = on ? flags | flag : flags & ~flag; }
};

struct Contacts {
  Memory* memory;
  Table<ContactLink> links{memory};
  Array<ContactRecord> records{memory};
  Array<ContactExtras> extras{memory};  // Only as long as rich contacts have needed.
  std::array<Array<Pair>, bucket_count> buckets = array_of<Array<Pair>, bucket_count>(memory);
  std::array<Array<u32>, limits::modules + 1> words = array_of<Array<u32>, limits::modules + 1>(memory);  // By hook.
  Array<u32> colors{memory};   // By body: a bit for each colour in use.
  bool solved_changed = true;  // For the solver's caches.

  Array<Pair>& bucket(Bucket which) { return buckets[static_cast<u32>(which)]; }
  Pair& pair(u32 contact) { return bucket(links[contact].bucket)[links[contact].index]; }
  const Pair& pair(u32 contact) const { return buckets[static_cast<u32>(links[contact].bucket)][links[contact].index]; }

  void move_to(u32 contact, Bucket to);
  // Takes it out of its bucket.
  void unlist(u32 contact);
  // Gives it the lowest colour that its dynamic bodies have free.
  void give_color(Pair& pair);
  // Likewise for these contacts, which it reorders.
  void give_colors(std::span<u32> joining);
  void take_color(Pair& pair);
  // Forgets its points, impulses and words.
  void clear_points(Pair& pair);

  // Its manifold in the world, given where body a's centre of mass was when it was found.
  Manifold manifold(const Pair& pair, Vec2 center_a) const;
  void set_manifold(Pair& pair, const Manifold& manifold, Vec2 center_a, Vec2 center_b);

  auto fields() { return std::tie(links, records, extras, buckets, words, colors); }
};

// Where body b's centre of mass is from a's, as the record's arms have it. For a contact that is made ahead of
// an impact, that is at the impact.
inline Vec2 offset_of(const ContactRecord& record) {
  const Vec2 normal = record.plane.normal;
  return (record.plane.depth_a - record.plane.depth_b) * normal +
         (record.first.along_a - record.first.along_b) * tangent_of(normal);
}

// Moves the impulses to where they belong once a contact has `count` points instead of `had`, which is not zero.
inline void carry_impulses(ContactRecord& record, u32 had, u32 count) {
  ContactRecord::Impulses& impulses = record.impulses;
  if (had == 2 && count == 1) {
    impulses.first += std::exchange(impulses.second, 0.f);
  } else if (had == 1 && count == 2 && record.second.separation < record.first.separation) {
    std::swap(impulses.first, impulses.second);
  }
}

}  // namespace ledge
