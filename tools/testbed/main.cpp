// The testbed, which `ledge play` starts. It is a program of its own so that `ledge run` needs no SDL.
#include <imgui.h>

#include <algorithm>
#include <chrono>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <thread>
#include <vector>

#include "common/flags.hpp"
#include "common/host.hpp"
#include "common/story.hpp"
#include "testbed/panel.hpp"
#include "testbed/window.hpp"

namespace ledge::testbed {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

std::vector<fs::path> bundled_scenes() {
  const std::unique_ptr<char, decltype(&SDL_free)> programs(SDL_GetBasePath(), SDL_free);
  std::vector<fs::path> files;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(fs::path(programs ? programs.get() : "") / LEDGE_SCENES, ignored)) {
    if (entry.path().extension() == ".json") files.push_back(entry.path().lexically_normal());
  }
  std::ranges::sort(files);
  return files;
}

// A file, or else the bundled scene of that name.
fs::path resolve(const fs::path& wanted, std::span<const fs::path> bundled) {
  const auto found = std::ranges::find(bundled, wanted, &fs::path::stem);
  return found == bundled.end() || fs::is_regular_file(wanted) ? wanted : *found;
}

std::string title_of(const Session& session, const Controls& controls) {
  const Scene& scene = session.scene();
  std::ostringstream title;
  title << "Ledge: "
        << tools::printable(scene.info().title.empty() ? session.file().filename().string() : scene.info().title);
  if (session.finish_time()) title << ", finished";
  if (!session.paused) return title.str();
  title << ", paused at step " << scene.world().step_count();
  if (controls.player()) {
    const Vec2 at = scene.world().body(controls.player()).position();
    title << std::fixed << std::setprecision(2) << ", player at " << at.x << ' ' << at.y;
  }
  return title.str();
}

// Returns false when the user wants to leave.
bool handle_events(Window& window, Controls& controls) {
  for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
    if (event.type == SDL_QUIT || (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE)) return false;
    window.handle(event);
    controls.handle(event, !ImGui::GetIO().WantCaptureMouse);
  }
  return true;
}

void play(const tools::PlayOptions& options) {
  const std::vector<fs::path> scenes = bundled_scenes();
  const fs::path file = resolve(options.scene, scenes);
  Session session(tools::host_def(options.threads), file, options.import);
  Controls controls(session);
  controls.camera.window = Window::first_size;
  if (!controls.open(file)) throw std::runtime_error(session.problem());
  Window window;
  Overlays overlays;

  Clock::time_point last = Clock::now();
  while (handle_events(window, controls)) {
    const Clock::time_point now = Clock::now();
    const float seconds = std::chrono::duration<float>(now - std::exchange(last, now)).count();
    if (session.file_changed()) controls.open(session.file());
    controls.camera.window = window.size();
    controls.advance(seconds);

    window.set_title(title_of(session, controls));
    window.begin_frame(seconds);
    show_panel(session, controls, overlays, scenes);
    paint(session, controls.camera, overlays);
    window.end_frame();
    // Not every display holds a frame back until it is shown.
    std::this_thread::sleep_until(now + std::chrono::milliseconds(4));
    if (session.paused) SDL_WaitEventTimeout(nullptr, /*timeout=*/250);
  }
}

}  // namespace
}  // namespace ledge::testbed

int main(int argc, char** argv) {
  return ledge::tools::guarded([&] {
    CLI::App app("Ledge's testbed", "ledge-play");
    ledge::tools::PlayOptions options;
    ledge::tools::add_play_flags(app, options);
    try {
      app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app.exit(error) == 0 ? 0 : ledge::tools::bad_input;
    }
    ledge::testbed::play(options);
    return 0;
  });
}
