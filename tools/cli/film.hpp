// A record of how a run looked, for `--svg`.
#pragma once

#include <cstdint>
#include <ledge/scene.hpp>
#include <limits>
#include <map>
#include <optional>
#include <ostream>
#include <vector>

#include "cli/track.hpp"
#include "common/look.hpp"

namespace ledge::tools {

/// Frame 0 shows the start, and frame n the end of the run's nth step.
struct Film {
  static constexpr std::uint64_t forever = std::numeric_limits<std::uint64_t>::max();
  /// Past this a browser could not play it.
  static constexpr std::size_t max_keyframes = 5'000'000;

  /// Something that is placed and turned, and is seen from `first` until just before `end`.
  struct Actor {
    Track position;
    Track angle;  ///< In x, as radians that count whole turns.
    std::uint64_t first = 0;
    std::uint64_t end = forever;
  };

  struct Part {
    std::vector<Convex> pieces;
    Color color = 0;
    bool sensor = false;
  };

  /// A body, for as long as it keeps its shapes and stays in the same mouths.
  struct Sprite {
    Actor actor;
    BodyType type = BodyType::dynamic;
    std::string_view name;
    std::vector<Part> parts;
    std::vector<std::size_t> clips;  ///< The doorways that it shows only in front of.
  };

  /// An open mouth of a portal.
  struct Doorway {
    Actor actor;
    float width = 0;
    Color color = 0;
  };

  /// A line of a joint, or a dot when it has no length.
  struct Link {
    Track from;
    Track to;
    std::uint64_t first = 0;
    std::uint64_t end = forever;
  };

  std::uint64_t frames = 0;  ///< The number of the last.
  Aabb action{};             ///< Where things moved.
  std::vector<Sprite> sprites;
  std::vector<Doorway> doorways;
  std::vector<Link> links;
};

/// Films a scene from its present state.
class Recorder {
 public:
  explicit Recorder(const Scene& scene);

  /// Call it after each step. Throws when the film grows too large.
  void record();
  const Film& film() const { return film_; }

 private:
  struct Shown {
    BodyId body{};
    std::size_t sprite = 0;
    std::uint64_t seen = 0;  // The last frame that had it.
  };

  void record_frame();
  void record_doorways();
  void record_bodies();
  void record_body(BodyId id, const std::vector<std::size_t>& clips, bool jump);
  void record_links();
  std::size_t doorway_at(PortalId portal, const Mouth& mouth) const;
  Film::Sprite sprite_of(BodyId id, std::vector<std::size_t> clips) const;
  Film::Actor actor_at(const Pose& pose) const;
  void move(Film::Actor& actor, const Pose& pose, bool jump);

  const Scene& scene_;
  Film film_;
  Aabb stage_;       // Bodies that leave this are falling away, and the picture does not follow them.
  float tolerance_;  // The length by which the picture may be off.
  std::size_t keyframes_ = 0;
  std::vector<Shown> shown_;                      // By body index.
  std::map<PortalId, std::size_t> open_portals_;  // The doorway of mouth a. That of b comes next.
  std::size_t first_link_ = 0;                    // The links from this one on are in view.
};

/// Writes a film as one looping SVG animation, with no script in it.
void write_svg(std::ostream& out, const Scene& scene, const Film& film);

}  // namespace ledge::tools
