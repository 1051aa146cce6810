// What the Portals module keeps, and the stages that work on it.
//
// A body near a mouth is a traveller with a visit to that mouth. Close by, the visit has an image at the other mouth.
// When the body's centre goes through, the visit is beyond, and once the centre of all that is jointed to it has gone
// through too, they are mapped together and the visits change mouths.
#pragma once

#include <ledge/mechanics/portal.hpp>

#include "common/check.hpp"
#include "common/pieces.hpp"
#include "common/table.hpp"
#include "portal/aperture.hpp"

#include <array>
#include <string_view>
#include <utility>

namespace ledge::portal {

/// A body that is moved this far between steps, in metres and relative to the mouth, starts afresh. Less may be
/// a correction, such as a character's step up.
inline constexpr float teleport_distance = 1;

/// Names one mouth.
struct GateId {
  PortalId portal{};
  std::uint32_t end = 0;

  explicit operator bool() const { return static_cast<bool>(portal); }
  GateId other() const { return {portal, 1 - end}; }
  friend bool operator==(const GateId&, const GateId&) = default;
};

/// One mouth.
struct Gate {
  BodyId anchor{};            ///< The body that has its rims.
  std::uint32_t carried = 0;  ///< Whether that is the game's body, rather than one made for this mouth.
  Pose local{};               ///< In the anchor's frame.
  std::array<ShapeId, 2> rims{};
  Frame frame{};  ///< In the world, at the start or end of the latest step.
  Aperture aperture{};

  Vec2 velocity_at(Vec2 point) const { return frame.velocity + frame.angular_velocity * perp(point - aperture.origin); }
  Mouth mouth() const { return {frame.pose.position, frame.pose.angle, carried ? anchor : BodyId{}}; }
};

/// A portal.
struct Pair {
  PortalId id{};
  std::array<Gate, 2> gates{};
  std::uint64_t mask = 0;
  std::uint64_t user_data = 0;
  float offset = 0;
  float cooldown = 0;
  std::uint32_t instant = 0;
  std::uint32_t open = 0;
  std::uint32_t active = 0;   ///< Open, and on bodies that are enabled.
  std::uint32_t settled = 0;  ///< Active, and not placed anew, throughout the last step.
  float max_speed = unlimited;
};

/// Says whose rim a shape is.
struct Rim {
  ShapeId id{};
  GateId gate{};
};

enum class VisitStage : std::uint32_t {
  in_front,  ///< Its centre is in front of the mouth.
  beyond,    ///< Its centre has gone through, but it has not been mapped.
  ignored,   ///< It came from behind, and is left alone until it is clear.
};

/// A body's dealings with one mouth.
struct Visit {
  GateId gate{};  ///< Null in an unused slot.
  VisitStage stage = VisitStage::in_front;
  BodyId image{};
  GateId relay{};     ///< A further mouth that the image may enter in this step.
  Vec2 center{0, 0};  ///< The body's centre in the aperture's frame, as of `Gate::frame`.
  float gap = 0;      ///< From the mouth to all that the body covers in this step; `unlimited` when not near.
  std::uint32_t straddling = 0;  ///< Whether some piece of it was in the opening at the start of the step.

  /// Whether a point of the body, in the aperture's frame, is on the far side rather than beside the mouth.
  bool has_passed(const Aperture& aperture, Vec2 point) const {
    return point.x < 0 && (stage == VisitStage::beyond || straddling || aperture.admits(center, point));
  }
};

/// A body near mouths.
struct Traveller {
  BodyId id{};
  std::array<Visit, 4> visits{};

  const Visit* visit_to(GateId gate) const;
  Visit* visit_to(GateId gate) { return const_cast<Visit*>(std::as_const(*this).visit_to(gate)); }
  /// Its visit that is beyond, of which it has at most one.
  const Visit* beyond() const;
};

/// A body that instant portals refuse for now.
struct Cooldown {
  BodyId id{};
  float seconds = 0;
};

/// The rigid map from behind one mouth to in front of the other.
struct Link {
  Link(const Gate& entry, const Gate& exit);

  Vec2 operator()(Vec2 point) const { return to + rotation * (point - from); }
  Transform transform() const { return {(*this)({0, 0}), rotation}; }

  Vec2 from;
  Vec2 to;
  float turn;
  Rotation rotation;
};

/// The force that a body's field had before the gravity beyond a mouth was added to it for one step.
struct OwnForce {
  BodyId body{};
  Vec2 force{0, 0};
};

/// Counts the portals that have been made.
struct Newest {
  std::uint32_t generation = 0;
};

/// Where a line first enters a mouth.
struct Entry {
  GateId gate{};  ///< Null if it enters none.
  float fraction = 1;
};

/// Every portal of a world.
struct Network {
  Network(World& owner, const Module& hooks);

