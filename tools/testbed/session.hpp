// A scene that is being played: its file, its clock and its past.
#pragma once

#include <deque>
#include <filesystem>
#include <ledge/import.hpp>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "testbed/timeline.hpp"

namespace ledge::testbed {

class Session {
 public:
  /// `options` are for the file `level` alone.
  Session(WorldDef host, std::filesystem::path level, ImportOptions options);

  /// Starts a file's scene. On failure the present scene goes on, and `problem` says why.
  bool open(const std::filesystem::path& file);
  /// Whether the file, or one that it uses, has been written since it was last opened.
  bool file_changed() const;
  /// Takes one step.
  void step();
  /// Pauses, and goes back, or forward again, to about that step.
  void rewind(std::uint64_t step);
  /// Writes the present state to a new file in the working folder.
  void save_report();

  Scene& scene() { return scene_; }
  const Scene& scene() const { return scene_; }
  FixedStep& clock() { return *clock_; }
  const Timeline& timeline() const { return timeline_; }
  const std::filesystem::path& file() const { return file_; }
  /// The last fault, or empty.
  const std::string& problem() const { return problem_; }
  /// The latest events, in words.
  const std::deque<std::string>& log() const { return log_; }
  /// Milliseconds in each stage, averaged over the latest steps.
  const decltype(Stats::stage_ms)& stage_ms() const { return stage_ms_; }
  /// The seconds that the player took to reach the goal, once it has.
  std::optional<float> finish_time() const;
  /// Where to draw a body in this frame.
  Pose pose(BodyId body) const;

  bool paused = false;

 private:
  void note(std::string line);
  void check_goal();

  Scene scene_;
  std::optional<FixedStep> clock_;
  Timeline timeline_;
  std::filesystem::path file_;
  std::vector<std::pair<std::filesystem::path, std::filesystem::file_time_type>> watched_;
  std::filesystem::path level_;
  ImportOptions options_;
  std::string problem_;
  std::deque<std::string> log_;
  decltype(Stats::stage_ms) stage_ms_{};
  std::optional<std::uint64_t> finish_step_;
};

}  // namespace ledge::testbed
