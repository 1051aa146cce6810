// Scene files: a world, and a script of changes to it, in JSON. Link `ledge::scene` to use them.
#pragma once

#include <ledge/ledge.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ledge {

namespace limits {
inline constexpr std::size_t scene_bytes = 256'000'000;  ///< Of a scene file.
inline constexpr std::size_t scene_values = 32'000'000;  ///< Numbers, strings, lists and objects in a scene file.
inline constexpr std::size_t scene_nesting = 16;         ///< Of lists and objects in a scene file.
inline constexpr std::int64_t scene_steps = 1'000'000'000'000;  ///< Of a run.
inline constexpr std::size_t saved_bytes = 4'000'000'000;       ///< Of a saved scene.
}  // namespace limits

/// A line of text that viewers show in a scene.
struct Label {
  std::string text{};
  Vec2 position{0, 0};  ///< Of its middle, in the world.
};

/// What a scene file says about running and showing it.
struct SceneInfo {
  float time_step = 1 / 60.f;  ///< Seconds.
  std::uint64_t steps = 600;   ///< The length of a run.
  bool y_down = false;         ///< Gravity pointed towards +y at the start, so pictures have +y at the bottom.
  std::string title{};
  std::string description{};
  std::optional<Aabb> view{};  ///< What to look at first, in the world.
  std::vector<Label> labels{};
  std::string player{};      ///< The name of the character that the keyboard steers.
  std::string goal{};        ///< The name of the body whose sensor the player must reach.
  std::string portal_gun{};  ///< The name of the portal that the mouse places.
};

class SceneDocument;

/// One of the game's own values in a scene file, which lasts until the next load. Asking a missing one, or one of
/// another type, is no error: it gives the fallback.
class Property {
 public:
  Property() = default;
  Property(const SceneDocument& document, std::uint32_t node) : document_(&document), node_(node) {}

  /// Whether it is there.
  explicit operator bool() const { return document_ != nullptr; }
  /// A member of this object.
  Property operator[](std::string_view name) const;
  /// Replaces `out` with the members of this object, or the items of this list.
  void items(std::vector<Property>& out) const;
  /// Its key in the object that holds it.
  std::string_view name() const;

  /// The string, or empty.
  std::string_view text() const;
  /// The number.
  double number(double fallback = 0) const;
  /// True or false.
  bool flag(bool fallback = false) const;
  /// The list of two numbers.
  Vec2 point(Vec2 fallback = {0, 0}) const;

 private:
  const SceneDocument* document_ = nullptr;
  std::uint32_t node_ = 0;
};

/// A world that was made from a scene file, with all five mechanics, the file's names and its script.
/// The names and the script's progress are part of the world's snapshots. No call throws.
class Scene {
 public:
  /// The ending of the name of a file that holds what `save` returned.
  static constexpr std::string_view saved_extension = ".ledge";

  /// An empty scene. Its worlds take their threads, allocator, error handler and instruction set from `host`,
  /// and the rest from the file.
  explicit Scene(WorldDef host = {});
  Scene(Scene&& other) noexcept;
  Scene& operator=(Scene&& other) noexcept;
  ~Scene();

  /// Replaces the scene, world included, with a file's: a saved scene if it has `saved_extension`, or else JSON.
  /// It is refused inside a hook of the present world, which it would destroy.
  /// The whole script is checked first. On failure nothing changes, and the error names the file, place and cause.
  Status load(const std::filesystem::path& file);
  /// Likewise, from the text of a scene file.
  Status parse(std::string text);
  /// Likewise, from what `save` returned.
  Status resume(std::span<const std::byte> saved);
  /// The scene's text and the world's present state, as a file's contents. Empty if the world cannot be saved now, or
  /// memory runs out.
  std::vector<std::byte> save() const;

  /// The world. It lasts until the next successful load.
  World& world();
  const World& world() const;
  /// The file's settings.
  const SceneInfo& info() const;

  /// Carries out the actions that are due before the world's next step, unless that has been done.
  /// An action on something that has gone in the meantime, such as a broken joint, is skipped.
  Status run_script();
  /// Runs the script, then steps the world by `SceneInfo::time_step`.
  Status step();
  /// The bodies whose shapes the last `run_script` added, removed or edited.
  std::span<const BodyId> reshaped() const;

  /// What has this name now, or a null id.
  BodyId body(std::string_view name) const;
  ShapeId shape(std::string_view name) const;
  JointId joint(std::string_view name) const;
  PortalId portal(std::string_view name) const;

  /// The name that the file gave it, even if it has been removed; or else empty. It lasts until the next load.
  std::string_view name(BodyId body) const;
  std::string_view name(ShapeId shape) const;
  std::string_view name(JointId joint) const;
  std::string_view name(PortalId portal) const;

  /// The `properties` that the file gave the scene, a body, or a shape or kind of tile, even if it has been removed.
  Property properties() const;
  Property properties(BodyId body) const;
  Property properties(ShapeId shape) const;

  /// How many of its kind the scene made before it. Empty for one that the scene did not make.
  std::optional<std::size_t> number(BodyId body) const;
  std::optional<std::size_t> number(JointId joint) const;
  std::optional<std::size_t> number(PortalId portal) const;

  /// Replaces `out` with the scene's live bodies, in the order of creation.
  void bodies(std::vector<BodyId>& out) const;
  /// The `color` of a live shape, or else of its body, as 0xRRGGBB.
  std::optional<std::uint32_t> color(ShapeId shape) const;

 private:
  friend std::string write_scene(const Scene& scene);

  struct State;
  WorldDef host_;
  std::unique_ptr<State> state_;
};

/// The text of a scene file that starts from where a world is now, with its mechanics. A scene file holds no contacts
/// and none of the game's code, so its run is like the world's and not identical.
std::string write_scene(const World& world);
/// Likewise, with a scene's names, colours, properties and view, and without its script.
std::string write_scene(const Scene& scene);

}  // namespace ledge
