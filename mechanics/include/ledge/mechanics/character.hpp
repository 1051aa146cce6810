// Characters: dynamic bodies that run, jump, climb and swim as a player asks.
#pragma once

#include <ledge/world.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace ledge {

/// How a character moves. Lengths and speeds are in the world's units; an empty one takes its default, in metres.
struct CharacterDef {
  std::optional<float> speed{};        ///< Along the ground, per second, at full input. By default 6 m/s.
  float acceleration_time = 0.15f;     ///< Seconds from rest to full speed on the ground, and back.
  float air_control = 0.5f;            ///< The share of that acceleration that it has in the air, from 0 to 1.
  float max_slope = 0.87f;             ///< The steepest ground, in radians. Anything steeper is a wall.
  std::optional<float> step_height{};  ///< The highest step that it walks up or keeps to going down. By default 0.3 m.

  std::optional<float> jump_height{};  ///< How far a full jump lifts its feet. By default 2 m.
  float jump_cut = 0.5f;               ///< The share of its rising speed that is left by `release_jump`, from 0 to 1.
  float coyote_time = 0.1f;            ///< Seconds after losing the ground in which a jump still counts.
  float jump_buffer = 0.1f;            ///< Seconds before landing in which a jump counts.
  int air_jumps = 0;                   ///< Further jumps before it must land.
  float max_fall_speed = unlimited;    ///< Per second.

  float wall_slide_speed = unlimited;  ///< The fastest that it falls while it pushes into a wall, per second.
  bool wall_jump = false;              ///< Whether it can jump off a wall, away from it at `speed`.

  std::optional<Vec2> up{};  ///< By default, against the gravity on its body. When up changes, the body turns with it.
  Vec2 right{1, 0};          ///< Positive input runs across `up`, on this direction's side.

  std::optional<float> corner_slip{};      ///< How far it slips aside to pass a ceiling's corner. By default 0.25 m.
  std::optional<float> ledge_nudge{};      ///< How far it is lifted on to a ledge that it misses. By default 0.25 m.
  std::optional<float> wall_jump_reach{};  ///< How far from a wall it can still jump off it. By default 0.2 m.
  float platform_memory = 0.1f;            ///< Seconds after a platform stops in which a jump still takes its speed.

  std::optional<float> climb_speed{};  ///< Per second. By default half of `speed`. With zero it ignores ladders.
  std::optional<float> swim_speed{};   ///< Per second. By default half of `speed`. With zero it wades.

  float max_push_force = unlimited;  ///< The hardest that it pushes a loose body, in mass times length per second².
  bool pushes_characters = false;    ///< Whether it can push another character along, or stops at it.
};

/// What a character's input does.
enum class CharacterMode : std::uint8_t {
  walk,    ///< It runs and jumps, and takes to ladders and water by itself.
  climb,   ///< It has no weight, and steers on both axes over what it holds, through one-way shapes. A jump lets go.
  swim,    ///< It steers on both axes, relative to the current. It can jump from the surface.
  hang,    ///< A joint of yours holds it up. Input pumps its swing, nothing brakes it, and a jump ends the mode.
  fly,     ///< It has no weight, and steers on both axes at `speed`, as in a top-down game.
  manual,  ///< The game moves it, as a plain body. It still reports what it touches.
};

/// A velocity that is given to a character: a dash, a spring or a knock-back.
struct Launch {
  Vec2 velocity{0, 0};  ///< Per second. If it stands on something, relative to that.
  float hold_time = 0;  ///< Seconds for which it keeps that velocity, whatever gravity and input do. A jump ends them.
  float end_share = 1;  ///< The share of the velocity that is left after `hold_time`, from 0 to 1.
  float stun_time = 0;  ///< Seconds for which input and jumps are ignored.
  bool brakes = false;  ///< Whether it brakes without input, as after a run. If not, it flies on as if thrown.
  bool cuttable = false;  ///< Whether it is cut short, as a jump is, when the jump button is up.
};

/// What a shape is to characters.
struct SurfaceDef {
  float grip = 1;         ///< The share of their hold that feet and wall slides keep on it, from 0 to 1. Ice is 0.1.
  bool wall_jump = true;  ///< Whether it can be jumped off as a wall.
  bool ladder = false;    ///< For a sensor: up or down input climbs it.
};

/// A wall or ceiling that a character touches.
struct CharacterTouch {
  BodyId body{};  ///< Null if there is none.
  ShapeId shape{};
  Vec2 normal{0, 0};  ///< Out of that shape.
};

/// What a character touched in the last step, and what it did.
struct CharacterState {
  bool grounded = false;
  BodyId ground{};             ///< The body that it stands on, or null.
  ShapeId ground_shape{};      ///< The shape that it stands on, or null.
  Vec2 ground_normal{0, 0};    ///< Out of the ground; zero in the air.
  Vec2 ground_velocity{0, 0};  ///< Of the surface under its feet, a conveyor's speed included, per second.
  bool wall_left = false;      ///< It touches a wall on the side of negative input.
  bool wall_right = false;     ///< It touches a wall on the side of positive input.
  bool ceiling = false;        ///< It touches something above it.
  bool jumped = false;         ///< It jumped in the last step.
  bool landed = false;         ///< It met the ground in the last step, after a jump or a fall.

