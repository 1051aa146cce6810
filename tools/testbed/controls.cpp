#include "testbed/controls.hpp"

#include <cmath>
#include <utility>
#include <vector>

#include "common/look.hpp"
#include "testbed/portal_gun.hpp"

namespace ledge::testbed {

bool Controls::open(const std::filesystem::path& file) {
  const bool same = file == session_.file();
  if (!session_.open(file)) return false;
  drag_ = {};
  steered_ = false;
  standing_height_ = 0;
  if (!same || player()) frame_scene();
  return true;
}

void Controls::frame_scene() {
  const Scene& scene = session_.scene();
  camera.y_down = scene.info().y_down;
  camera.show(tools::framing(scene, tools::moving_bounds(scene)), margin());
  following_ = true;
}

void Controls::advance(float seconds) {
  if (session_.paused) return;
  session_.clock().advance(seconds * speed, [&](float /*dt*/) { step(); });
  follow(seconds);
}

void Controls::single_step() {
  session_.paused = true;
  step();
  follow(session_.scene().info().time_step);
}

void Controls::step() {
  World& world = session_.scene().world();
  Characters& characters = *world.find<Characters>();
  if (steered_ && characters.contains(player())) {
    const auto held = [&](SDL_Scancode key, SDL_Scancode other) { return held_[key] || held_[other] ? 1.f : 0.f; };
    characters.move(player(), {held(SDL_SCANCODE_RIGHT, SDL_SCANCODE_D) - held(SDL_SCANCODE_LEFT, SDL_SCANCODE_A),
                               held(SDL_SCANCODE_UP, SDL_SCANCODE_W) - held(SDL_SCANCODE_DOWN, SDL_SCANCODE_S)});
    crouch(characters);
  }
  if (world.contains(drag_)) world.joint(drag_).set_target({camera.to_world(mouse_)});
  session_.step();
  // Up and down climb and swim. Where they did neither in that step, they jump and drop.
  const int pressed = std::exchange(pressed_, 0);
  if (pressed == 0 || !characters.contains(player()) || characters.state(player()).mode != CharacterMode::walk) return;
  if (pressed > 0) {
    characters.jump(player());
    if (characters.state(player()).input.y <= 0) characters.release_jump(player());
  } else {
    world.find<OneWays>()->drop(player());
  }
}

// Down halves its height, and it stands again once there is room. Only one that is higher than wide can.
void Controls::crouch(Characters& characters) {
  const CharacterState state = characters.state(player());
  const Vec2 size = characters.size(player());
  if (state.input.y < 0 && state.grounded && standing_height_ == 0 && size.y > size.x) {
    if (characters.resize(player(), {size.x, size.y / 2})) standing_height_ = size.y;
  } else if (state.input.y >= 0 && standing_height_ > 0) {
    if (characters.resize(player(), {size.x, standing_height_})) standing_height_ = 0;
  }
}

void Controls::follow(float seconds) {
  if (!following_ || !player()) return;
  const Vec2 target = session_.pose(player()).position - Vec2{margin() / (2 * camera.scale), 0};
  // The player moves freely within a small box around the middle of what the panel leaves free.
  const Vec2 slack = camera.window / (16 * camera.scale);
  const Vec2 wanted = glm::clamp(camera.center, target - slack, target + slack);
  camera.center += (wanted - camera.center) * (1 - std::exp(-6 * seconds));
}

void Controls::rewind(std::uint64_t step) {
  session_.rewind(step);
  let_go();
  follow(unlimited);
}

void Controls::save_report() {
  let_go();
  session_.save_report();
}

void Controls::handle(const SDL_Event& event, bool mouse_is_free) {
  if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) on_key(event.key);
  if (event.type == SDL_MOUSEMOTION) on_motion({event.motion.x, event.motion.y});
  if (event.type == SDL_MOUSEBUTTONDOWN && mouse_is_free) on_press(event.button.button);
  if (event.type == SDL_MOUSEBUTTONUP) let_go();
  if (event.type == SDL_MOUSEWHEEL && mouse_is_free) camera.zoom(std::pow(1.15f, event.wheel.preciseY), mouse_);
}

