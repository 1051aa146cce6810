// Spreads loops over threads for the length of one step.
#pragma once

#include <ledge/jobs.hpp>

#include <atomic>
#include <chrono>
#include <memory>
#include <memory_resource>
#include <optional>
#include <vector>

#include "base/array.hpp"
#include "base/pacer.hpp"

namespace ledge {

// A run of a loop's iterations. Blocks depend only on the loop's length and grain, never on the threads.
struct Block {
  u32 index, begin, end;
  u32 worker;  // Below Crew::size(); 0 is the thread that steps.
};

// A step has around a hundred short loops, so between `begin` and `end` the helpers spin instead of sleeping.
// No loop waits for a helper that has not arrived.
class Crew {
 public:
  Crew(Memory* memory, int threads, JobSystem* jobs, bool adaptive = true);

  u32 size() const { return static_cast<u32>(shares_.size()); }
  bool shares_groups() const { return engaged_ && pacer_.choice() == Sharing::everything; }
  void begin();
  void end();

  // Calls `body(Block)` for every `grain` iterations of `count`, and returns when all calls have.
  template <class Body>
  void for_each(u32 count, u32 grain, const Body& body) {
    if (engaged_ && count > grain) {
      share({count, grain, &body, [](const void* of, Block block) { (*static_cast<const Body*>(of))(block); }});
      return;
    }
    for (u32 index = 0, at = 0; at < count; ++index, at += grain)
      body(Block{index, at, std::min(at + grain, count), 0});
  }

 private:
  struct Loop {
    u32 count, grain;
    const void* body;
    void (*call)(const void* body, Block block);
  };
  // One worker's blocks: the next in the low half, and the end in the high half. Others steal when theirs run out.
  struct alignas(64) Share {
    std::atomic<u64> range = 0;
  };

  void share(const Loop& loop);
  void work(u32 worker);
  void help();

  std::unique_ptr<JobSystem> own_jobs_;
  JobSystem* jobs_;
  std::pmr::vector<Share> shares_;
  bool engaged_ = false;
  Pacer pacer_;
  std::optional<std::chrono::steady_clock::time_point> began_;
  std::atomic<u32> arrivals_ = 0;
  alignas(64) std::atomic<u32> round_ = 0;  // Counts loops; `absent` sends the helpers home.
  Loop loop_{};
  alignas(64) std::atomic<u32> finished_ = 0;  // Blocks of the present loop.
  std::atomic<bool> out_of_memory_ = false;  // In one of them. The thread that steps fails for it, once all have ended.
};

// What a parallel loop found, read back in the order of its blocks, so that threads cannot change the order.
template <class T>
class Findings {
 public:
  Findings(Memory* memory) : memory_(memory), lists_(memory), runs_(memory) {}  // NOLINT(google-explicit-constructor)

  // Runs `body(Block, Array<T>& out)` over a loop.
  template <class Body>
  void collect(Crew& crew, u32 count, u32 grain, const Body& body) {
    while (lists_.size() < crew.size()) lists_.push_back({memory_});
    clear();
    runs_.resize(blocks_of(count, grain));
    crew.for_each(count, grain, [&](Block block) {
      Array<T>& out = lists_[block.worker].items;
      const u32 first = out.size();
      body(block, out);
      runs_[block.index] = {block.worker, first, out.size()};
    });
    // Next time any one worker may get it all, and a steady step must not allocate.
    if (lists_.size() > 1) {
      const u32 total = size();
      for (List& list : lists_) list.items.reserve(total);
    }
  }

  u32 size() const {
    u32 total = 0;
    for (const List& list : lists_) total += list.items.size();
    return total;
  }

  template <class Visit>
  void for_each_run(const Visit& visit) const {
    for (const Run& run : runs_) visit(lists_[run.worker].items.span().subspan(run.begin, run.end - run.begin));
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for_each_run([&](std::span<const T> items) {
      for (const T& item : items) visit(item);
    });
  }

 private:
  struct alignas(64) List {
    Array<T> items;
  };
  struct Run {
    u32 worker, begin, end;
  };

  // Also gives back the room that one burst took, once it has long been unused.
  void clear() {
    constexpr u32 period = 256;
    peak_ = std::max(peak_, size());
    const bool review = ++uses_ % period == 0;
    for (List& list : lists_) review ? list.items.clear_and_trim(peak_) : list.items.clear();
    if (review) peak_ = 0;
  }

  Memory* memory_;
  std::pmr::vector<List> lists_;
  Array<Run> runs_;
  u32 uses_ = 0, peak_ = 0;
};

}  // namespace ledge
