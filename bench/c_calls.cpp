// The same calls through C++ and through the C library. One iteration is 1,000 calls, so its microseconds are a call's
// nanoseconds.
#include <benchmark/benchmark.h>
#include <ledge/ledge.h>

#include <bit>
#include <ledge/ledge.hpp>

namespace ledge::bench {
namespace {

constexpr int batch = 1000;

// A grid of balls, and its copy in the C library.
struct Twins {
  Twins() {
    for (int i = 0; i < batch; ++i) {
      bodies.push_back(world.create_body({.position = 2.f * Vec2{i % 40, i / 40}}));
      world.create_shape(bodies.back(), Circle{});
    }
    world.step(1 / 60.f);
    Snapshot snapshot;
    world.save(snapshot);
    ledge_world_load(in_c, snapshot.bytes().data(), static_cast<uint32_t>(snapshot.size()));
  }
  ~Twins() {
    ledge_buffer_destroy(buffer);
    ledge_world_destroy(in_c);
  }

  World world{{.gravity = {0, 0}, .sleep = false}};
  LedgeWorld* in_c = ledge_world_create(nullptr);
  LedgeBuffer* buffer = ledge_buffer_create();
  std::vector<BodyId> bodies;
  std::vector<ShapeId> shapes;
  std::vector<Pose> poses;
};

// Times `call(twins, body, x)` for the first `count` bodies, where x lies among the balls.
template <class Id, class Call>
void add_side(const std::string& name, int count, Call call) {
  benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) {
    Twins twins;
    while (state.KeepRunning()) {
      for (int i = 0; i < count; ++i) call(twins, std::bit_cast<Id>(twins.bodies[i]), 0.07f * static_cast<float>(i));
    }
  })->Unit(benchmark::kMicrosecond);
}

void add_pair(const std::string& name, auto in_cpp, auto in_c, int count = batch) {
  add_side<BodyId>(name + "/cpp", count, in_cpp);
  add_side<LedgeBodyId>(name + "/c", count, in_c);
}

// A lambda for `add_side` with these statements.
#define CALL(...) []([[maybe_unused]] Twins& t, [[maybe_unused]] auto body, [[maybe_unused]] float x) { __VA_ARGS__; }

void add_calls() {
  using benchmark::DoNotOptimize;
  add_pair("position", CALL(DoNotOptimize(t.world.body(body).position())),
           CALL(DoNotOptimize(ledge_body_position(t.in_c, body))));
  add_pair("set_velocity", CALL(t.world.body(body).set_velocity({x, 1})),
           CALL(ledge_body_set_velocity(t.in_c, body, {x, 1})));
  add_pair("cast_ray", CALL(DoNotOptimize(t.world.cast_ray({{x, -5}, {x, 9}}))),
           CALL(const LedgeRay ray{{x, -5}, {x, 9}}; LedgeHit hit; ledge_world_cast_ray(t.in_c, &ray, nullptr, &hit)));
  add_pair("overlap_box", CALL(t.world.overlap_box({{x, 0}, {x + 3, 3}}, t.shapes)),
           CALL(const LedgeAabb box{{x, 0}, {x + 3, 3}}; ledge_world_overlap_box(t.in_c, &box, nullptr, t.buffer)));
  add_pair("create_and_destroy",
           CALL(const BodyId made = t.world.create_body(); t.world.create_shape(made, Circle{}); t.world.destroy(made)),
           CALL(const LedgeBodyId made = ledge_world_create_body(t.in_c, nullptr); LedgeGeometry ball{};
                ball.kind = LEDGE_GEOMETRY_CIRCLE; ball.circle.radius = 0.5f;
                ledge_world_create_shape(t.in_c, made, &ball, nullptr); ledge_world_destroy_body(t.in_c, made)));
  add_pair("poses", CALL(t.world.poses(t.bodies, t.poses)),
           CALL(ledge_world_poses(t.in_c, reinterpret_cast<const LedgeBodyId*>(t.bodies.data()), batch, t.buffer)), 1);
  add_pair("step", CALL(t.world.step(1 / 60.f)), CALL(ledge_world_step(t.in_c, 1 / 60.f)), 1);
}

}  // namespace
}  // namespace ledge::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  ledge::bench::add_calls();
  benchmark::RunSpecifiedBenchmarks();
}
