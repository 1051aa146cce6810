// The pinches that are going on, the bodies that platforms are phasing through, and the events of both.
#pragma once

#include "platform/guard.hpp"

#include <span>
#include <string_view>
#include <vector>

namespace ledge::platform {

/// Pairs every begin with one end.
class Pinches {
 public:
  explicit Pinches(World& world) : world_(&world), open_(world.allocator()), caught_(&world.allocator()) {}

  /// Forgets the last step's events, and ends the pinches of platforms that have gone.
  void begin_step(const Fleet& fleet);
  std::span<const Pinch> begun() const { return begun_.events(); }
  std::span<const Pinch> ended() const { return ended_.events(); }

  /// Whether a platform's pinch has begun and not ended.
  bool is_open(BodyId platform) const { return open_.find(platform) != nullptr; }
  /// Begins a platform's pinch, unless it has one.
  void open(BodyId platform, const Finding& finding);
  /// Ends a platform's pinch, if it has one.
  void close(BodyId platform);

  /// Lets a platform pass through some bodies. False if it already did through all of them.
  bool phase(BodyId platform, std::span<const Trapped> bodies);
  /// Makes a platform solid again to each body that is clear of it. False if none is left. A body that it has yet to
  /// enter is clear once no other is within `reach`.
  bool release_clear(BodyId platform, float reach);
  /// Makes a platform solid to everything.
  void release_all(BodyId platform);
  /// Whether a platform is passing through a body.
  bool is_phased(BodyId platform, BodyId body) const;

  void shift_origin(Vec2 origin);
  void save(Writer& out) const;
  [[nodiscard]] bool restore(const Reader& in);
  [[nodiscard]] bool restore_version_1(Reader& in);

 private:
  struct Open {
    BodyId id{};
    BodyId obstacle{};
    ShapeId obstacle_shape{};
    Vec2 point{0, 0};

    friend void list_columns(Columns& column, Open& pinch) {
      column("platform", pinch.id);
      column("obstacle", pinch.obstacle);
      column("obstacle_shape", pinch.obstacle_shape);
      column("point", pinch.point);
    }
  };
  enum class Phase : std::uint16_t { solid, ahead, inside };
  struct Caught {
    BodyId platform{};
    BodyId body{};
    Phase phase = Phase::solid;
    std::uint16_t reported = 0;  // It was in the begin event.

    friend void list_columns(Columns& column, Caught& caught) {
      column("platform", caught.platform);
      column("body", caught.body);
      column("phase", caught.phase);
      column("reported", caught.reported);
    }
  };
  // Events, with the bodies that they point to.
  class EventList {
   public:
    std::span<const Pinch> events() const { return events_; }
    void clear();
    void add(const Open& pinch, std::span<const Caught> caught);
    void save(Writer& out, std::string_view name, std::string_view bodies_name) const;
    [[nodiscard]] bool restore(const Reader& in, std::string_view name, std::string_view bodies_name);

   private:
    struct Row {
      Open pinch{};
      std::uint32_t body_count = 0;

      friend void list_columns(Columns& column, Row& row) {
        list_columns(column, row.pinch);
        column("body_count", row.body_count);
      }
    };
    void publish(std::size_t first_row, std::size_t first_body);

    std::vector<Row> rows_;
    std::vector<BodyId> bodies_;
    std::vector<Pinch> events_;  // Made from those two.
  };

  bool is_sound() const;
  std::span<Caught> caught_by(BodyId platform);
  Caught& catch_body(BodyId platform, BodyId body);
  void set_phase(Caught& caught, Phase phase);
  bool is_loose(BodyId body) const;
  float gap_between(BodyId platform, BodyId body, float reach);

  World* world_;
  IdTable<Open> open_;
  std::pmr::vector<Caught> caught_;  // Sorted by platform, then body.
  EventList begun_;
  EventList ended_;
  PieceWalker walker_;
  std::vector<Proximity> near_;
};

}  // namespace ledge::platform
