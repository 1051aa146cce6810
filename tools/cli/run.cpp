#include "cli/run.hpp"

#include <chrono>
#include <csignal>
#include <filesystem>
#include <iostream>
#include <set>
#include <stdexcept>

#include "cli/film.hpp"
#include "cli/json_report.hpp"
#include "cli/summary.hpp"
#include "common/opening.hpp"
#include "common/output_file.hpp"

namespace ledge::tools {
namespace {

using Clock = std::chrono::steady_clock;

// A signal ends the run between two steps, so that unfinished files are removed.
volatile std::sig_atomic_t stop_signal = 0;

void stop_on_signals() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int caught) { stop_signal = caught; });
}

// Says on standard error how far a long run has got.
class Progress {
 public:
  explicit Progress(std::uint64_t steps) : steps_(steps) {}

  void show(std::uint64_t done) {
    const Clock::time_point now = Clock::now();
    if (now < next_) return;
    next_ = now + interval;
    const double elapsed = std::chrono::duration<double>(now - start_).count();
    const double left = elapsed * static_cast<double>(steps_ - done) / static_cast<double>(done);
    std::cerr << "step " << done << " of " << steps_ << ", about " << static_cast<std::uint64_t>(left) + 1
              << " s to go\n";
  }

 private:
  static constexpr std::chrono::seconds interval{2};

  std::uint64_t steps_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_ = start_ + interval;
};

// A saved scene may replace the one that it continues. Nothing else may replace the input, or another output,
// such as a file that standard output goes to.
void check_paths(const RunOptions& options) {
  namespace fs = std::filesystem;
  const bool resaves = fs::path(options.save).extension() == Scene::saved_extension;
  if (!options.save.empty() && !resaves) {
    throw std::runtime_error("--save: the name must end in " + std::string(Scene::saved_extension));
  }
  const auto identity = [](const std::string& path) {
    std::error_code ignored;
    return fs::is_other(path, ignored) ? fs::path() : fs::weakly_canonical(fs::absolute(path), ignored);
  };
  std::set<fs::path> taken{identity(options.scene), identity("/dev/stdout")};
  if (resaves) taken.insert(identity(options.save));
  for (const std::string& path : {options.trace, options.svg, options.written_scene}) {
    if (path.empty() || identity(path).empty() || taken.insert(identity(path)).second) continue;
    throw std::runtime_error(path + ": this run already uses that file for something else");
  }
}

void timed_step(World& world, float dt, Measures& measures) {
  const Clock::time_point start = Clock::now();
  world.step(dt);
  const double ms = std::chrono::duration<double, std::milli>(Clock::now() - start).count();
  ++measures.steps;
  measures.step_ms += ms;
  measures.worst_step_ms = std::max(measures.worst_step_ms, ms);
  if (measures.profile) measures.profile->add(world.stats());
}

// The files that a run writes. They are opened first, so that a bad path is refused before the work.
class Outputs {
 public:
  Outputs(const RunOptions& options, const Scene& scene) : scene_(scene) {
    if (!options.trace.empty()) trace_.emplace(options.trace);
    if (!options.save.empty()) save_.emplace(options.save);
    if (!options.written_scene.empty()) written_scene_.emplace(options.written_scene);
    if (!options.svg.empty()) {
      svg_.emplace(options.svg);
      recorder_.emplace(scene);
    }
  }

  void record() {
    if (recorder_) recorder_->record();
    if (!trace_) return;
    write_trace_line(trace_->stream(), scene_);
    trace_->check();
  }

  void finish() {
    if (svg_) write_svg(svg_->stream(), scene_, recorder_->film());
    if (save_) {
      const std::vector<std::byte> saved = scene_.save();
      if (saved.empty()) throw std::bad_alloc();
      save_->write(saved);
    }
    if (written_scene_) written_scene_->stream() << write_scene(scene_);
    for (std::optional<OutputFile>* file : {&trace_, &svg_, &save_, &written_scene_}) {
      if (*file) (*file)->commit();
    }
  }

 private:
  const Scene& scene_;
  std::optional<OutputFile> trace_;
  std::optional<OutputFile> svg_;
  std::optional<OutputFile> save_;
  std::optional<OutputFile> written_scene_;
  std::optional<Recorder> recorder_;
};

}  // namespace

int run(const RunOptions& options, const WorldDef& host) {
  check_paths(options);
  Scene scene(host);
  ImportReport report;
  const Status opened = open_scene(scene, options.scene, options.import, report);
  write_import_report(opened && !options.json ? std::cout : std::cerr, report);
  if (!opened) throw std::runtime_error(opened.error);
  for (const std::string& path : {options.trace, options.svg}) check_not_input(path, report);
  stop_on_signals();
  Outputs outputs(options, scene);

  const std::uint64_t steps = options.steps.value_or(scene.info().steps);
  Measures measures;
  if (options.profile) measures.profile.emplace();
  scene.world().set_profiling(options.profile);
  Summary summary;
  Progress progress(steps);
  while (measures.steps < steps) {
    if (stop_signal != 0) return 128 + stop_signal;
    if (const Status status = scene.run_script(); !status)
      throw std::runtime_error(options.scene + ": " + status.error);
    timed_step(scene.world(), scene.info().time_step, measures);
    outputs.record();
    if (options.json) continue;
    summary.record(scene);
    progress.show(measures.steps);
  }
  outputs.finish();

  if (options.json) {
    write_report(std::cout, scene, measures);
  } else {
    summary.write(std::cout, scene, measures);
    for (const std::string& path : {options.trace, options.svg, options.save, options.written_scene}) {
      if (!path.empty()) std::cout << "Wrote " << path << '\n';
    }
  }
  if (!std::cout.flush()) throw std::runtime_error("standard output cannot be written");
  return 0;
}

}  // namespace ledge::tools
