#include "base/crew.hpp"

#include <hwy/cache_control.h>

#include <ledge/float_mode.hpp>

#include <thread>
#include <utility>

#include "base/out_of_memory.hpp"
#include "base/thread_pool.hpp"

namespace ledge {
namespace {

using Clock = std::chrono::steady_clock;

// A helper leaves after so long without a loop, in case a hook is waiting for something that needs its thread.
// It is longer than any serial part of a step that fits in a frame.
constexpr std::chrono::milliseconds helper_patience{20};

// The crews that this thread leads now. A scheduler may hand it a job, inside `start` or while a hook waits.
thread_local u32 crews_led = 0;

// Spins, but gives way now and then, in case the awaited thread needs this core. False if `patience` ran out.
template <class Done>
bool spin_until(const Done& done, Clock::duration patience = Clock::duration::max()) {
  constexpr u32 spins_per_yield = 1024;
  std::optional<Clock::time_point> first_yield;
  for (u32 spins = 1; !done(); ++spins) {
    hwy::Pause();
    if (spins % spins_per_yield != 0) continue;
    if (!first_yield) first_yield = Clock::now();
    if (Clock::now() - *first_yield > patience) return false;
    std::this_thread::yield();
  }
  return true;
}

// How many threads a world really gets.
u32 crew_size(int threads, [[maybe_unused]] const JobSystem* jobs) {
#if defined(__wasm__) && !defined(__wasm_atomics__)
  if (jobs == nullptr) return 1;  // This build cannot start threads.
#endif
  return static_cast<u32>(threads);
}

}  // namespace

Crew::Crew(Memory* memory, int threads, JobSystem* jobs, bool adaptive)
    : jobs_(jobs), shares_(crew_size(threads, jobs), memory) {
  if (!adaptive) pacer_.stop_trying();
  if (jobs_ == nullptr && size() > 1) {
    own_jobs_ = std::make_unique<ThreadPool>(threads - 1);
    jobs_ = own_jobs_.get();
  }
}

void Crew::begin() {
  if (size() == 1) return;
  began_ = std::chrono::steady_clock::now();
  if (pacer_.choice() == Sharing::nothing) return;
  engaged_ = true;
  ++crews_led;
  arrivals_ = 0;
  round_ = 0;
  jobs_->start([](void* crew) { static_cast<Crew*>(crew)->help(); }, this, static_cast<int>(size()) - 1);
}

void Crew::end() {
  if (std::exchange(engaged_, false)) {
    round_.store(absent, std::memory_order_release);
    jobs_->wait();
    --crews_led;
  }
  if (began_) pacer_.record(std::chrono::duration<double>(std::chrono::steady_clock::now() - *began_).count());
  began_.reset();
}

void Crew::share(const Loop& loop) {
  const u32 blocks = blocks_of(loop.count, loop.grain);
  loop_ = loop;
  finished_.store(0, std::memory_order_relaxed);
  for (u64 worker = 0; worker < size(); ++worker) {
    const u64 first = (blocks * worker + size() - 1) / size();
    const u64 last = (blocks * (worker + 1) + size() - 1) / size();
    shares_[worker].range.store(last << 32 | first, std::memory_order_release);
  }
  round_.fetch_add(1, std::memory_order_release);
  work(0);
  spin_until([&] { return finished_.load(std::memory_order_acquire) == blocks; });
  if (out_of_memory_) {
    out_of_memory_ = false;
    run_out_of_memory();
  }
}

// A straggler from the loop before may get here at any time. That is safe: it reads `loop_` only while it holds
// a block, and the loop cannot end until that block is counted.
void Crew::work(u32 worker) {
  u32 done = 0;
  for (u32 turn = 0; turn < size(); ++turn) {
    std::atomic<u64>& range = shares_[(worker + turn) % size()].range;
    u64 seen = range.load(std::memory_order_relaxed);
    while (static_cast<u32>(seen) < seen >> 32) {
      // The owner takes from the front and thieves from the back, so that each keeps to the data in its cache.
      const u64 rest = turn == 0 ? seen + 1 : seen - (u64{1} << 32);
      if (!range.compare_exchange_weak(seen, rest, std::memory_order_acquire, std::memory_order_relaxed)) continue;
      const u32 index = static_cast<u32>(turn == 0 ? seen : rest >> 32);
      const u32 begin = index * loop_.grain;
      const Block block{index, begin, std::min(begin + loop_.grain, loop_.count), worker};
      if (catch_out_of_memory([&] { loop_.call(loop_.body, block); })) out_of_memory_ = true;
      ++done;
      seen = rest;
    }
  }
  if (done > 0) finished_.fetch_add(done, std::memory_order_release);
}

void Crew::help() {
  if (crews_led > 0) return;  // Spinning here would stop the step that this thread is in.
  const FloatMode mode;
  const u32 worker = ++arrivals_;
  for (u32 seen = 0;;) {
    const u32 before = seen;
    const auto changed = [&] { return (seen = round_.load(std::memory_order_acquire)) != before; };
    if (!spin_until(changed, helper_patience) || seen == absent) return;
    work(worker);
  }
}

}  // namespace ledge
