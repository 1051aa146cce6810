#include "game.hpp"

#include <ledge/import.hpp>

namespace summit {

using ledge::BodyId;
using ledge::CharacterMode;
using ledge::CharacterState;
using ledge::Vec2;

void list_columns(ledge::Columns& column, Progress& progress) {
  column("jump", progress.keys.jump);
  column("dash", progress.keys.dash);
  column("grab", progress.keys.grab);
  column("facing", progress.facing);
  column("can_dash", progress.can_dash);
  column("steps_left", progress.steps_left);
  column("checkpoint", progress.checkpoint);
  column("cannon", progress.cannon);
  column("rope", progress.rope);
  column("deaths", progress.deaths);
  column("won", progress.won);
}

namespace {

// Lengths are in pixels and times in seconds. The hero's other settings are properties in the level.
constexpr Vec2 standing{10, 22};
constexpr Vec2 crouching{10, 12};
constexpr Vec2 load_offset{0, -19};
constexpr Vec2 throw_velocity{90, 120};  // Forwards and up.
constexpr Vec2 knock_back{140, 160};     // Away and up.
constexpr float reach = 6;
constexpr float dash_speed = 280;
constexpr float dash_time = 0.15f;
constexpr float stun_time = 0.35f;
constexpr float stomp_height = 32;
constexpr int bubble_steps = 240;
constexpr int cannon_steps = 40;

// The velocity that a spring or a cannon gives.
Vec2 shot_of(const ledge::Property& thing) { return Vec2(thing["shot_x"].number(), thing["shot_y"].number()); }

// Puts the game's own state into the world's snapshots.
struct Memory final : ledge::Module {
  explicit Memory(ledge::World& /*world*/) {}
  std::string_view name() const override { return "summit"; }
  void save(ledge::Writer& out) const override { out.write_row("progress", progress); }
  bool restore(ledge::Reader& in) override { return in.read_row("progress", progress); }

