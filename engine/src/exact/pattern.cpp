#include "exact/pattern.hpp"

namespace ledge {
namespace {

// Turns the columns' vertices into nodes, and lists what eliminating each column updates.
void finish(Pattern& pattern) {
  for (u32& vertex : pattern.later) vertex = pattern.node_of[vertex];
  for (u32 node = 0; node < pattern.nodes(); ++node)
    std::sort(pattern.later.begin() + pattern.starts[node], pattern.later.begin() + pattern.starts[node + 1]);
  pattern.updates.clear();
  for (u32 node = 0; node < pattern.nodes(); ++node) {
    const Range blocks = pattern.column(node);
    for (u32 high = blocks.begin; high < blocks.end; ++high) {
      for (u32 low = blocks.begin; low < high; ++low)
        pattern.updates.push(pattern.block_between(pattern.later[low], pattern.later[high]));
    }
  }
}

}  // namespace

void Planner::connect(u32 a, u32 b) {
  for (const auto& [from, to] : {Link{a, b}, Link{b, a}}) {
    vertices_[from].first = entries_.push({to, vertices_[from].first});
    ++vertices_[from].degree;
  }
}

void Planner::drop_repeats(u32 vertex) {
  const u32 mark = marks_++;
  for (u32* at = &vertices_[vertex].first; *at != absent;) {
    Entry& entry = entries_[*at];
    if (std::exchange(vertices_[entry.neighbor].mark, mark) == mark) {
      --vertices_[vertex].degree;
      *at = entry.next;
    } else {
      at = &entry.next;
    }
  }
}

// Into `near_`: those that are left.
void Planner::list_neighbors(u32 vertex, const Pattern& pattern) {
  near_.clear();
  for (u32 at = vertices_[vertex].first; at != absent; at = entries_[at].next) {
    if (pattern.node_of[entries_[at].neighbor] == absent) near_.push(entries_[at].neighbor);
  }
}

// Links each two of `near_`. The one with the most neighbours goes last, so that a hub's are never walked.
void Planner::join_neighbors() {
  if (near_.size() < 2) return;
  std::swap(*std::ranges::max_element(near_, {}, [this](u32 vertex) { return vertices_[vertex].degree; }),
            near_.back());
  for (u32 i = 0; i + 1 < near_.size(); ++i) {
    const u32 mark = marks_++;
    for (u32 at = vertices_[near_[i]].first; at != absent; at = entries_[at].next)
      vertices_[entries_[at].neighbor].mark = mark;
    for (const u32 other : near_.span().subspan(i + 1)) {
      if (vertices_[other].mark != mark) connect(near_[i], other);
    }
  }
}

bool Planner::plan(u32 bodies, std::span<const Link> links, u32 budget, Pattern& out) {
  vertices_.assign(bodies, {});
  entries_.clear();
  marks_ = 0;
  for (const Link link : links) connect(link.a, link.b);
  for (u32 vertex = 0; vertex < bodies; ++vertex) drop_repeats(vertex);
  out.node_of.assign(bodies, absent);
  out.starts.assign(1, 0);
  out.later.clear();

  // Each round takes the vertices of least degree in turn, which eliminates a chain from both ends at once.
  // The processor can then overlap two nodes' work.
  u32 work = 0;
  while (out.starts.size() <= bodies) {
    u32 least = absent;
    for (u32 vertex = 0; vertex < bodies; ++vertex) {
      if (out.node_of[vertex] != absent || vertices_[vertex].degree > least) continue;
      if (vertices_[vertex].degree < least) queue_.clear();
      least = vertices_[vertex].degree;
      queue_.push(vertex);
    }
    for (u32 next = 0; next < queue_.size(); ++next) {
      const u32 vertex = queue_[next];
      if (out.node_of[vertex] != absent || vertices_[vertex].degree > least) continue;
      out.node_of[vertex] = out.starts.size() - 1;
      list_neighbors(vertex, out);
      work += near_.size() * (near_.size() + 1) / 2;
      if (work > budget) return false;
      join_neighbors();
      for (const u32 neighbor : near_) {
        out.later.push(neighbor);
        if (--vertices_[neighbor].degree <= least) queue_.push(neighbor);
      }
      out.starts.push(out.later.size());
    }
  }
  finish(out);
  return true;
}

}  // namespace ledge
