// Summit's window. Arrows run, climb, swim and crouch; space jumps; X dashes; C grabs and throws.
// Usage: summit [LEVEL]
#include <SDL.h>

#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

#include "game.hpp"

namespace {

using ledge::Vec2;

constexpr Vec2 view{560, 384};  // In the level's pixels.
constexpr int zoom = 2;

// Fills each shape with the colour that the level gives it.
class Painter final : public ledge::DebugDraw {
 public:
  Painter(SDL_Renderer* renderer, const ledge::Scene& scene, const ledge::FixedStep& clock, Vec2 corner)
      : renderer_(renderer), scene_(scene), clock_(clock), corner_(corner) {}

  void piece(const ledge::Convex& piece, ledge::DrawRole role, ledge::ShapeId shape) override {
    const std::uint32_t rgb = scene_.color(shape).value_or(0x56628c);
    const auto byte = [](std::uint32_t value) { return static_cast<Uint8>(value & 0xffU); };
    const SDL_Color color{byte(rgb >> 16U), byte(rgb >> 8U), byte(rgb),
                          byte(role == ledge::DrawRole::sensor ? 110 : 255)};
    const ledge::ConstBody body = scene_.world().body(scene_.world().shape(shape).body());
    const Vec2 lag =
        role == ledge::DrawRole::static_body ? Vec2{0, 0} : clock_.pose(body.id()).position - body.position();

    // The outline of a rounded piece: its farthest point in each direction.
    std::vector<Vec2> outline(piece.corners().begin(), piece.corners().end());
    if (piece.radius > 0) {
      outline.clear();
      constexpr int sides = 32;
      for (int i = 0; i < sides; ++i) {
        const Vec2 out = ledge::Rotation::of(2 * ledge::pi * static_cast<float>(i) / sides) * Vec2{1, 0};
        Vec2 farthest = piece.points[0];
        for (const Vec2 point : piece.corners()) farthest = glm::dot(point - farthest, out) > 0 ? point : farthest;
        outline.push_back(farthest + piece.radius * out);
      }
    }
    std::vector<SDL_Vertex> vertices;
    for (std::size_t i = 2; i < outline.size(); ++i) {
      for (const Vec2 point : {outline[0], outline[i - 1], outline[i]})
        vertices.push_back({at(point + lag), color, {}});
    }
    SDL_RenderGeometry(renderer_, nullptr, vertices.data(), static_cast<int>(vertices.size()), nullptr, 0);
  }
  void line(Vec2 from, Vec2 to, ledge::DrawRole /*role*/) override {
    SDL_SetRenderDrawColor(renderer_, 230, 210, 160, 255);
    SDL_RenderDrawLineF(renderer_, at(from).x, at(from).y, at(to).x, at(to).y);
  }
  void point(Vec2 /*at*/, ledge::DrawRole /*role*/) override {}

 private:
  SDL_FPoint at(Vec2 point) const { return {zoom * (point.x - corner_.x), zoom * (point.y - corner_.y)}; }

  SDL_Renderer* renderer_;
  const ledge::Scene& scene_;
  const ledge::FixedStep& clock_;
  Vec2 corner_;
};

summit::Keys held_keys() {
  const Uint8* held = SDL_GetKeyboardState(nullptr);
  return {.x = held[SDL_SCANCODE_RIGHT] - held[SDL_SCANCODE_LEFT],
          .y = held[SDL_SCANCODE_UP] - held[SDL_SCANCODE_DOWN],
          .jump = held[SDL_SCANCODE_SPACE] != 0,
          .dash = held[SDL_SCANCODE_X] != 0,
          .grab = held[SDL_SCANCODE_C] != 0};
}

}  // namespace

int main(int argc, char** argv) {
  summit::Game game;
  if (const ledge::Status status = game.load(argc > 1 ? argv[1] : SUMMIT_LEVEL); !status) {
    std::fprintf(stderr, "%s\n", status.error.c_str());
    return 2;
  }
  SDL_Window* window = nullptr;
  SDL_Renderer* renderer = nullptr;
  SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
  const auto pixels = [](float length) { return zoom * static_cast<int>(length); };
  if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
      SDL_CreateWindowAndRenderer(pixels(view.x), pixels(view.y), 0, &window, &renderer) != 0) {
    std::fprintf(stderr, "No window: %s\n", SDL_GetError());
    return 1;
  }
  SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);

  const ledge::Scene& scene = game.scene();
  ledge::FixedStep clock(game.scene().world(), scene.info().time_step);
  std::string title;
  Uint64 last = SDL_GetTicks64();
  for (bool running = true; running;) {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) running = running && event.type != SDL_QUIT;
    const Uint64 now = SDL_GetTicks64();
    clock.advance(static_cast<float>(now - last) / 1000, [&](float /*dt*/) { game.step(held_keys()); });
    last = now;

    const summit::Progress& progress = game.progress();
    const std::string hint(progress.won ? "You made it" : scene.properties(progress.checkpoint)["hint"].text());
    if (hint != title) SDL_SetWindowTitle(window, ("Summit: " + (title = hint)).c_str());

    const Vec2 corner{glm::max(clock.pose(game.hero()).position.x - view.x / 2, 0.f), 0};
    SDL_SetRenderDrawColor(renderer, 26, 32, 56, 255);
    SDL_RenderClear(renderer);
    Painter painter(renderer, scene, clock, corner);
    scene.world().draw(painter, {.view = ledge::Aabb{corner, corner + view}});
    SDL_RenderPresent(renderer);
    SDL_Delay(1);
  }
  SDL_Quit();
  return 0;
}
