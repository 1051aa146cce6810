// A one-screen game with all four mechanics, in pixels with y down.
// Take the portal to the elevator, ride up through the ledge, and fetch the coin. Arrows run and drop; space jumps.
#include <SDL.h>

#include <cstdio>
#include <ledge/ledge.hpp>
#include <vector>

namespace {

constexpr float tile = 32;
constexpr int width = 800;
constexpr int height = 480;

// Everything in this game is a box.
struct Thing {
  ledge::BodyId body;
  ledge::ShapeId shape;
  ledge::Vec2 size;
  SDL_Color color;
};

class Game {
 public:
  Game() {
    constexpr SDL_Color rock{86, 98, 140, 255};
    add(ledge::BodyType::static_, {400, 464}, {800, 32}, rock);
    for (const float x : {16.f, 400.f, 784.f}) add(ledge::BodyType::static_, {x, 224}, {32, 448}, rock);
    add(ledge::BodyType::dynamic, {200, 436}, {24, 24}, {224, 164, 94, 255});

    hero_ = add(ledge::BodyType::dynamic, {80, 428}, {22, 40}, {255, 107, 129, 255}).body;
    characters_.add(hero_, {.speed = 6 * tile, .jump_height = 2.2f * tile});

    const Thing shelf = add(ledge::BodyType::static_, {640, 196}, {256, 8}, {127, 214, 138, 255});
    one_ways_.add(shelf.shape);

    // It is one-way too, so it can come down past the hero and pick them up.
    const Thing elevator = add(ledge::BodyType::kinematic, {720, 452}, {96, 8}, {79, 209, 197, 255});
    one_ways_.add(elevator.shape);
    platforms_.add(elevator.body, {.path = {{720, 452}, {720, 180}}, .speed = 4 * tile, .wait = 1});

    // The wall in the middle is solid. The portal is a door from its left face to its right.
    portal_ = portals_.add({.a = {{384, 416}, ledge::pi}, .b = {{416, 416}, 0}, .width = 2 * tile});

    coin_ = add(ledge::BodyType::static_, {745, 150}, {20, 20}, {255, 226, 122, 255}, {.sensor = true}).body;
  }

  bool won() const { return !world_.contains(coin_); }

  void on_key(SDL_Scancode key, bool down) {
    if (key == SDL_SCANCODE_SPACE) down ? characters_.jump(hero_) : characters_.release_jump(hero_);
    if (key == SDL_SCANCODE_DOWN && down) one_ways_.drop(hero_);
  }

  void advance(float seconds) {
    const Uint8* held = SDL_GetKeyboardState(nullptr);
    characters_.move(hero_, static_cast<float>(held[SDL_SCANCODE_RIGHT] - held[SDL_SCANCODE_LEFT]));
    clock_.advance(seconds, [&](float dt) {
      world_.step(dt);
      for (const ledge::SensorEvent& event : world_.events().sensor_begin) {
        if (event.visitor.body == hero_) world_.destroy(event.sensor.body);
      }
    });
  }

  void draw(SDL_Renderer* renderer) const {
    std::vector<ledge::Passage> passages;
    portals_.passages(passages);
    for (const Thing& thing : things_) {
      if (!world_.contains(thing.body)) continue;
      const ledge::Transform frame = clock_.pose(thing.body).transform();
      draw_box(renderer, frame, thing.size, thing.color);
      // A body that is half way through shows at both mouths.
      for (const ledge::Passage& passage : passages) {
        if (passage.body != thing.body) continue;
        const ledge::Transform map =
            world_.body(passage.image).transform() * world_.body(thing.body).transform().inverse();
        draw_box(renderer, map * frame, thing.size, thing.color);
      }
    }
    const ledge::PortalDef portal = portals_.def(portal_);
    draw_box(renderer, ledge::Pose{portal.a.position, portal.a.angle}.transform(), {4, portal.width},
             {255, 157, 59, 255});
    draw_box(renderer, ledge::Pose{portal.b.position, portal.b.angle}.transform(), {4, portal.width},
             {69, 184, 255, 255});
  }

 private:
  Thing add(ledge::BodyType type, ledge::Vec2 position, ledge::Vec2 size, SDL_Color color,
            const ledge::ShapeDef& def = {}) {
    const ledge::BodyId body = world_.create_body({.type = type, .position = position});
    const Thing thing{body, world_.create_shape(body, ledge::Box{.size = size}, def), size, color};
    // Walls are drawn last, and so hide the part of a body that has gone into a mouth.
    things_.insert(type == ledge::BodyType::static_ ? things_.end() : things_.begin(), thing);
    return thing;
  }

  static void draw_box(SDL_Renderer* renderer, const ledge::Transform& frame, ledge::Vec2 size, SDL_Color color) {
    std::vector<SDL_Vertex> vertices;
    for (const ledge::Vec2 corner : {ledge::Vec2{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}}) {
      const ledge::Vec2 point = frame * (corner * size / 2.f);
      vertices.push_back({{point.x, point.y}, color, {}});
    }
    SDL_RenderGeometry(renderer, nullptr, vertices.data(), static_cast<int>(vertices.size()), nullptr, 0);
  }

  ledge::World world_{{.units_per_meter = tile, .gravity = {0, 25 * tile}}};
  ledge::Platforms& platforms_ = world_.add<ledge::Platforms>();
  ledge::OneWays& one_ways_ = world_.add<ledge::OneWays>();
  ledge::Portals& portals_ = world_.add<ledge::Portals>();
  ledge::Characters& characters_ = world_.add<ledge::Characters>();
  ledge::FixedStep clock_{world_};
  std::vector<Thing> things_;
  ledge::BodyId hero_;
  ledge::BodyId coin_;
  ledge::PortalId portal_;
};

}  // namespace

int main(int /*argc*/, char** /*argv*/) {
  SDL_Window* window = nullptr;
  SDL_Renderer* renderer = nullptr;
  SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
  if (SDL_Init(SDL_INIT_VIDEO) != 0 || SDL_CreateWindowAndRenderer(width, height, 0, &window, &renderer) != 0) {
    std::fprintf(stderr, "No window: %s\n", SDL_GetError());
    return 1;
  }
  SDL_SetWindowTitle(window, "Fetch the coin");

  Game game;
  Uint64 last = SDL_GetTicks64();
  for (bool running = true; running;) {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      if (event.type == SDL_QUIT) running = false;
      if ((event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) && event.key.repeat == 0) {
        game.on_key(event.key.keysym.scancode, event.type == SDL_KEYDOWN);
      }
    }
    const Uint64 now = SDL_GetTicks64();
    game.advance(static_cast<float>(now - last) / 1000);
    last = now;
    if (game.won()) SDL_SetWindowTitle(window, "You have the coin");

    SDL_SetRenderDrawColor(renderer, 26, 32, 56, 255);
    SDL_RenderClear(renderer);
    game.draw(renderer);
    SDL_RenderPresent(renderer);
    SDL_Delay(1);
  }
  SDL_Quit();
  return 0;
}
