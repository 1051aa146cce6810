#include "testbed/panel.hpp"

#include <imgui.h>

#include <array>
#include <iomanip>
#include <numeric>
#include <sstream>

#include "common/story.hpp"

namespace ledge::testbed {
namespace {

// ImGui reads "%" in a format, and "##" in a label. A user's text goes through neither.
void show_text(std::string_view text) {
  ImGui::PushTextWrapPos();
  ImGui::TextUnformatted(tools::printable(text).c_str());
  ImGui::PopTextWrapPos();
}

void show_scenes(const Session& session, Controls& controls, std::span<const std::filesystem::path> scenes) {
  ImGui::SetNextItemWidth(-1);
  const bool bundled = std::ranges::find(scenes, session.file()) != scenes.end();
  if (ImGui::BeginCombo("##scene", bundled ? session.file().stem().string().c_str() : "Bundled scenes",
                        ImGuiComboFlags_HeightLarge)) {
    for (const std::filesystem::path& file : scenes) {
      if (ImGui::Selectable(file.stem().string().c_str(), file == session.file())) controls.open(file);
    }
    ImGui::EndCombo();
  }
  show_text(session.scene().info().description);
}

void show_time(Session& session, Controls& controls) {
  if (ImGui::Button(session.paused ? "Play###pause" : "Pause###pause", {56, 0})) session.paused = !session.paused;
  ImGui::SameLine();
  if (ImGui::Button("Step")) controls.single_step();
  ImGui::SameLine();
  if (ImGui::Button("Restart")) controls.open(session.file());
  ImGui::SameLine();
  if (ImGui::Button("Save report")) controls.save_report();

  std::uint64_t step = session.scene().world().step_count();
  const std::uint64_t first = session.timeline().moments().front().step;
  const std::uint64_t last = std::max(step, session.timeline().moments().back().step);
  ImGui::PushItemWidth(-1);
  if (ImGui::SliderScalar("##timeline", ImGuiDataType_U64, &step, &first, &last, "step %llu")) controls.rewind(step);
  ImGui::SliderFloat("##speed", &controls.speed, 0.05f, 2, "speed %.2f");
  ImGui::PopItemWidth();
}

void show_overlays(Overlays& overlays) {
  if (!ImGui::BeginTable("overlays", 2)) return;
  for (const auto& [label, flag] : {std::pair("Contacts", &overlays.contacts),
                                    {"Joints", &overlays.joints},
                                    {"Sleep", &overlays.sleep},
                                    {"Bounds", &overlays.bounds},
                                    {"Mechanics", &overlays.mechanics},
                                    {"Names", &overlays.names}}) {
    ImGui::TableNextColumn();
    ImGui::Checkbox(label, flag);
  }
  ImGui::EndTable();
}

void show_stats(const Session& session) {
  const Stats stats = session.scene().world().stats();
  const double total = std::accumulate(session.stage_ms().begin(), session.stage_ms().end(), 0.0);
  ImGui::Text("%.3f ms a step, %.1f MB", total, static_cast<double>(stats.memory_bytes) / 1e6);
  ImGui::Text("%zu bodies, %zu awake", stats.bodies, stats.awake_bodies);
  ImGui::Text("%zu contacts, %zu joints", stats.solved_contacts, stats.joints);
  if (!ImGui::CollapsingHeader("Stage times") || !ImGui::BeginTable("stages", 3)) return;
  for (std::size_t stage = 0; stage < stage_names.size(); ++stage) {
    const double ms = session.stage_ms()[stage];
    ImGui::TableNextColumn();
    show_text(stage_names[stage]);
    ImGui::TableNextColumn();
    ImGui::Text("%.3f ms", ms);
    ImGui::TableNextColumn();
    ImGui::ProgressBar(total > 0 ? static_cast<float>(ms / total) : 0, {-1, ImGui::GetFontSize()}, "");
  }
  ImGui::EndTable();
}

// The slider of one setting of a character. The labels are the scene file's keys.
struct Slider {
  const char* key;
  float* value;
  float least, most;
  bool may_be_unlimited = false;  // The slider's far end then stands for that.

