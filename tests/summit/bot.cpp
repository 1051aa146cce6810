// Plays the example game with random keys and rollbacks, and fails if the hero is ever stuck, lost or flung.
// Usage: ledge_bot [STEPS [SEED]]
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <set>
#include <string>
#include <vector>

#include "game.hpp"
#include "support/random.hpp"

namespace {

using ledge::BodyId;
using ledge::Vec2;
using ledge::test::Random;

// Lengths are in pixels, and speeds in pixels a second.
constexpr ledge::Aabb level{{16, 16}, {2864, 320}};  // Within its outer walls.
constexpr float top_speed = 680;                     // The spring's 620 up, with a run or a dash's end across.
constexpr float top_gain = 180;  // Across, in a step with no move of the game's: a wall jump's 112, off the ferry's 60.
constexpr float top_shift = 12;  // Beyond its velocity, in a step: its growth on standing up, or a slip and a step.
constexpr float top_depth = 1.5f;  // In the level, for longer than `depth_steps`: enough to be seen.
constexpr float same_up = 0.99f;   // A cosine. Past it, a new gravity has turned a fall into a run.
constexpr int depth_steps = 10;
constexpr float roaming = 12;  // It must get this far from any place within `roaming_steps`.
constexpr int roaming_steps = 1200;
constexpr int visit_steps = 1500;   // It then starts from another checkpoint, since chance would never reach the last.
constexpr int game_steps = 30'000;  // The level then starts afresh, with its door, crate and beetle.

class Bot {
 public:
  explicit Bot(std::uint64_t seed) : random_(seed) {}

  /// Returns what went wrong, or nothing.
  std::string play(std::int64_t steps) {
    if (ledge::Status status = game_.load(SUMMIT_LEVEL); !status) return status.error;
    std::vector<BodyId> checkpoints;
    game_.scene().bodies(checkpoints);
    std::erase_if(checkpoints,
                  [&](BodyId id) { return game_.scene().properties(id)["@class"].text() != "Checkpoint"; });
    ledge::Snapshot fresh;
    world().save(fresh);
    for (std::int64_t next_game = 0, next_visit = 0; step_ < steps;) {
      if (step_ >= next_game) {
        world().restore(fresh);
        next_game += game_steps;
      }
      if (step_ >= next_visit) {
        game_.respawn(checkpoints.at(static_cast<std::size_t>(next_visit / visit_steps) % checkpoints.size()));
        next_visit += visit_steps;
      }
      if (const char* fault = play_a_while()) {
        const Vec2 at = hero().position();
        return std::string(fault) + " at step " + std::to_string(step_) + ", at " + std::to_string(at.x) + ", " +
               std::to_string(at.y);
      }
    }
    return {};
  }

  void report() const {
    std::printf("%lld steps and %d rollbacks over %zu cells: never stuck, lost or flung. Top speed %.0f px/s.\n",
                static_cast<long long>(step_), rollbacks_, cells_.size(), fastest_);
    std::printf("Steps walking, climbing, swimming, hanging, flying and held: %d, %d, %d, %d, %d and %d.\n", modes_[0],
                modes_[1], modes_[2], modes_[3], modes_[4], modes_[5]);
  }

 private:
  ledge::World& world() { return game_.scene().world(); }
  ledge::ConstBody hero() { return world().body(game_.hero()); }
  ledge::CharacterState state() { return world().find<ledge::Characters>()->state(game_.hero()); }

  void change_keys() {
    if (random_.chance(0.04f)) keys_.x = random_.pick({-1, 0, 1, 1});
    if (random_.chance(0.04f)) keys_.y = random_.pick({-1, 0, 0, 1});
    if (random_.chance(0.08f)) keys_.jump = !keys_.jump;
    if (random_.chance(0.03f)) keys_.grab = !keys_.grab;
    keys_.dash = random_.chance(0.015f);
  }

