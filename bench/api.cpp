// Benchmarks of the calls between steps. One iteration is a batch of 1,000 calls, so its microseconds are
// a call's nanoseconds; save and restore are one call each.
#include "suite.hpp"

namespace ledge::bench {
namespace {

constexpr int batch = 1000;

// 10,000 drifting bodies and 2,500 static boxes, in a square 300 m wide.
std::unique_ptr<Engine> make_field(MakeEngine make) {
  std::unique_ptr<Engine> engine = make({.gravity = {0, 0}, .sleep = false});
  Random random(1);
  for (int i = 0; i < 10000; ++i) {
    const BodyDef def{.position = 3.f * Vec2{i % 100, i / 100} - 150.f + random.point(0.5f),
                      .angle = random.angle(),
                      .velocity = random.point(1)};
    engine->add(def, random.loose_shape(0.6f));
  }
  const Handle walls = add_ground(*engine);
  for (int i = 0; i < 2500; ++i) engine->create_shape(walls, Box{.center = 6.f * Vec2{i % 50, i / 50} - 148.5f}, {});
  for (int i = 0; i < 30; ++i) engine->step();
  return engine;
}

// Times `ask(engine, question)` over questions from `draw(random)`. The mean answer shows that both engines agree.
template <class Draw, class Ask>
void add_query(const std::string& name, Draw draw, Ask ask) {
  add_trial("api/" + name, [=](benchmark::State& state, MakeEngine make) {
    const std::unique_ptr<Engine> engine = make_field(make);
    Random random(2);
    std::vector<decltype(draw(random))> questions(batch);
    double sum = 0;
    while (state.KeepRunning()) {
      for (auto& question : questions) question = draw(random);
      state.SetIterationTime(seconds_of([&] {
        for (const auto& question : questions) sum += std::invoke(ask, *engine, question);
      }));
    }
    state.counters["answer"] = benchmark::Counter(sum / batch, benchmark::Counter::kAvgIterations);
  });
}

// A place where nothing is likely to be, because the engines treat a cast that starts inside a shape differently.
Vec2 gap(Random& random) { return 6.f * Vec2{random.integer(-22, 22), random.integer(-22, 22)} - 1.5f; }

void add_queries() {
  for (const float length : {2.f, 50.f}) {
    const auto ray = [length](Random& random) {
      const Vec2 from = gap(random);
      return Ray{from, from + length * random.direction()};
    };
    add_query(length < 10 ? "cast_ray_short" : "cast_ray_long", ray, &Engine::cast_ray);
  }
  add_query(
      "cast_circle",
      [](Random& random) {
        return ShapeCast{Convex::of(Circle{0.3f, gap(random)}), 10.f * random.direction()};
      },
      &Engine::cast_shape);
  add_query(
      "cast_box",
      [](Random& random) {
        return ShapeCast{Convex::of(Box{{0.5f, 0.5f}, gap(random), random.angle()}), 10.f * random.direction()};
      },
      &Engine::cast_shape);
  for (const float reach : {1.f, 10.f}) {
    const auto box = [reach](Random& random) {
      const Vec2 center = random.point(140);
      return Aabb{center, center}.grown(reach);
    };
    add_query(reach < 5 ? "overlap_box_small" : "overlap_box_large", box, &Engine::overlap_box);
  }
  add_query(
      "overlap_shape",
      [](Random& random) {
        return Convex::of(Box{{6, 3}, random.point(140), random.angle()});
      },
      &Engine::overlap_shape);
}

// Times making a batch of things, and destroying it, with a step after each that is not timed.
template <class Create>
void add_lifetime(const std::string& thing, Create create, void (Engine::*destroy)(Handle)) {
  for (const bool creating : {true, false}) {
    const auto trial = [=](benchmark::State& state, MakeEngine make) {
      const std::unique_ptr<Engine> engine = make_field(make);
      std::vector<Handle> made(batch);
      Random random(3);
      while (state.KeepRunning()) {
        const double creation = seconds_of([&] {
          for (int i = 0; i < batch; ++i) made[i] = create(*engine, 10 * i, random);
        });
        engine->step();
        const double destruction = seconds_of([&] {
          for (const Handle handle : made) std::invoke(destroy, *engine, handle);
        });
        engine->step();
        state.SetIterationTime(creating ? creation : destruction);
      }
    };
    add_trial((creating ? "api/create_" : "api/destroy_") + thing, trial, 50);
  }
}

void add_lifetimes() {
  const auto body = [](Engine& engine, int, Random& random) {
    const Handle made = engine.create_body({.position = random.point(150)});
    engine.create_shape(made, Box{}, {});
    return made;
  };
  const auto shape = [](Engine& engine, int host, Random&) {
    return engine.create_shape(engine.added()[host], Circle{0.3f, {0.5f, 0}}, {});
  };
  const auto joint = [](Engine& engine, int host, Random&) {
    const Handle a = engine.added()[host];
    return engine.create_joint(a, engine.added()[host + 1], Revolute{.anchor = engine.transform(a).position});
  };
  add_lifetime("body", body, &Engine::destroy_body);
  add_lifetime("shape", shape, &Engine::destroy_shape);
  add_lifetime("joint", joint, &Engine::destroy_joint);
}

void teleport(benchmark::State& state, MakeEngine make) {
  const std::unique_ptr<Engine> engine = make_field(make);
  Random random(4);
  while (state.KeepRunning()) {
    state.SetIterationTime(seconds_of([&] {
      for (int i = 0; i < batch; ++i) engine->set_position(engine->added()[std::size_t{10} * i], random.point(150));
    }));
    engine->step();
  }
}

// Times `read(engine)`, which reads the poses of all ten batches of bodies.
template <class Read>
void add_reading(const std::string& name, Read read) {
  add_trial(
      "api/" + name,
      [=](benchmark::State& state, MakeEngine make) {
        const std::unique_ptr<Engine> engine = make_field(make);
        while (state.KeepRunning()) {
          state.SetIterationTime(seconds_of([&] { benchmark::DoNotOptimize(std::invoke(read, *engine).x); }) / 10);
        }
      },
      2000);
}

Vec2 read_each(const Engine& engine) {
  Vec2 sum{0, 0};
  for (const Handle body : engine.added()) sum += engine.transform(body).position;
  return sum;
}

void add_snapshots(const Scene& scene) {
  for (const bool saving : {true, false}) {
    const auto trial = [=](benchmark::State& state, MakeEngine make) {
      const std::unique_ptr<Engine> engine = make(scene.settings);
      const Script script = scene.build(*engine);
      for (int step = 0; step < 200; ++step) {
        if (script) script(step);
        engine->step();
      }
      state.counters["bytes"] = static_cast<double>(engine->save());
      while (state.KeepRunning()) {
        const double save = seconds_of([&] { engine->save(); });
        engine->step();
        const double restore = seconds_of([&] { engine->restore(); });
        state.SetIterationTime(saving ? save : restore);
      }
    };
    add_trial((saving ? "api/save_" : "api/restore_") + scene.name, trial, 100);
  }
}

}  // namespace

void add_api_benchmarks() {
  add_queries();
  add_lifetimes();
  add_trial("api/teleport", teleport, 100);
  add_reading("read_each_pose", read_each);
  add_reading("read_all_poses", &Engine::read_all);
  add_reading("read_moved", &Engine::read_moved);
  for (const std::vector<Scene>& scenes : {classic_scenes(), game_scenes()}) {
    for (Scene scene : scenes) {
      if (scene.name == "large_pyramid" || scene.name == "level" || scene.name == "ropes") add_snapshots(scene);
      scene.settings.hook = true;
      if (scene.name == "large_pyramid" || scene.name == "tumbler") add_scene("pre_solve", scene);
    }
  }
}

}  // namespace ledge::bench