  bool show() const {
    float shown = *value == unlimited ? most : *value;
    const char* format = *value == unlimited ? "unlimited" : most < 20 ? "%.2f" : "%.1f";
    if (!ImGui::SliderFloat(key, &shown, least, most, format, ImGuiSliderFlags_AlwaysClamp)) return false;
    *value = may_be_unlimited && shown >= most ? unlimited : shown;
    return true;
  }
};

void show_character(Session& session, BodyId player) {
  World& world = session.scene().world();
  Characters& characters = *world.find<Characters>();
  if (!characters.contains(player) || !ImGui::CollapsingHeader("Character")) return;
  CharacterDef def = characters.def(player);
  const float meter = world.units_per_meter();
  const float mass = world.body(player).mass().mass;
  const std::array sliders{Slider{"speed", &*def.speed, 0, 25 * meter},
                           Slider{"acceleration_time", &def.acceleration_time, 0.01f, 2},
                           Slider{"air_control", &def.air_control, 0, 1},
                           Slider{"max_slope", &def.max_slope, 0, 1.5f},
                           Slider{"step_height", &*def.step_height, 0, 1.5f * meter},
                           Slider{"jump_height", &*def.jump_height, 0, 10 * meter},
                           Slider{"jump_cut", &def.jump_cut, 0, 1},
                           Slider{"coyote_time", &def.coyote_time, 0, 0.5f},
                           Slider{"jump_buffer", &def.jump_buffer, 0, 0.5f},
                           Slider{"max_fall_speed", &def.max_fall_speed, 0, 50 * meter, true},
                           Slider{"wall_slide_speed", &def.wall_slide_speed, 0, 20 * meter, true},
                           Slider{"corner_slip", &*def.corner_slip, 0, meter},
                           Slider{"ledge_nudge", &*def.ledge_nudge, 0, meter},
                           Slider{"wall_jump_reach", &*def.wall_jump_reach, 0, meter},
                           Slider{"platform_memory", &def.platform_memory, 0, 0.5f},
                           Slider{"climb_speed", &*def.climb_speed, 0, 15 * meter},
                           Slider{"swim_speed", &*def.swim_speed, 0, 15 * meter},
                           Slider{"max_push_force", &def.max_push_force, 0, 100 * meter * mass, true}};
  ImGui::PushItemWidth(110);
  bool changed = false;
  for (const Slider& slider : sliders) changed |= slider.show();
  changed |= ImGui::SliderInt("air_jumps", &def.air_jumps, 0, 5, "%d", ImGuiSliderFlags_AlwaysClamp);
  changed |= ImGui::Checkbox("wall_jump", &def.wall_jump);
  changed |= ImGui::Checkbox("pushes_characters", &def.pushes_characters);
  if (changed) characters.set_def(player, def);
  float scale = world.body(player).gravity_scale();
  if (Slider{"gravity_scale", &scale, 0, 12}.show()) world.body(player).set_gravity_scale(scale);
  ImGui::PopItemWidth();

  if (!ImGui::Button("Copy as scene keys")) return;
  std::ostringstream keys;
  keys << std::boolalpha << R"("gravity_scale": )" << scale << R"(, "character": {)";
  for (const Slider& slider : sliders) {
    if (*slider.value != unlimited) keys << std::quoted(slider.key) << ": " << *slider.value << ", ";
  }
  keys << R"("air_jumps": )" << def.air_jumps << R"(, "wall_jump": )" << def.wall_jump << R"(, "pushes_characters": )"
       << def.pushes_characters << "}";
  SDL_SetClipboardText(keys.str().c_str());
}

void show_help(const Controls& controls) {
  if (controls.player()) show_text("Arrows or WASD: run, climb, swim and drop. Space: jump.");
  show_text(controls.gun() ? "Left and right click: shoot portals. Middle drag: pan." : "Drag the background: pan.");
  show_text("Drag a body: move it. Wheel: zoom. Home: reset the view.");
  show_text("P: pause. Full stop and comma: step forward and back. R: restart.");
  show_text("B: save a report. Tab: hide this.");
}

void show_banner(const Controls& controls, const char* id, float height, ImVec4 color, std::string_view text) {
  const Vec2 window = controls.camera.window;
  const float free_width = window.x - controls.margin();
  ImGui::SetNextWindowPos({window.x - free_width / 2, height * window.y}, ImGuiCond_Always, {0.5f, 0.5f});
  ImGui::Begin(id, nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_AlwaysAutoResize);
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  ImGui::PushTextWrapPos(0.8f * free_width);
  ImGui::TextUnformatted(tools::printable(text).c_str());
  ImGui::PopTextWrapPos();
  ImGui::PopStyleColor();
  ImGui::End();
}

}  // namespace

void show_panel(Session& session, Controls& controls, Overlays& overlays,
                std::span<const std::filesystem::path> scenes) {
  if (!session.problem().empty()) show_banner(controls, "problem", 0.08f, {1, 0.5f, 0.5f, 1}, session.problem());
  if (const std::optional<float> seconds = session.finish_time()) {
    const std::string text = "You made it, in " + std::to_string(static_cast<int>(*seconds)) + " s. R plays again.";
    show_banner(controls, "finish", 0.25f, {1, 0.89f, 0.48f, 1}, text);
  }
  if (!controls.show_panel) return;

  // It has a side of the window to itself, and the camera frames the scene in the rest.
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize({panel_width, controls.camera.window.y});
  ImGui::SetNextWindowBgAlpha(1);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  ImGui::Begin("Ledge", nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
  ImGui::PopStyleVar();
  show_scenes(session, controls, scenes);
  show_time(session, controls);
  show_overlays(overlays);
  show_stats(session);
  show_character(session, controls.player());
  if (ImGui::CollapsingHeader("Events")) {
    for (const std::string& line : session.log()) show_text(line);
  }
  if (ImGui::CollapsingHeader("Keys and mouse")) show_help(controls);
  ImGui::End();
}

}  // namespace ledge::testbed