  // Plays some steps, and now and then plays them again from a snapshot.
  const char* play_a_while() {
    const bool rolls_back = random_.chance(0.25f);
    if (rolls_back) world().save(snapshot_);
    played_.clear();
    for (int count = random_.integer(1, 40); count > 0; --count) {
      change_keys();
      played_.push_back(keys_);
      if (const char* fault = step()) return fault;
    }
    if (!rolls_back) return nullptr;
    ++rollbacks_;
    const std::uint64_t hash = world().hash();
    world().restore(snapshot_);
    for (const summit::Keys& keys : played_) game_.step(keys);
    return world().hash() == hash ? nullptr : "a replay differed";
  }

  const char* step() {
    const Vec2 from = hero().position();
    const Vec2 velocity = hero().velocity();
    const ledge::CharacterState before = state();
    const int deaths = game_.progress().deaths;
    game_.step(keys_);
    ++step_;
    const ledge::CharacterState after = state();
    const Vec2 at = hero().position();
    ++modes_.at(static_cast<std::size_t>(after.mode));
    cells_.emplace(static_cast<int>(at.x / 16), static_cast<int>(at.y / 16));
    if (!hero().is_enabled() || !level.overlaps({hero().center(), hero().center()})) {
      return "lost";
    }

    const float speed = glm::length(hero().velocity());
    fastest_ = std::max(fastest_, speed);
    if (speed > top_speed) return "flung too fast";
    const bool was_moved = deaths != game_.progress().deaths || !world().find<ledge::Portals>()->crossings().empty();
    const float travel = std::max(speed, glm::length(velocity)) * world().time_step();
    if (!was_moved && glm::distance(at, from) > travel + top_shift) return "flung too far";
    const bool is_own = was_moved || keys_.dash || before.mode != ledge::CharacterMode::walk ||
                        after.mode != before.mode || after.hold_time > 0 || before.hold_time > 0 ||
                        after.stun_time > 0 || glm::dot(after.up, before.up) < same_up;
    const float gain = glm::abs(glm::dot(hero().velocity(), after.right)) - glm::abs(glm::dot(velocity, after.right));
    if (!is_own && gain > top_gain) return "flung aside";

    sunk_steps_ = depth() > top_depth ? sunk_steps_ + 1 : 0;
    if (sunk_steps_ > depth_steps) return "stuck in the level";
    if (glm::distance(at, anchor_) > roaming) {
      anchor_ = at;
      anchor_step_ = step_;
    }
    return step_ - anchor_step_ > roaming_steps ? "stuck in one place" : nullptr;
  }

  float depth() {
    hero().shapes(shapes_);
    world().shape(shapes_.at(0)).pieces(pieces_);
    world().manifolds(pieces_.at(0), 0, nearby_, {.as = shapes_[0], .dynamics = false});
    float deepest = 0;
    for (const ledge::Proximity& near : nearby_) deepest = std::max(deepest, -near.manifold.separation());
    return deepest;
  }

  summit::Game game_;
  Random random_;
  summit::Keys keys_;
  std::vector<summit::Keys> played_;
  ledge::Snapshot snapshot_;
  std::int64_t step_ = 0;
  std::int64_t anchor_step_ = 0;
  Vec2 anchor_{0, 0};
  int sunk_steps_ = 0;
  int rollbacks_ = 0;
  float fastest_ = 0;
  std::array<int, 6> modes_{};
  std::set<std::pair<int, int>> cells_;
  std::vector<ledge::ShapeId> shapes_;
  std::vector<ledge::Convex> pieces_;
  std::vector<ledge::Proximity> nearby_;
};

}  // namespace

int main(int argc, char** argv) {
  Bot bot(argc > 2 ? std::stoull(argv[2]) : 0);
  const std::string fault = bot.play(argc > 1 ? std::stoll(argv[1]) : 1'000'000);
  if (fault.empty()) {
    bot.report();
  } else {
    std::printf("The hero was %s.\n", fault.c_str());
  }
  return fault.empty() ? 0 : 1;
}
