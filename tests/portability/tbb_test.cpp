// The contract of `JobSystem`, on oneTBB's scheduler.
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <future>
#include <thread>

#include "support/churn.hpp"
#include "support/fixture.hpp"

namespace ledge::test {
namespace {

class TbbJobs final : public JobSystem {
 public:
  ~TbbJobs() noexcept override {}  // Unlike that of a task group, this destructor may not throw.

  void start(void (*job)(void*), void* context, int count) override {
    for (int i = 0; i < count; ++i) {
      const auto task = [=, this] {
        if (std::this_thread::get_id() == stepper_ && !waiting_) ++within_step;
        job(context);
      };
      runs_inline ? task() : group.run(task);
    }
  }
  void wait() override {
    waiting_ = true;
    group.wait();
    waiting_ = false;
  }

  tbb::task_group group;
  bool runs_inline = false;  // As a scheduler does when its queue is full.
  int within_step = 0;       // Jobs that the stepping thread ran before `wait`.

 private:
  std::thread::id stepper_ = std::this_thread::get_id();
  bool waiting_ = false;
};

// `hook` runs once in each step, while the jobs are out.
std::uint64_t hash_of(
    JobSystem* jobs, const std::function<void()>& hook = [] {}) {
  World world({.threads = jobs != nullptr ? 3 : 1, .jobs = jobs});
  add_busy_scene(world, 3000);
  bool due = false;
  world.on_pre_solve([&](Contact&) {
    if (std::exchange(due, false)) hook();
  });
  for (int step = 0; step < 40; ++step) {
    due = true;
    world.step(tick);
  }
  return world.hash();
}

TEST_CASE("oneTBB's jobs give the same run, wherever they run") {
  static const std::uint64_t plain = hash_of(nullptr);
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, 3);
  TbbJobs jobs;

  SECTION("on its workers") {
    tbb::task_arena(3).execute([&] { CHECK(hash_of(&jobs) == plain); });
  }
  SECTION("inline") {
    jobs.runs_inline = true;
    CHECK(hash_of(&jobs) == plain);
    CHECK(jobs.within_step > 0);
  }
  SECTION("on the stepping thread, while a hook waits for tasks") {
    tbb::task_arena(1).execute([&] { CHECK(hash_of(&jobs, [&] { jobs.group.wait(); }) == plain); });
    CHECK(jobs.within_step > 0);
  }
  SECTION("on the only worker, which a hook is blocked on") {
    tbb::task_arena arena(2);
    const auto block = [&] {
      const auto done = std::make_shared<std::promise<void>>();
      arena.enqueue([done] { done->set_value(); });
      done->get_future().wait();
    };
    arena.execute([&] { CHECK(hash_of(&jobs, block) == plain); });
  }
}

}  // namespace
}  // namespace ledge::test
