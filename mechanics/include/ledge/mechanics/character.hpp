// Characters: dynamic bodies that run and jump as a player asks.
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

  std::optional<Vec2> up{};  ///< By default, against gravity. When up changes, the body turns with it.
  Vec2 right{1, 0};          ///< Positive input runs across `up`, on this direction's side.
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
  bool landed = false;         ///< It met the ground in the last step.
};

/// The characters of a world: `world.add<Characters>()`.
class LEDGE_VISIBLE Characters final : public Module {
 public:
  explicit Characters(World& world);
  ~Characters() override;

  /// Makes a character of a dynamic body whose one solid shape is a capsule, box or circle. It locks the body's
  /// rotation, and takes its present angle as upright.
  void add(BodyId body, const CharacterDef& def = {});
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

  /// Runs at `input` times its speed, from -1 (left) to 1 (right), until the next call.
  void move(BodyId body, float input);
  /// Presses the jump button. The jump is a full one unless `release_jump` cuts it short.
  void jump(BodyId body);
  /// Lets go of the jump button.
  void release_jump(BodyId body);
  /// What it touches.
  CharacterState state(BodyId body) const;

  std::string_view name() const override { return "characters"; }
  /// Farthest from the solver: it should see contacts as other modules leave them.
  int priority() const override { return -100; }
  void before_step(float dt) override;
  void pre_solve(Contact& contact) override;
  void after_step(float dt) override;
  void body_destroyed(BodyId body) override;
  void origin_shifted(Vec2 origin) override;
  void save(Writer& out) const override;
  [[nodiscard]] bool restore(Reader& in) override;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ledge
