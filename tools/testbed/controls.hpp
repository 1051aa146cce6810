// What the keyboard and mouse do to a session and its camera.
#pragma once

#include <SDL.h>

#include <bitset>
#include <filesystem>

#include "testbed/camera.hpp"
#include "testbed/session.hpp"

namespace ledge::testbed {

/// The width of the panel on the window's left, in pixels.
inline constexpr float panel_width = 300;

/// Events take effect in the order in which they came, so a paused session can be played a step at a time.
class Controls {
 public:
  explicit Controls(Session& session) : session_(session) {}

  /// `mouse_is_free` is false while the mouse is over the panel.
  void handle(const SDL_Event& event, bool mouse_is_free);
  /// Lets `seconds` of real time pass.
  void advance(float seconds);

  /// Opens a scene. The camera stays where it is if the file is the same and has no player.
  bool open(const std::filesystem::path& file);
  void single_step();
  void rewind(std::uint64_t step);
  void save_report();

  /// The character that the keyboard steers, or null.
  BodyId player() const { return session_.scene().body(session_.scene().info().player); }
  /// The portal that the mouse places, or null.
  PortalId gun() const { return session_.scene().portal(session_.scene().info().portal_gun); }

  /// The pixels on the window's left that the panel takes from the picture.
  float margin() const { return show_panel ? panel_width : 0; }

  Camera camera;
  float speed = 1;  ///< Simulated seconds per real second.
  bool show_panel = true;

 private:
  void step();
  void crouch(Characters& characters);
  void follow(float seconds);
  void frame_scene();
  void on_key(const SDL_KeyboardEvent& key);
  void steer(SDL_Scancode key, bool down);
  void on_press(Uint8 button);
  void on_motion(Vec2 pixel);
  bool grab(Vec2 point);
  void let_go();

  Session& session_;
  std::bitset<SDL_NUM_SCANCODES> held_;
  Vec2 mouse_{0, 0};  // In pixels.
  bool panning_ = false;
  bool following_ = true;
  bool steered_ = false;       // The keyboard has taken the player over from the script.
  int pressed_ = 0;            // 1 if up has been pressed since the last step, and -1 if down has.
  float standing_height_ = 0;  // Of the player, while it crouches.
  JointId drag_{};
};

}  // namespace ledge::testbed
