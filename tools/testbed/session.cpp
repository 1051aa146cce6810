#include "testbed/session.hpp"

#include <algorithm>
#include <iostream>

#include "common/opening.hpp"
#include "common/output_file.hpp"
#include "common/story.hpp"

namespace ledge::testbed {
namespace {

namespace fs = std::filesystem;

fs::file_time_type written(const fs::path& file) {
  std::error_code ignored;
  return fs::last_write_time(file, ignored);
}

}  // namespace

Session::Session(WorldDef host, fs::path level, ImportOptions options)
    : scene_([&] {
        host.on_error = [this](const Error& error) { problem_ = std::string(error.call) + ": " += error.cause; };
        return std::move(host);
      }()),
      level_(std::move(level)),
      options_(std::move(options)) {}

bool Session::open(const fs::path& file) {
  const fs::file_time_type time = written(file);
  ImportReport report;
  const Status status = tools::open_scene(scene_, file, file == level_ ? options_ : ImportOptions{}, report);
  tools::write_import_report(std::cerr, report);
  if (status || file == file_) {
    watched_.clear();
    for (const fs::path& read : report.files) watched_.emplace_back(read, read == file ? time : written(read));
  }
  problem_ = status.error;
  if (!status) return false;
  file_ = file;
  // A scene that is too heavy for real time slows down, and the window stays responsive.
  clock_.emplace(scene_.world(), std::max(scene_.info().time_step, 1e-6f), 1 / 20.f);
  scene_.world().set_profiling(true);
  timeline_ = {};
  timeline_.record(scene_.world());
  log_.clear();
  for (std::string& warning : report.warnings) note(std::move(warning));
  stage_ms_ = {};
  finish_step_.reset();
  return true;
}

bool Session::file_changed() const {
  return std::ranges::any_of(watched_, [](const auto& file) { return written(file.first) != file.second; });
}

void Session::step() {
  if (finish_step_ > scene_.world().step_count()) finish_step_.reset();
  if (const Status status = scene_.step(); !status) {
    problem_ = status.error;
    paused = true;
    return;
  }
  timeline_.record(scene_.world());
  for (std::string& line : tools::tell(scene_)) note(std::move(line));
  const Stats stats = scene_.world().stats();
  for (std::size_t i = 0; i < stage_ms_.size(); ++i) stage_ms_[i] += (stats.stage_ms[i] - stage_ms_[i]) / 16;
  check_goal();
}

void Session::check_goal() {
  const BodyId player = scene_.body(scene_.info().player);
  const BodyId goal = scene_.body(scene_.info().goal);
  for (const SensorEvent& visit : scene_.world().events().sensor_begin) {
    if (!finish_step_ && visit.sensor.body == goal && visit.visitor.body == player) {
      finish_step_ = scene_.world().step_count();
    }
  }
}

std::optional<float> Session::finish_time() const {
  if (!finish_step_ || *finish_step_ > scene_.world().step_count()) return std::nullopt;
  return static_cast<float>(*finish_step_) * scene_.info().time_step;
}

void Session::rewind(std::uint64_t step) {
  paused = true;
  scene_.world().restore(timeline_.at(step).snapshot);
}

void Session::save_report() {
  const std::string stem = file_.stem().string() + "-step" + std::to_string(scene_.world().step_count());
  std::string name = stem + std::string(Scene::saved_extension);
  try {
    for (int copy = 2; fs::exists(name); ++copy) name = stem + "-" + std::to_string(copy) += Scene::saved_extension;
    tools::OutputFile out(name);
    out.write(scene_.save());
    out.commit();
  } catch (const std::runtime_error& error) {
    problem_ = error.what();
    return;
  }
  note("Saved " + name);
  std::cout << "Saved " << name << "; `ledge run` and `ledge play` continue from it." << std::endl;
}

void Session::note(std::string line) {
  constexpr std::size_t max_lines = 6;
  log_.push_back(std::move(line));
  if (log_.size() > max_lines) log_.pop_front();
}

Pose Session::pose(BodyId body) const {
  const World& world = scene_.world();
  if (paused) return world.body(body).pose();
  for (const Crossing& crossing : world.find<Portals>()->crossings()) {
    if (crossing.body == body) return clock_->between(crossing.previous_pose, world.body(body).pose());
  }
  return clock_->pose(body);
}

}  // namespace ledge::testbed
