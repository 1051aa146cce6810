#include <algorithm>
#include <cmath>
#include <cstdio>

#include "suite.hpp"

namespace ledge::bench {
namespace {

void keep_best(double& best, double value) { best = best > 0 ? std::min(best, value) : value; }

void print_ratio(double ledge, double box2d) {
  if (ledge > 0 && box2d > 0) {
    std::printf(" %9.2fx |", box2d / ledge);
  } else {
    std::printf(" %10s |", "");
  }
}

}  // namespace

void RatioReporter::ReportRuns(const std::vector<Run>& runs) {
  ConsoleReporter::ReportRuns(runs);
  for (const Run& run : runs) {
    // A name is group/subject/engine.
    const std::string& name = run.run_name.function_name;
    const std::size_t first = name.find('/'), last = name.rfind('/');
    const bool is_ledge = name.ends_with("/ledge");
    if (run.run_type != Run::RT_Iteration || first == last || !(is_ledge || name.ends_with("/box2d"))) continue;
    Row& row = groups_[name.substr(0, first)][name.substr(first + 1, last - first - 1)];
    Figures& figures = is_ledge ? row.ledge : row.box2d;
    keep_best(figures.time, 1e6 * run.GetAdjustedRealTime() / benchmark::GetTimeUnitMultiplier(run.time_unit));
    for (const auto& [counter, value] : run.counters) {
      if (counter == "worst_ms") keep_best(figures.worst_step, value);
      if (counter == "bytes") keep_best(figures.bytes, value);
    }
  }
}

void RatioReporter::Finalize() {
  for (auto& [group, rows] : groups_) {
    std::erase_if(rows, [](const auto& row) { return row.second.ledge.time == 0 || row.second.box2d.time == 0; });
    if (rows.empty()) continue;
    std::printf("\n| %-24s | %10s | %10s | %10s | %10s | %10s |\n", group.c_str(), "Ledge, us", "Box2D, us", "Time",
                "Worst step", "Bytes");
    std::puts("|--------------------------|-----------:|-----------:|-----------:|-----------:|-----------:|");
    double log_sum = 0;
    for (const auto& [subject, row] : rows) {
      std::printf("| %-24s | %10.2f | %10.2f |", subject.c_str(), row.ledge.time, row.box2d.time);
      print_ratio(row.ledge.time, row.box2d.time);
      print_ratio(row.ledge.worst_step, row.box2d.worst_step);
      print_ratio(row.ledge.bytes, row.box2d.bytes);
      std::puts("");
      log_sum += std::log(row.box2d.time / row.ledge.time);
    }
    std::printf("\nRatios are Box2D's figure over Ledge's. Geometric mean of time: %.2fx\n",
                std::exp(log_sum / static_cast<double>(rows.size())));
  }
}

}  // namespace ledge::bench
