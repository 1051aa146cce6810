#include <cerrno>
#include <fstream>
#include <ledge/float_mode.hpp>
#include <ledge/scene.hpp>
#include <new>
#include <system_error>

#include "fnv.hpp"
#include "settings.hpp"
#include "site.hpp"
#include "writer.hpp"

namespace ledge {

using scene::Fault;
using scene::Site;
using scene::Value;

namespace {

// A saved scene is a signature, the hash of the scene's text, that text, and then the world's bytes, which have their
// own checksum. Version 1 lacks the hash.
using Signature = std::array<char, 16>;
constexpr Signature saved_signature{"Ledge scene 2\r\n"}, version_1_signature{"Ledge scene 1\r\n"};

// Replacing a scene destroys its world.
void check_idle(const Site& site) {
  if (site.is_busy()) throw Fault("a scene cannot be loaded from inside a hook or error handler of its own world");
}

Status attempt(std::invocable auto work) {
  const FloatMode mode;  // Reading numbers follows the rounding mode.
  try {
    work();
    return {};
  } catch (const Fault& fault) {
    return {fault.what()};
  } catch (const std::bad_alloc&) {
    return {"out of memory"};
  }
}

void check_size(std::uintmax_t size, std::size_t limit) {
  if (size > limit) throw Fault("larger than the limit of " + std::to_string(limit / 1'000'000) + " MB");
}

std::string read_file(const std::filesystem::path& file, std::size_t limit) {
  std::string contents;
  std::error_code unknown;  // A pipe has no size.
  if (const std::uintmax_t size = std::filesystem::file_size(file, unknown); !unknown) {
    check_size(size, limit);
    contents.reserve(size);
  }
  std::ifstream in(file, std::ios::binary);
  std::vector<char> block(std::size_t{1} << 16U);
  while (in.read(block.data(), std::ssize(block)) || in.gcount() > 0) {
    check_size(contents.size() + in.gcount(), limit);
    contents.append(block.data(), in.gcount());
  }
  if (!in.eof()) throw Fault("cannot be read: " + std::generic_category().message(errno));
  return contents;
}

void check_play(const Site& site, Value play) {
  const std::optional<Value> player = play.member("player");
  if (player && !site.characters.contains(site.named<BodyId>(*player))) player->fail("this body is not a character");
  if (const std::optional<Value> goal = play.member("goal")) site.named<BodyId>(*goal);
  if (const std::optional<Value> gun = play.member("portal_gun")) site.named<PortalId>(*gun);
}

Property properties_in(const SceneDocument& document, std::optional<std::uint32_t> node) {
  return node ? Property(document, *node)["properties"] : Property();
}

template <class Id>
Id live(const Site& site, std::string_view name) {
  const Id id = site.register_of(Id{}).find(name);
  return site.contains(id) ? id : Id{};
}

}  // namespace

struct Scene::State {
  State(std::string json, const WorldDef& host) : text(std::move(json)), document(text), settings(root(), host) {
    // The script is rehearsed without stepping, so that a fault in it shows now and not an hour into a run.
    if (!settings.script.empty()) {
      const std::unique_ptr<Site> rehearsal = build();
      for (const scene::Cue& cue : settings.script) perform(*rehearsal, cue.action);
    }
    site = build();
    site->strict = false;
  }

  Value root() const { return {document, 0}; }

  std::unique_ptr<Site> build() const {
    auto built = std::make_unique<Site>(document, settings.world, settings.world_place);
    scene::Object things(root());
    add_all(*built, things);
    if (const std::optional<Value> play = root().member("play")) check_play(*built, *play);
    return built;
  }

