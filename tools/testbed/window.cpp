#include "testbed/window.hpp"

#include <imgui.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <stdexcept>
#include <utility>

namespace ledge::testbed {
namespace {

[[noreturn]] void no_display(const std::string& cause) {
  throw std::runtime_error("there is no display to open a window on (" + cause +
                           "). To watch a scene without one: ledge run SCENE --svg FILE");
}

void set_style() {
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowRounding = 8;
  style.FrameRounding = style.GrabRounding = style.PopupRounding = 4;
  style.WindowPadding = {12, 10};
  style.WindowBorderSize = 0;
  style.Colors[ImGuiCol_WindowBg] = {0.05f, 0.06f, 0.11f, 0.88f};
  style.Colors[ImGuiCol_TitleBg] = style.Colors[ImGuiCol_TitleBgActive] = {0.12f, 0.15f, 0.27f, 1};
  style.Colors[ImGuiCol_PlotHistogram] = {0.2f, 0.55f, 0.55f, 1};
}

// ImTextureID is a pointer before Dear ImGui 1.91.4, and a number since.
template <class To, class From>
To converted(From texture) {
  return reinterpret_cast<To>(texture);
}

void render(SDL_Renderer* renderer, const ImDrawList& list, const ImDrawCmd& command) {
  const ImVec4 box = command.ClipRect;
  const SDL_Rect clip{static_cast<int>(box.x), static_cast<int>(box.y), static_cast<int>(box.z - box.x),
                      static_cast<int>(box.w - box.y)};
  if (command.ElemCount == 0 || SDL_RectEmpty(&clip) == SDL_TRUE) return;
  SDL_RenderSetClipRect(renderer, &clip);
  const ImDrawVert& first = list.VtxBuffer[static_cast<int>(command.VtxOffset)];
  constexpr int stride = sizeof(ImDrawVert);
  SDL_RenderGeometryRaw(renderer, converted<SDL_Texture*>(command.GetTexID()), &first.pos.x, stride,
                        reinterpret_cast<const SDL_Color*>(&first.col), stride, &first.uv.x, stride,
                        list.VtxBuffer.Size - static_cast<int>(command.VtxOffset),
                        &list.IdxBuffer[static_cast<int>(command.IdxOffset)], static_cast<int>(command.ElemCount),
                        sizeof(ImDrawIdx));
}

}  // namespace

Window::Window() {
  SDL_SetMainReady();
  if (SDL_Init(SDL_INIT_VIDEO) != 0) no_display(SDL_GetError());
  // SDL falls back on drivers that show nothing.
  const std::string driver = SDL_GetCurrentVideoDriver();
  if (driver == "offscreen" || driver == "dummy") no_display("SDL found only its " + driver + " driver");
  window_ = SDL_CreateWindow("Ledge", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, static_cast<int>(first_size.x),
                             static_cast<int>(first_size.y), SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
  if (window_ != nullptr) renderer_ = SDL_CreateRenderer(window_, -1, SDL_RENDERER_PRESENTVSYNC);
  if (renderer_ == nullptr) no_display(SDL_GetError());

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
  set_style();
  load_font();
}

Window::~Window() {
  ImGui::DestroyContext();
  SDL_DestroyRenderer(renderer_);
  SDL_DestroyWindow(window_);
  SDL_Quit();
}

void Window::load_font() {
  ImFontAtlas& fonts = *ImGui::GetIO().Fonts;
  // Latin, Greek, Cyrillic and punctuation. Without the file, ImGui uses a small font of its own.
  static constexpr std::array<ImWchar, 5> glyphs{0x20, 0x52F, 0x2010, 0x21FF, 0};
  if (std::filesystem::exists(LEDGE_FONT)) fonts.AddFontFromFileTTF(LEDGE_FONT, 16, nullptr, glyphs.data());
  unsigned char* pixels = nullptr;
  int width = 0;
  int height = 0;
  fonts.GetTexDataAsRGBA32(&pixels, &width, &height);
  SDL_Texture* texture = SDL_CreateTexture(renderer_, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, width, height);
  SDL_UpdateTexture(texture, nullptr, pixels, 4 * width);
  SDL_SetTextureBlendMode(texture, SDL_BLENDMODE_BLEND);
  SDL_SetTextureScaleMode(texture, SDL_ScaleModeLinear);
  fonts.SetTexID(converted<ImTextureID>(texture));
}

Vec2 Window::size() const {
  int width = 0;
  int height = 0;
  SDL_GetWindowSize(window_, &width, &height);
  return {std::max(width, 1), std::max(height, 1)};
}

void Window::set_title(const std::string& title) {
  if (title != title_) SDL_SetWindowTitle(window_, title.c_str());
  title_ = title;
}

void Window::handle(const SDL_Event& event) {
  ImGuiIO& io = ImGui::GetIO();
  if (event.type == SDL_MOUSEMOTION)
    io.MousePos = {static_cast<float>(event.motion.x), static_cast<float>(event.motion.y)};
  if (event.type == SDL_MOUSEWHEEL) io.MouseWheel += static_cast<float>(event.wheel.y);
  if (event.type == SDL_MOUSEBUTTONDOWN) pressed_ |= SDL_BUTTON(event.button.button);
  held_ = SDL_GetMouseState(nullptr, nullptr);
}

void Window::begin_frame(float seconds) {
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {size().x, size().y};
  io.DeltaTime = std::max(seconds, 1e-4f);
  const Uint32 down = held_ | std::exchange(pressed_, 0);
  io.MouseDown[ImGuiMouseButton_Left] = (down & SDL_BUTTON_LMASK) != 0;
  io.MouseDown[ImGuiMouseButton_Right] = (down & SDL_BUTTON_RMASK) != 0;
  ImGui::NewFrame();
}

void Window::end_frame() {
  ImGui::Render();
  int width = 0;
  int height = 0;
  SDL_GetRendererOutputSize(renderer_, &width, &height);
  SDL_RenderSetScale(renderer_, static_cast<float>(width) / size().x, static_cast<float>(height) / size().y);
  SDL_RenderClear(renderer_);
  const ImDrawData& data = *ImGui::GetDrawData();
  for (int i = 0; i < data.CmdListsCount; ++i) {
    for (const ImDrawCmd& command : data.CmdLists[i]->CmdBuffer) render(renderer_, *data.CmdLists[i], command);
  }
  SDL_RenderPresent(renderer_);
}

}  // namespace ledge::testbed
