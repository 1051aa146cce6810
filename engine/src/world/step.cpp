// One step, from top to bottom.
#include <chrono>

#include "base/out_of_memory.hpp"
#include "edit/bodies.hpp"
#include "edit/joints.hpp"
#include "model/images.hpp"
#include "pairs/pairing.hpp"
#include "pairs/touches.hpp"
#include "sensors/sensors.hpp"
#include "world/call.hpp"

namespace ledge {
namespace {

constexpr float shortest_step = 1e-7f;  // Seconds. Anything shorter counts as zero.
constexpr u32 crew_threshold = 600;     // Awake pieces and joints: with fewer, waking threads costs more than it saves.
constexpr u32 pieces_per_block = 512;
constexpr float island_period = 0.125f;  // Seconds between looks for islands that can sleep.
constexpr u32 regroup_period = 32;       // Steps.

class Step {
 public:
  Step(WorldState& world, float dt) : world_(world), model_(world.model), dt_(dt) {}

  void run() {
    model_.settings.time_step = dt_;
    model_.bodies.fell_asleep.clear();
    call_before_step();
    lap(Stage::before_step);
    simulate();
    ++model_.settings.step_count;
    model_.events.publish();
    call_after_step();
    lap(Stage::after_step);
  }

 private:
  using Clock = std::chrono::steady_clock;

  void simulate() {
    const Hooks::Lock lock(world_.hooks);
    if (model_.pieces.awake.size() + model_.joints.awake.size() > crew_threshold) world_.crew.begin();
    find_pairs();
    lap(Stage::pairs);
    world_.narrowphase.collide(model_, world_.crew);
    lap(Stage::manifolds);
    world_.narrowphase.settle(model_, world_.hooks, world_.crew);
    lap(Stage::contacts);
    world_.solver.arrange(model_, world_.narrowphase.joining());
    lap(Stage::batching);
    world_.solver.solve(model_, world_.crew, world_.narrowphase.sunk());
    lap(Stage::solve);
    catch_strays(model_, world_.hooks, world_.solver.strayed.span());
    lap(Stage::continuous);
    place();
    world_.crew.end();
    lap(Stage::placing);

    report_touches(model_, world_.solver.touch_changes.span());
    world_.narrowphase.report(model_);
    lap(Stage::contacts);
    update_sensors(model_, world_.hooks);
    lap(Stage::sensors);
    break_joints(model_, world_.solver.layout.breakable.span());
    contain_blow_ups();
    sleep();
    lap(Stage::sleep);
  }

  void lap(Stage stage) {
    if (!world_.profiling) return;
    const Clock::time_point before = std::exchange(mark_, Clock::now());
    world_.stage_ms[static_cast<u32>(stage)] += std::chrono::duration<double, std::milli>(mark_ - before).count();
  }

  // Both go by copies of the list, since a hook may add a module.
  void call_before_step() {
    world_.hooks.lambdas.before_step(dt_);
    for (Module* module : std::array(world_.hooks.inwards)) {
      if (module == nullptr) break;
      module->before_step(dt_);
    }
  }

  void call_after_step() {
    std::array<Module*, limits::modules + 1> modules;
    std::ranges::transform(world_.hooks.order, modules.begin(), &Hooks::Entry::module);
    for (Module* module : std::span(modules).first(world_.hooks.order.size())) module->after_step(dt_);
  }

  void find_pairs() {
    settle_reshaped(model_);
    for (const Image& image : model_.bodies.images) {
      if (model_.bodies.info[image.body].is_awake()) pose_image(model_.bodies, image);
    }
    world_.look_ahead.run(model_, world_.crew);
    ledge::find_pairs(model_, world_.crew);
    prune_sensor_pairs(model_);
  }

  void place() {
    for (Image& image : model_.bodies.images) {
      if (model_.bodies.info[image.body].is_awake()) advance_image(model_.bodies, image, dt_);
    }
    const std::span<const u32> awake = model_.pieces.awake.span();
    world_.escaped.collect(world_.crew, model_.pieces.awake.size(), pieces_per_block,
                           [&](Block block, Array<u32>& out) {
                             place_pieces(model_, awake.subspan(block.begin, block.end - block.begin), out);
                           });
    world_.escaped.for_each([&](u32 piece) { model_.broadphase.move(piece, model_.pieces.placed[piece].box); });
    model_.broadphase.refit();
  }

  void contain_blow_ups() {
    for (const u32 body : world_.solver.blown_up) {
      const BodyInfo& info = model_.bodies.info[body];
      recast_body(model_, world_.hooks, body, info.type, info.flags & ~BodyInfo::enabled);
      for (const u32 edge : model_.joints_of(body)) model_.joints.records[edge / 2].forget_impulses();
      model_.events.pending.blown_up.push(model_.bodies.id_of(body));
      world_.hooks.on_error(
          {ErrorKind::blown_up, "World::step", "a body went past limits::coordinate or blew up, and was disabled"});
    }
  }

  void sleep() {
    const u64 step = model_.settings.step_count;
    const auto period = static_cast<u64>(std::clamp(island_period / dt_, 1.f, 64.f));
    const bool may_sleep = model_.settings.sleep != 0 && world_.solver.any_rested && step % period == 0;
    const bool regroup = (may_sleep || step % regroup_period == 0) && world_.solver.layout.wants_regrouping();
    if (!may_sleep && !regroup) return;
    world_.islands.find(model_);
    if (regroup) world_.solver.layout.regroup(model_, world_.islands);
    if (may_sleep) world_.islands.sleep_resting(model_);
  }

  WorldState& world_;
  Model& model_;
  float dt_;
  Clock::time_point mark_ = world_.profiling ? Clock::now() : Clock::time_point();
};

}  // namespace

void World::step(float dt) {
  const Call call(*state_, "World::step");
  if (!call.between_steps() || !call.need(dt >= 0 && dt <= limits::time_step, "dt is not from 0 to limits::time_step"))
    return;
  if (state_->profiling) state_->stage_ms = {};
  if (dt < shortest_step) return state_->model.events.publish();

  const FloatMode mode;
  // Also runs if a hook throws, so that no helper thread is left spinning.
  const auto finish = [](WorldState* world) {
    world->crew.end();
    world->stepping = false;
  };
  const std::exception_ptr failure = catch_out_of_memory([&] {
    const std::unique_ptr<WorldState, decltype(finish)> guard(state_.get(), finish);
    state_->stepping = true;
    Step(*state_, dt).run();
  });
  if (failure) {
    state_->ruin();
    std::rethrow_exception(failure);
  }
}

}  // namespace ledge