  std::string text;
  SceneDocument document;
  scene::Settings settings;
  std::unique_ptr<Site> site;
};

Scene::Scene(WorldDef host) : host_(std::move(host)) {
  // A bad host is reported by the first load, which has a way to say so.
  state_ = std::make_unique<State>(R"({"version": 1, "bodies": []})", WorldDef{.on_error = host_.on_error});
}

Scene::Scene(Scene&&) noexcept = default;
Scene& Scene::operator=(Scene&&) noexcept = default;
Scene::~Scene() = default;

Status Scene::load(const std::filesystem::path& file) {
  const bool saved = file.extension() == saved_extension;
  std::string contents;
  Status status = attempt([&] { contents = read_file(file, saved ? limits::saved_bytes : limits::scene_bytes); });
  if (status) status = saved ? resume(std::as_bytes(std::span(contents))) : parse(std::move(contents));
  if (!status) status.error.insert(0, file.string() + ": ");
  return status;
}

Status Scene::parse(std::string text) {
  return attempt([&] {
    if (state_) check_idle(*state_->site);
    check_size(text.size(), limits::scene_bytes);
    state_ = std::make_unique<State>(std::move(text), host_);
  });
}

Status Scene::resume(std::span<const std::byte> saved) {
  return attempt([&] {
    if (state_) check_idle(*state_->site);
    Reader in(saved);
    Signature signature{};
    if (!in.read(signature) || (signature != saved_signature && signature != version_1_signature)) {
      throw Fault("not a saved scene that this Ledge can read");
    }
    const bool has_hash = signature == saved_signature;
    std::uint64_t hash = 0;
    std::vector<char> text;
    if ((has_hash && !in.read(hash)) || !in.read(text)) throw Fault("the saved scene is cut short");
    check_size(text.size(), limits::scene_bytes);
    if (has_hash && hash != scene::fnv({text.data(), text.size()})) {
      throw Fault("the saved scene is damaged: the checksum of its text is wrong");
    }
    auto state = std::make_unique<State>(std::string(text.begin(), text.end()), host_);
    if (const Status status = state->site->world.load(in.rest()); !status) throw Fault(status.error);
    state_ = std::move(state);
  });
}

std::vector<std::byte> Scene::save() const {
  std::vector<std::byte> saved;
  const Status status = attempt([&] {
    Snapshot snapshot;
    world().save(snapshot);
    if (snapshot.bytes().empty()) return;
    const std::span<const std::byte> signature = std::as_bytes(std::span(saved_signature));
    saved.assign(signature.begin(), signature.end());
    Writer out(saved);
    out.write(scene::fnv(state_->text));
    out.write(std::vector<char>(state_->text.begin(), state_->text.end()));
    out.write_bytes(snapshot.bytes());
  });
  if (!status) saved.clear();
  return saved;
}

std::string write_scene(const World& world) {
  SceneInfo info;
  if (world.time_step() > 0) info.time_step = world.time_step();
  return scene::write(world, info, nullptr);
}

std::string write_scene(const Scene& scene) {
  return scene::write(scene.world(), scene.info(), &scene.state_->site->roster);
}

World& Scene::world() { return state_->site->world; }
const World& Scene::world() const { return state_->site->world; }
const SceneInfo& Scene::info() const { return state_->settings.info; }

Status Scene::run_script() {
  Site& site = *state_->site;
  const std::vector<scene::Cue>& script = state_->settings.script;
  std::uint64_t& done = site.roster.actions_done;
  site.reshaped.clear();
  return attempt([&] {
    while (done < script.size() && script[done].step <= site.world.step_count()) perform(site, script[done++].action);
  });
}

Status Scene::step() {
  Status status = run_script();
  return status ? attempt([&] { world().step(info().time_step); }) : status;
}

std::span<const BodyId> Scene::reshaped() const { return state_->site->reshaped; }

BodyId Scene::body(std::string_view name) const { return live<BodyId>(*state_->site, name); }
ShapeId Scene::shape(std::string_view name) const { return live<ShapeId>(*state_->site, name); }
JointId Scene::joint(std::string_view name) const { return live<JointId>(*state_->site, name); }
PortalId Scene::portal(std::string_view name) const { return live<PortalId>(*state_->site, name); }

std::string_view Scene::name(BodyId body) const { return state_->site->roster.bodies.text(body, "name"); }
std::string_view Scene::name(ShapeId shape) const { return state_->site->roster.shapes.text(shape, "name"); }
std::string_view Scene::name(JointId joint) const { return state_->site->roster.joints.text(joint, "name"); }
std::string_view Scene::name(PortalId portal) const { return state_->site->roster.portals.text(portal, "name"); }

Property Scene::properties() const { return properties_in(state_->document, 0); }
Property Scene::properties(BodyId body) const {
  return properties_in(state_->document, state_->site->roster.bodies.node(body));
}
Property Scene::properties(ShapeId shape) const {
  return properties_in(state_->document, state_->site->roster.shapes.node(shape));
}

std::optional<std::size_t> Scene::number(BodyId body) const { return state_->site->roster.bodies.number(body); }
std::optional<std::size_t> Scene::number(JointId joint) const { return state_->site->roster.joints.number(joint); }
std::optional<std::size_t> Scene::number(PortalId portal) const { return state_->site->roster.portals.number(portal); }

void Scene::bodies(std::vector<BodyId>& out) const {
  out.clear();
  for (const auto& entry : state_->site->roster.bodies.entries()) {
    if (world().contains(entry.id)) out.push_back(entry.id);
  }
}

std::optional<std::uint32_t> Scene::color(ShapeId shape) const {
  const scene::Roster& roster = state_->site->roster;
  const ConstShape source = world().shape(world().shape(shape).source());
  const std::string_view own = roster.shapes.text(source.id(), "color");
  return scene::parse_color(own.empty() ? roster.bodies.text(source.body(), "color") : own);
}

}  // namespace ledge