  Progress progress;
};

}  // namespace

ledge::Status Game::load(const std::filesystem::path& level) {
  if (ledge::Status status = ledge::load_level(scene_, level); !status) return status;
  hero_ = scene_.body(scene_.info().player);
  if (!hero_ || !scene_.body("Start")) return {level.string() + ": it needs a Player, and a checkpoint named Start"};
  characters_ = scene_.world().find<ledge::Characters>();
  progress_ = &scene_.world().add<Memory>().progress;
  progress_->checkpoint = scene_.body("Start");
  characters_->characters(beetles_);
  std::erase(beetles_, hero_);
  return {};
}

std::string_view Game::class_of(ledge::ShapeId shape) const {
  const ledge::Property own = scene_.properties(shape)["@class"];
  return (own ? own : scene_.properties(scene_.world().shape(shape).body())["@class"]).text();
}

void Game::step(const Keys& keys) {
  ledge::World& world = scene_.world();
  steer(keys);
  grab(keys);
  ride();
  patrol();
  progress_->keys = keys;
  world.step(scene_.info().time_step);

  meet_beetles();
  for (const ledge::SensorEvent& event : world.events().sensor_begin) {
    if (event.visitor.body == hero_) touch(event.sensor);
    if (class_of(event.sensor.shape) == "Plate" && class_of(event.visitor.shape) == "Crate")
      world.body(scene_.body(scene_.properties(event.sensor.body)["opens"].text())).set_enabled(false);
  }
}

void Game::steer(const Keys& keys) {
  Progress& progress = *progress_;
  const CharacterState state = characters_->state(hero_);
  const Vec2 input(keys.x, keys.y);
  characters_->move(hero_, input);
  if (keys.x != 0) progress.facing = input.x;

  if (keys.jump && !progress.keys.jump) {
    const bool drops = keys.y < 0 && scene_.world().find<ledge::OneWays>()->drop(hero_);
    if (!drops) characters_->jump(hero_);
  }
  if (!keys.jump) characters_->release_jump(hero_);

  // Standing up is refused under a low ceiling, so it stays down until it is through.
  const Vec2 size = keys.y < 0 && state.grounded ? crouching : standing;
  if (glm::abs(characters_->size(hero_).y - size.y) > 1) characters_->resize(hero_, size);

  if (state.hold_time == 0 && (state.grounded || state.mode == CharacterMode::swim)) progress.can_dash = true;
  if (keys.dash && !progress.keys.dash && progress.can_dash && state.stun_time == 0 && !state.mode_is_set) {
    const Vec2 aim = input == Vec2{0, 0} ? Vec2{progress.facing, 0} : glm::normalize(input);
    const Vec2 velocity = dash_speed * (aim.x * state.right + aim.y * state.up);
    characters_->launch(hero_, {.velocity = velocity, .hold_time = dash_time, .end_share = 0.5f, .brakes = true});
    progress.can_dash = false;
  }
}

// One key picks up a crate, throws it, holds a rope and clings to a wall.
void Game::grab(const Keys& keys) {
  ledge::World& world = scene_.world();
  Progress& progress = *progress_;
  const CharacterState state = characters_->state(hero_);
  const bool is_pressed = keys.grab && !progress.keys.grab;
  if (progress.rope) {
    // A jump off the rope has ended the mode.
    if (!keys.grab || state.mode != CharacterMode::hang) let_go();
    return;
  }
  if (progress.steps_left > 0) return;
  if (state.load) {
    if (is_pressed)
      characters_->throw_load(hero_, progress.facing * throw_velocity.x * state.right + throw_velocity.y * state.up);
    return;
  }
  if (const BodyId crate = is_pressed ? nearby("Crate") : BodyId{}) {
    characters_->carry(hero_, crate, load_offset);
    return;
  }
  if (const BodyId rope = is_pressed ? nearby("Rope") : BodyId{}) {
    const Vec2 hook{world.body(rope).position().x, world.body(rope).bounds().lower.y};
    const Vec2 hand = world.body(hero_).position();
    const ledge::DistanceJoint slack{.anchor = hook, .anchor_b = hand, .limits = {0, glm::distance(hook, hand) + 1}};
    progress.rope = world.create_joint(rope, hero_, slack);
    characters_->set_mode(hero_, CharacterMode::hang);
    return;
  }
  const ledge::CharacterTouch wall = progress.facing > 0 ? state.touch_right : state.touch_left;
  const bool is_rough = wall.body && world.body(wall.body).type() != ledge::BodyType::dynamic &&
                        characters_->surface(wall.shape).wall_jump;
  const bool is_leaping = glm::dot(world.body(hero_).velocity(), state.up) > *characters_->def(hero_).speed;
  if (keys.grab && is_rough && !is_leaping) {
    characters_->set_mode(hero_, CharacterMode::climb, wall.body);
  } else {
    characters_->set_mode(hero_, CharacterMode::walk);
  }
}

// A bubble bursts, and a cannon draws the hero in and fires.
void Game::ride() {
  ledge::World& world = scene_.world();
  Progress& progress = *progress_;
  if (progress.steps_left == 0) return;
  const BodyId cannon = progress.cannon;
  if (cannon) {
    const float seconds = static_cast<float>(progress.steps_left) * scene_.info().time_step;
    world.body(hero_).move_towards({world.body(cannon).position(), world.body(hero_).angle()}, seconds);
  }
  if (--progress.steps_left > 0) return;
  let_go();
  if (cannon) characters_->launch(hero_, {.velocity = shot_of(scene_.properties(cannon)), .hold_time = 0.3f});
}

void Game::touch(const ledge::Party& thing) {
  Progress& progress = *progress_;
  const std::string_view name = class_of(thing.shape);
  if (name == "Goal") progress.won = true;
  if (name == "Checkpoint") progress.checkpoint = thing.body;
  if (name == "Spikes") {
    ++progress.deaths;
    respawn(progress.checkpoint);
  }
  if (name == "Spring") characters_->launch(hero_, {.velocity = shot_of(scene_.properties(thing.body))});
  if (name == "Crystal" || name == "Spring") {
    characters_->refill_air_jumps(hero_);
    progress.can_dash = true;
  }
  if (name == "Bubble" || name == "Cannon") {
    let_go();
    const bool is_cannon = name == "Cannon";
    characters_->set_mode(hero_, is_cannon ? CharacterMode::manual : CharacterMode::fly);
    progress.cannon = is_cannon ? thing.body : BodyId{};
    progress.steps_left = is_cannon ? cannon_steps : bubble_steps;
  }
}

// Landing on a beetle squashes it, and walking into one hurts.
void Game::meet_beetles() {
  const CharacterState state = characters_->state(hero_);
  if (state.grounded && characters_->contains(state.ground)) {
    scene_.world().body(state.ground).set_enabled(false);
    characters_->force_jump(hero_, stomp_height);
    return;
  }
  for (const ledge::CharacterTouch& side : {state.touch_left, state.touch_right}) {
    if (!characters_->contains(side.body) || state.stun_time > 0) continue;
    const Vec2 away = glm::sign(glm::dot(side.normal, state.right)) * state.right;
    characters_->launch(hero_, {.velocity = knock_back.x * away + knock_back.y * state.up, .stun_time = stun_time});
  }
}

// A beetle walks between the two places that the level gives it.
void Game::patrol() {
  for (const BodyId beetle : beetles_) {
    const float x = scene_.world().body(beetle).position().x;
    const bool heads_right = characters_->state(beetle).input.x > 0;
    characters_->move(beetle, x < scene_.properties(beetle)[heads_right ? "to_x" : "from_x"].number() ? 1.f : -1.f);
  }
}

void Game::let_go() {
  if (progress_->rope) scene_.world().destroy(progress_->rope);
  progress_->rope = {};
  progress_->cannon = {};
  progress_->steps_left = 0;
  characters_->set_mode(hero_, CharacterMode::walk);
}

void Game::respawn(BodyId checkpoint) {
  ledge::World& world = scene_.world();
  let_go();
  characters_->throw_load(hero_);
  const ledge::ConstBody flag = world.body(checkpoint);
  world.body(hero_).set_position({flag.position().x, flag.bounds().upper.y - standing.y});
  characters_->launch(hero_, {});
}

BodyId Game::nearby(std::string_view name) {
  const ledge::World& world = scene_.world();
  world.overlap_box(world.body(hero_).bounds().grown(reach), found_, {.ignore = hero_, .sensors = true});
  for (const ledge::ShapeId shape : found_) {
    if (class_of(world.shape(shape).source()) == name) return world.body(world.shape(shape).body()).source();
  }
  return {};
}

}  // namespace summit