void Controls::on_key(const SDL_KeyboardEvent& key) {
  const bool down = key.type == SDL_KEYDOWN;
  held_[key.keysym.scancode] = down;
  if (key.repeat == 0) steer(key.keysym.scancode, down);
  if (!down) return;
  // These two repeat while they are held.
  if (key.keysym.sym == SDLK_PERIOD) single_step();
  if (key.keysym.sym == SDLK_COMMA) rewind(std::max<std::uint64_t>(session_.scene().world().step_count(), 1) - 1);
  if (key.repeat != 0) return;
  if (key.keysym.sym == SDLK_p) session_.paused = !session_.paused;
  if (key.keysym.sym == SDLK_r) open(session_.file());
  if (key.keysym.sym == SDLK_b) save_report();
  if (key.keysym.sym == SDLK_HOME) frame_scene();
  if (key.keysym.sym == SDLK_TAB) show_panel = !show_panel;
}

// By position on the keyboard, so that WASD works in any layout.
void Controls::steer(SDL_Scancode key, bool down) {
  Characters& characters = *session_.scene().world().find<Characters>();
  if (!characters.contains(player())) return;
  switch (key) {
    case SDL_SCANCODE_SPACE:
      down ? characters.jump(player()) : characters.release_jump(player());
      return;
    case SDL_SCANCODE_UP:
    case SDL_SCANCODE_W:
      if (down) pressed_ = 1;
      if (!down && !held_[SDL_SCANCODE_SPACE]) characters.release_jump(player());
      break;
    case SDL_SCANCODE_DOWN:
    case SDL_SCANCODE_S:
      if (down) pressed_ = -1;
      break;
    case SDL_SCANCODE_LEFT:
    case SDL_SCANCODE_RIGHT:
    case SDL_SCANCODE_A:
    case SDL_SCANCODE_D:
      break;
    default:
      return;
  }
  steered_ = following_ = true;
}

void Controls::on_press(Uint8 button) {
  const Vec2 point = camera.to_world(mouse_);
  if (button == SDL_BUTTON_LEFT && grab(point)) return;
  panning_ = button == SDL_BUTTON_MIDDLE || !gun();
  if (panning_) return;
  World& world = session_.scene().world();
  const Vec2 from = player() ? world.body(player()).center() : camera.center;
  if (point == from) return;
  const float range = 100 * world.units_per_meter();
  shoot_portal(world, gun(), button == SDL_BUTTON_LEFT ? PortalEnd::a : PortalEnd::b,
               {from, from + range * glm::normalize(point - from)});
}

void Controls::on_motion(Vec2 pixel) {
  if (panning_) {
    camera.center -= (pixel - mouse_) / camera.axes();
    following_ = false;
  }
  mouse_ = pixel;
}

bool Controls::grab(Vec2 point) {
  World& world = session_.scene().world();
  std::vector<ShapeId> shapes;
  world.overlap_point(point, shapes, {.ignore = player(), .statics = false, .kinematics = false});
  for (const ShapeId shape : shapes) {
    const Body body = world.body(world.shape(shape).body());
    if (body.source() != body.id()) continue;
    const float strength = 1000 * world.units_per_meter() * body.mass().mass;
    drag_ = world.create_joint({}, body.id(), Mouse{.anchor = point, .max_force = strength}, {.collide = true});
    return true;
  }
  return false;
}

// A rewind may bring back the joint of an earlier drag, so this looks for any.
void Controls::let_go() {
  panning_ = false;
  World& world = session_.scene().world();
  std::vector<JointId> joints;
  world.joints(joints);
  for (const JointId joint : joints) {
    if (!session_.scene().number(joint)) world.destroy(joint);
  }
}

}  // namespace ledge::testbed