  float landing_speed = 0;       ///< When `landed`, how fast it met the ground along its normal, per second.
  CharacterTouch touch_left{};   ///< The wall of `wall_left`.
  CharacterTouch touch_right{};  ///< The wall of `wall_right`.
  CharacterTouch touch_above{};  ///< The ceiling.

  CharacterMode mode = CharacterMode::walk;  ///< What it does now.
  bool mode_is_set = false;                  ///< `set_mode` chose that mode, and not a ladder or water.
  BodyId hold{};                             ///< The body that it climbs on, or null.
  int air_jumps_left = 0;
  float hold_time = 0;  ///< What is left of its launch's `hold_time`, in seconds.
  float stun_time = 0;  ///< What is left of its launch's `stun_time`, in seconds.
  BodyId load{};        ///< The body that it carries, or null.
  Vec2 load_offset{0, 0};
  Vec2 input{0, 0};  ///< As last given to `move`.
  Vec2 up{0, 1};     ///< The direction of positive `input.y`, of unit length.
  Vec2 right{1, 0};  ///< The direction of positive `input.x`, of unit length.
};

/// The characters of a world: `world.add<Characters>()`.
class LEDGE_VISIBLE Characters final : public Module {
 public:
  explicit Characters(World& world);
  ~Characters() override;

  /// Makes a character of a dynamic body whose one solid shape is a capsule, box or circle, or replaces a character's
  /// settings. It locks the body's rotation, and takes its present angle as upright. False after an error.
  bool add(BodyId body, const CharacterDef& def = {});
  /// Makes it a plain body again. Destroying the body does this too.
  void remove(BodyId body);
  /// Whether the body is a character. This is never an error.
  bool contains(BodyId body) const;
  /// Replaces `out` with every character.
  void characters(std::vector<BodyId>& out) const;
  /// Its settings, with the defaults filled in.
  CharacterDef def(BodyId body) const;
  /// Changes its settings, from the next step.
  void set_def(BodyId body, const CharacterDef& def);
  /// What it touches and does.
  CharacterState state(BodyId body) const;

  /// Runs at `input` times its speed, from -1 (left) to 1 (right), until the next call.
  void move(BodyId body, float input);
  /// Likewise on both axes. `input.y` is from -1 (down) to 1 (up), whichever way the world's y points.
  void move(BodyId body, Vec2 input);
  /// Presses the jump button. The jump is a full one unless `release_jump` cuts it short.
  void jump(BodyId body);
  /// Lets go of the jump button.
  void release_jump(BodyId body);

  /// Makes it jump in the next step wherever it is, to `height` or else its `jump_height`. No air jump is spent.
  void force_jump(BodyId body, std::optional<float> height = {});
  /// Gives it back all its air jumps.
  void refill_air_jumps(BodyId body);
  /// Replaces its velocity now, and any earlier launch. It lets go of what it climbs.
  void launch(BodyId body, const Launch& launch);
  /// Changes what its input does. A climber moves with `hold`, if given, and weighs on it.
  void set_mode(BodyId body, CharacterMode mode, BodyId hold = {});

  /// The width and height of its solid shape.
  Vec2 size(BodyId body) const;
  /// Changes them. Its feet stay where they are, unless it must shift to fit. The shape keeps its id and kind, and the
  /// body its mass. False, with nothing changed, where there is no room.
  bool resize(BodyId body, Vec2 size);

  /// Holds a dynamic body with its origin at `offset` in the character's frame, in place of any other. The load does
  /// not slow it or stop it: one that the level holds back by the character's height is dropped. False after an error.
  bool carry(BodyId body, BodyId load, Vec2 offset);
  /// Lets go of its load, if it has one, at `velocity` relative to itself. Returns that body, or null.
  BodyId throw_load(BodyId body, Vec2 velocity = {0, 0});

  /// Says what a shape is to all characters.
  void set_surface(ShapeId shape, const SurfaceDef& def);
  /// What was set, or the defaults.
  SurfaceDef surface(ShapeId shape) const;

  std::string_view name() const override { return "characters"; }
  /// Far from the solver: it should see contacts as other modules leave them.
  int priority() const override { return -100; }
  void before_step(float dt) override;
  void pre_solve(Contact& contact) override;
  bool accept_hit(const PendingHit& hit) const override;
  void after_step(float dt) override;
  void body_destroyed(BodyId body) override;
  void origin_shifted(Vec2 origin) override;
  std::uint32_t save_version() const override { return 2; }
  void save(Writer& out) const override;
  [[nodiscard]] bool restore(Reader& in) override;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ledge
