#include "cli/summary.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "common/host.hpp"
#include "common/story.hpp"

namespace ledge::tools {
namespace {

constexpr std::size_t max_lines = 16;
constexpr std::size_t max_bodies = 10;

double seconds_run(const Scene& scene) {
  return static_cast<double>(scene.world().step_count()) * scene.info().time_step;
}

void write_bodies(std::ostream& out, const Scene& scene, std::vector<BodyId> bodies) {
  std::erase_if(
      bodies, [&](BodyId id) { return scene.name(id).empty() || scene.world().body(id).type() == BodyType::static_; });
  if (bodies.empty()) return;
  out << "\nAt the end\n";
  for (const BodyId id : std::span(bodies).first(std::min(bodies.size(), max_bodies))) {
    const ConstBody body = scene.world().body(id);
    out << "  " << printable(scene.name(id)) << " is at (" << body.position().x << ", " << body.position().y << "), ";
    if (body.is_awake()) {
      out << "speed " << glm::length(body.velocity()) << '\n';
    } else {
      out << (body.is_enabled() ? "asleep\n" : "disabled\n");
    }
  }
  if (bodies.size() > max_bodies) out << "  and " << bodies.size() - max_bodies << " more; --json lists them all\n";
}

void write_profile(std::ostream& out, const Measures& measures, const Profile& profile) {
  out << "\nStage          ms/step  share\n";
  for (std::size_t stage = 0; stage < stage_names.size(); ++stage) {
    const double ms = profile.stage_ms[stage];
    out << "  " << std::left << std::setw(12) << stage_names[stage] << std::right << std::setprecision(4)
        << std::setw(8) << measures.per_step(ms) << std::setprecision(0) << std::setw(6)
        << (ms > 0 ? 100 * ms / measures.step_ms : 0) << "%\n";
  }
  out << "In a mean step: " << measures.per_step(profile.awake_bodies) << " awake bodies, "
      << measures.per_step(profile.pairs) << " pairs, " << measures.per_step(profile.solved_contacts)
      << " contacts solved, " << measures.per_step(profile.swept_bodies) << " bodies swept\n";
}

}  // namespace

std::string hash_text(const World& world) {
  std::ostringstream text;
  text << std::hex << std::setfill('0') << std::setw(16) << world.hash();
  return text.str();
}

void Summary::record(const Scene& scene) {
  for (std::string& text : tell(scene)) {
    const auto same = std::ranges::find(lines_, text, &Line::text);
    if (same != lines_.end()) {
      ++same->repeats;
    } else if (lines_.size() < max_lines) {
      lines_.push_back({seconds_run(scene), std::move(text), 0});
    } else {
      ++left_out_;
    }
  }
}

void Summary::write(std::ostream& out, const Scene& scene, const Measures& measures) const {
  const World& world = scene.world();
  const Stats stats = world.stats();
  out << std::fixed << std::setprecision(2);
  if (!scene.info().title.empty()) out << printable(scene.info().title) << '\n';
  std::vector<BodyId> bodies;
  scene.bodies(bodies);
  out << "Ran " << measures.steps << " steps, to " << seconds_run(scene) << " s. Bodies: " << bodies.size() << " ("
      << stats.awake_bodies << " awake). Joints: " << stats.joints << ".\n";

  if (!lines_.empty()) out << "\nWhat happened\n";
  for (const Line& line : lines_) {
    out << std::setw(8) << line.seconds << " s  " << line.text;
    if (line.repeats > 0) out << " (" << line.repeats + 1 << " times in all)";
    out << '\n';
  }
  if (left_out_ > 0) out << "  and " << left_out_ << " more; --trace records them all\n";
  write_bodies(out, scene, std::move(bodies));

  out << std::setprecision(3) << "\nA step took " << measures.per_step(measures.step_ms) << " ms, and at worst "
      << measures.worst_step_ms << " ms, with " << simd_names[static_cast<std::size_t>(world.simd())]
      << ". Memory: " << std::setprecision(2) << static_cast<double>(stats.memory_bytes) / 1e6
      << " MB. Hash: " << hash_text(world) << ".\n";
  if (measures.profile) write_profile(out, measures, *measures.profile);
}

}  // namespace ledge::tools
