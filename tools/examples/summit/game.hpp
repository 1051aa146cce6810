// Summit: a platformer in 16-pixel tiles that uses every move of a character. These are its rules.
#pragma once

#include <filesystem>
#include <ledge/scene.hpp>
#include <string_view>
#include <vector>

namespace summit {

/// The keys that are held.
struct Keys {
  int x = 0;  ///< -1 is left, and 1 is right.
  int y = 0;  ///< -1 is down, and 1 is up.
  bool jump = false;
  bool dash = false;
  bool grab = false;
};

/// What the game remembers besides the world.
struct Progress {
  Keys keys{};  ///< Of the last step.
  float facing = 1;
  bool can_dash = true;
  int steps_left = 0;  ///< Of a flight in a bubble, or of the wait in a cannon.
  ledge::BodyId checkpoint{};
  ledge::BodyId cannon{};
  ledge::JointId rope{};
  int deaths = 0;
  bool won = false;
};

class Game {
 public:
  /// Reads a Tiled or LDtk level, and starts it.
  ledge::Status load(const std::filesystem::path& level);
  /// Plays one step. All its state is in the world, so a snapshot rolls the game back.
  void step(const Keys& keys);
  /// Starts again from a checkpoint.
  void respawn(ledge::BodyId checkpoint);

  ledge::Scene& scene() { return scene_; }
  const ledge::Scene& scene() const { return scene_; }
  ledge::BodyId hero() const { return hero_; }
  const Progress& progress() const { return *progress_; }
  /// The class that the editor gave an object or a tile.
  std::string_view class_of(ledge::ShapeId shape) const;

 private:
  void steer(const Keys& keys);
  void grab(const Keys& keys);
  void ride();
  void touch(const ledge::Party& thing);
  void meet_beetles();
  void patrol();
  void let_go();
  ledge::BodyId nearby(std::string_view name);

  ledge::Scene scene_;
  ledge::Characters* characters_ = nullptr;
  Progress* progress_ = nullptr;
  ledge::BodyId hero_{};
  std::vector<ledge::BodyId> beetles_;
  std::vector<ledge::ShapeId> found_;
};

}  // namespace summit
