// The same bits with every instruction set and number of threads.
#include <future>
#include <thread>

#include "support/churn.hpp"
#include "support/fixture.hpp"
#include "support/ledger.hpp"

namespace ledge::test {
namespace {

// The digest of a busy run with hooks, changes and every kind of event.
std::uint64_t digest_of(const WorldDef& def, int bodies, int steps) {
  World world(def);
  const BodyId ground = add_busy_scene(world, bodies);
  Ledger ledger;
  world.on_pre_solve([&](Contact& contact) {
    // This depends on the order of the calls.
    ledger.digest = 3 * ledger.digest + contact.shape_a().index;
    if (ledger.digest % 16 == 0) contact.set_friction(0);
  });
  Random random(1);
  for (int step = 0; step < steps; ++step) {
    change_at_random(world, random, {.bodies = static_cast<std::size_t>(2 * bodies), .spared = ground});
    world.step(tick);
    ledger.record(world);
  }
  return ledger.digest;
}

constexpr int many = 3000, steps = 100;

std::uint64_t plain_digest() {
  static const std::uint64_t digest = digest_of({}, many, steps);
  return digest;
}

// A thread for each job, or, when lazy, no thread at all.
class Jobs final : public JobSystem {
 public:
  explicit Jobs(bool lazy) : policy_(lazy ? std::launch::deferred : std::launch::async) {}

  void start(void (*job)(void*), void* context, int count) override {
    for (int i = 0; i < count; ++i) running_.push_back(std::async(policy_, job, context));
    started += count;
  }
  void wait() override {
    for (std::future<void>& job : running_) job.get();
    running_.clear();
  }

  int started = 0;

 private:
  std::launch policy_;
  std::vector<std::future<void>> running_;
};

TEST_CASE("Every instruction set gives the same run") {
  const Simd simd = GENERATE(Simd::scalar, Simd::sse4, Simd::avx2);
  CHECK(World({.max_simd = simd}).simd() <= simd);
  CHECK(digest_of({.max_simd = simd}, many, steps) == plain_digest());
}

TEST_CASE("Any number of threads gives the same run", "[threads]") {
  const auto [threads, simd] =
      GENERATE(std::pair{2, Simd::avx512}, std::pair{3, Simd::avx512}, std::pair{3, Simd::sse4});
  CHECK(digest_of({.threads = threads, .max_simd = simd, .adaptive_threads = false}, many, steps) == plain_digest());
}

TEST_CASE("A world that chooses when to use its threads gives the same run", "[threads]") {
  CHECK(digest_of({.threads = 2}, many, steps) == plain_digest());
}

TEST_CASE("A game's job system gives the same run, even if its jobs start only in wait", "[threads]") {
  Jobs jobs(GENERATE(false, true));
  CHECK(digest_of({.threads = 3, .jobs = &jobs, .adaptive_threads = false}, many, steps) == plain_digest());
  CHECK(jobs.started >= 2 * steps);
}

TEST_CASE("Hooks run on the thread that steps", "[threads]") {
  TestWorld world({.threads = 3, .adaptive_threads = false});
  add_busy_scene(world, many);
  std::set<std::thread::id> callers;
  world.on_pre_solve([&](Contact&) { callers.insert(std::this_thread::get_id()); });
  world.on_accept_hit(
      [&](const PendingHit&) { return callers.insert(std::this_thread::get_id()).first != callers.end(); });
  world.run(50);
  CHECK(callers == std::set{std::this_thread::get_id()});
}

TEST_CASE("Eight threads each make and step a world of their own", "[threads]") {
  std::array<std::future<std::uint64_t>, 8> runs;
  for (auto& run : runs) run = std::async(std::launch::async, [] { return digest_of({}, 100, 100); });
  const std::uint64_t expected = digest_of({}, 100, 100);
  for (auto& run : runs) CHECK(run.get() == expected);
}

TEST_CASE("The hash sees a change of pose, velocity or sleep") {
  TestWorld world;
  const Body body = world.body(world.add_box({0, 0}));
  std::set<std::uint64_t> hashes{world.hash()};
  body.sleep();
  CHECK(hashes.insert(world.hash()).second);
  body.set_position({1e-6f, 0});
  CHECK(hashes.insert(world.hash()).second);
  body.set_angle(1e-3f);
  CHECK(hashes.insert(world.hash()).second);
  body.set_velocity({0, 1e-6f});
  CHECK(hashes.insert(world.hash()).second);
  body.set_angular_velocity(1e-6f);
  CHECK(hashes.insert(world.hash()).second);
}

}  // namespace
}  // namespace ledge::test
