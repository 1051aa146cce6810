// An SDL window that Dear ImGui draws in.
#pragma once

#include <SDL.h>

#include <ledge/math.hpp>
#include <memory>
#include <string>

namespace ledge::testbed {

class Window {
 public:
  static constexpr Vec2 first_size{1280, 720};

  /// Throws a `std::runtime_error` when there is no display.
  Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// In the units of mouse positions.
  Vec2 size() const;
  void set_title(const std::string& title);

  /// Passes the mouse to ImGui.
  void handle(const SDL_Event& event);
  /// Starts ImGui's frame, `seconds` after the last.
  void begin_frame(float seconds);
  /// Shows what ImGui has been given since.
  void end_frame();

 private:
  void load_font();

  SDL_Window* window_ = nullptr;
  SDL_Renderer* renderer_ = nullptr;
  std::string title_;
  Uint32 held_ = 0;     // Mouse buttons, as SDL's mask.
  Uint32 pressed_ = 0;  // Since the last frame, so that a click between two frames counts.
};

}  // namespace ledge::testbed