  // portals.cpp
  /// Starts the checks of a call on one portal.
  Check check(std::string_view call, PortalId portal, PortalEnd end = PortalEnd::a) const;

  // version_1.cpp
  [[nodiscard]] bool restore_version_1(Reader& in);

  // gates.cpp
  const Gate& gate(GateId id) const { return pairs.find(id.portal)->gates[id.end]; }
  /// Whether the mouth exists and works.
  bool is_active(GateId id) const;
  /// The portal, or null if there is none or it has lost a body and waits to be cleared away.
  const Pair* find(PortalId id) const;
  /// A mouth where its body is at this moment.
  Gate current(const Gate& stored) const;
  void mount(GateId id, const Mouth& mouth, float width);
  void unmount(GateId id);
  void add_rims(GateId id);
  void remove_rims(GateId id);
  void remove(PortalId id);
  /// Follows the mouths' bodies, and removes the portals that have lost one.
  void refresh_gates();

  // arrivals.cpp
  /// Finds the bodies that may reach a mouth in this step.
  void find_arrivals(float dt);
  /// Whether a body moves too far in a step for the search around each mouth to find it.
  bool is_fast(const ConstBody& body, float dt) const;

  // visits.cpp
  /// Begins a visit, or returns null if the body has too many.
  Visit* begin_visit(BodyId body, GateId id, VisitStage stage);
  void end_visit(BodyId body, Visit& visit);
  /// Forgets where travellers were heading, and the visits of those that were teleported or changed type.
  void check_visits();
  /// Readies the images and the gravity of what is beyond for a step, and ends the visits of those that have left.
  void prepare_visits(float dt);
  /// Takes that gravity away again.
  void restore_fields();
  /// Makes a visit's image, or moves it with the mouths.
  void place_image(BodyId body, Visit& visit);
  bool has_image(BodyId body, const Visit& visit) const;
  bool straddles(BodyId body, const Aperture& aperture);

  // closing.cpp
  /// Ends every visit to a portal, and moves the bodies out of its walls.
  void release(PortalId id);

  // assembly.cpp
  /// Fills `members` with a body and all that is jointed to it. False if something holds them to this side.
  bool gather(BodyId body, PortalId portal);
  bool is_gathered(BodyId body) const { return body.index < gathered.size() && gathered[body.index] == gathers; }
  /// Whether the members' centre of mass is through a mouth, and none of them has gone another way.
  bool is_through(GateId id) const;
  /// If a rim has cut between the members, takes them all to one side: that of most of the mass, if there is room.
  void mend(GateId id, bool is_free);
  /// How deep a body would be in static and kinematic shapes, if it were mapped.
  float depth_in_level(BodyId body, const Transform& map);

  // crossing.cpp
  /// Maps the bodies that have gone through.
  void cross_all(float dt);
  /// Sends a body through an instant portal, if it touches the mouth within `dt`.
  void cross_instantly(BodyId body, GateId id, float dt);
  /// What the gravity beyond a mouth adds to a body's own, as an acceleration.
  Vec2 extra_gravity(const ConstBody& body, const Visit& visit) const;

  // rays.cpp
  /// The first mouth on a line that lets one of these categories pass.
  Entry first_entry(const Ray& ray, std::uint64_t categories = all_categories) const;

  /// Calls `visitor` with each piece of a body's solid shapes.
  template <class Visitor>
  void for_each_piece(BodyId body, Visitor visitor) {
    walker.pieces(world, body, [&](ShapeId /*shape*/, const Convex& piece) { visitor(piece); });
  }
  /// The categories of a body's solid shapes.
  std::uint64_t categories_of(BodyId body);

  World& world;
  const Module& module;
  IdTable<Pair> pairs;
  IdTable<Rim> rims;
  IdTable<Traveller> travellers;
  IdTable<Cooldown> cooldowns;
  Newest newest;
  std::uint32_t first_free = 1;  ///< No lower index is free.
  std::pmr::vector<Crossing> crossings;

  // Scratch.
  std::vector<ShapeId> found, shapes;
  std::vector<JointId> joints;
  PieceWalker walker;
  std::vector<Touch> touches;
  std::vector<Proximity> nearby;
  std::vector<BodyMove> moves;
  std::pmr::vector<BodyId> members, pending;
  std::pmr::vector<OwnForce> own_forces;
  std::pmr::vector<std::uint64_t> gathered;  ///< By body index: the last value of `gathers` that took it in.
  std::uint64_t gathers = 0;
};

}  // namespace ledge::portal

struct ledge::Portals::State : ledge::portal::Network {
  using Network::Network;
};
