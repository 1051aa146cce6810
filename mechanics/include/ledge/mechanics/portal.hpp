// Portals: doorways that join two places of a world.
#pragma once

#include <ledge/world.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace ledge {

/// Names a pair of mouths.
using PortalId = Id<struct PortalTag>;

/// One end of a portal. Put it on the surface of a wall, or in the open.
struct Mouth {
  Vec2 position{0, 0};  ///< Of its middle, in the world.
  float angle = 0;      ///< The direction that it faces, out of its wall, in radians.
  BodyId body{};        ///< The body that it moves with, if any. The portal is removed with that body.

  /// The direction that it faces, of unit length.
  Vec2 normal() const { return Rotation::of(angle) * Vec2{1, 0}; }
};

/// Picks one of a portal's mouths.
enum class PortalEnd : std::uint8_t { a, b };

/// How bodies get from one mouth to the other.
enum class PortalMode : std::uint8_t {
  seamless,  ///< Through a hole with solid rims, colliding on both sides on the way.
  instant,   ///< A body that touches the front of a mouth reappears in front of the other.
};

/// A new portal.
struct PortalDef {
  Mouth a{};
  Mouth b{};
  float width = 0;  ///< Of each mouth, from rim to rim. It must be given.
  PortalMode mode = PortalMode::seamless;
  /// Only bodies with a solid shape of one of these categories pass. The rest meet the wall, if there is one.
  std::uint64_t mask = all_categories;
  bool open = true;  ///< A closed portal keeps its place and does nothing.
  /// Instant mode: how far in front of the exit the body's centre reappears. It is never so near as to touch the mouth.
  float offset = 0;
  float cooldown = 0;           ///< Instant mode: the seconds of simulated time before that body may pass again.
  std::uint64_t user_data = 0;  ///< Yours. It is saved with the world.
  float max_speed = unlimited;  ///< A body that crosses faster is slowed to this, which bounds an endless fall.
};

/// Why a mouth does not fit on a surface.
enum class Misfit : std::uint8_t {
  none,
  no_surface,  ///< The ray started inside, or hit a sensor, an image or a shape of another category.
  too_narrow,  ///< The flat part of the surface is narrower than the mouth. A round one has none.
  obstructed,  ///< Something that stands on the surface leaves too little of it.
  occupied,    ///< Another mouth does.
};

/// Where a mouth fits, or why it does not.
struct MouthFit {
  Mouth mouth{};
  Misfit misfit = Misfit::none;

  explicit operator bool() const { return misfit == Misfit::none; }
};

/// A body changed sides. Jointed bodies do so together, each with its own event.
struct Crossing {
  PortalId portal{};
  PortalEnd entry = PortalEnd::a;  ///< The mouth that it went into.
  BodyId body{};
  std::uint64_t portal_data = 0;  ///< The portal's user data.
  std::uint64_t body_data = 0;    ///< The body's user data.
  Transform map{};                ///< From where it was to where it is now. Apply it to a camera that follows.
  float turn = 0;                 ///< The angle of `map`, in radians.
  Pose previous_pose{};           ///< Its pose before the step, mapped: interpolate from this one, and nothing smears.
};

/// A body that is partly or wholly behind a mouth. Draw `body` only in front of `entry`, and `image` only in front
/// of `exit`.
struct Passage {
  PortalId portal{};
  BodyId body{};
  BodyId image{};  ///< What stands for it at the other mouth.
  Mouth entry{};
  Mouth exit{};
  bool is_in_mouth = false;  ///< False while it is only about to enter, or is beside the mouth.
};

/// Where a ray that may go through portals ends.
struct PortalHit {
  std::optional<Hit> hit{};  ///< `fraction` is of the whole ray. An image's hit names its source.
  Ray last_leg{};            ///< From the last exit, or the ray's start, to the hit or the ray's end.
  int crossings = 0;         ///< The number of portals that it went through.
};

/// The portals of a world: `world.add<Portals>()`.
class LEDGE_VISIBLE Portals final : public Module {
 public:
  /// A ray stops at the next mouth after this many crossings.
  static constexpr int max_ray_crossings = 64;

  explicit Portals(World& world);
  ~Portals() override;

  /// Opens a two-way pair of mouths.
  PortalId add(const PortalDef& def);
  /// Removes a portal. A body in it is left whole and clear of the wall, on the side of its centre.
  void remove(PortalId portal);
  /// Moves one mouth at once, or hands it to another body. Bodies in the portal are let go as by `remove`.
  void place(PortalId portal, PortalEnd end, const Mouth& mouth);
  /// Opens a portal, or closes it and lets bodies go as `remove` does.
  void set_open(PortalId portal, bool open);
  /// Sets who may pass. A body that is already in a mouth finishes its passage.
  void set_mask(PortalId portal, std::uint64_t mask);
  /// Sets `PortalDef::max_speed`.
  void set_max_speed(PortalId portal, float speed);
  /// Finds where one mouth could be placed on the surface that a ray hit, sliding it by up to half its width from
  /// edges, corners and other mouths. It must lie wholly on shapes with a category in `surfaces`. Nothing is changed.
  MouthFit fit(PortalId portal, PortalEnd end, const Hit& hit, std::uint64_t surfaces = all_categories) const;

  /// Whether the id names a portal. This is never an error.
  bool contains(PortalId portal) const;
  /// Replaces `out` with every portal, by index.
  void portals(std::vector<PortalId>& out) const;
  /// Whether this module made the body, to bear the rims of a mouth that has none of its own. This is never an error.
  bool owns_body(BodyId body) const;
  /// Whether the shape is a rim. This is never an error.
  bool owns_shape(ShapeId shape) const;
  /// Its settings, with the mouths where they are now.
  PortalDef def(PortalId portal) const;
  /// The map from behind `entry` to in front of the other mouth: exit, times half a turn, times entry's inverse.
  Transform map(PortalId portal, PortalEnd entry) const;

  /// The crossings of the last step. They stay valid until the next step or restore.
  std::span<const Crossing> crossings() const;
  /// Replaces `out` with every body that has an image now. A body may be in two mouths at once.
  void passages(std::vector<Passage>& out) const;
  /// The first thing on a ray that goes through the open portals that it meets from the front.
  /// If `legs` is given, it is replaced with each straight part of the way.
  PortalHit cast_ray(const Ray& ray, const QueryFilter& filter = {}, std::vector<Ray>* legs = nullptr) const;

  std::string_view name() const override { return "portals"; }
  /// Closest to the solver: it needs the velocities that other modules set, and they need bodies mapped.
  int priority() const override { return 100; }
  void before_step(float dt) override;
  void pre_solve(Contact& contact) override;
  bool accept_hit(const PendingHit& hit) const override;
  bool accept_overlap(const PendingOverlap& overlap) const override;
  void after_step(float dt) override;
  void origin_shifted(Vec2 origin) override;
  void draw(DebugDraw& draw) const override;
  std::uint32_t save_version() const override { return 2; }
  void save(Writer& out) const override;
  [[nodiscard]] bool restore(Reader& in) override;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ledge
