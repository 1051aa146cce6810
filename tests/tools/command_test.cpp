// The `ledge` command, run as a user runs it.
#include <sys/wait.h>

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <random>
#include <set>

#include "scene_fixture.hpp"

namespace ledge::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;
using nlohmann::json;

// A folder to run the command in, with a scene called "drop.json".
class Shell {
 public:
  Shell() {
    fs::create_directories(folder_ / "work");
    write("drop.json", R"({"version": 1, "steps": 90, "title": "<b>&\u0007\uffff", "bodies": [
      {"type": "static", "shapes": [{"box": [10, 1]}]},
      {"name": "</title><script>\"é", "position": [0, 3], "shapes": [{"circle": 0.5}]}]})");
  }
  Shell(const Shell&) = delete;
  Shell& operator=(const Shell&) = delete;
  ~Shell() { fs::remove_all(folder_); }

  // In `line`, "ledge" is the command.
  int run(const std::string& line) {
    const std::string command = "cd '" + path("").string() + "' && PATH='" +
                                fs::path(LEDGE_COMMAND).parent_path().string() + "':$PATH && (" + line +
                                ") >../out 2>../err";
    const int status = std::system(command.c_str());
    out = read("../out");
    err = read("../err");
    return WEXITSTATUS(status);
  }
  json report(const std::string& line) {
    const int status = run(line + " --json");
    CAPTURE(err);
    REQUIRE(status == 0);
    return json::parse(out);
  }

  fs::path path(const std::string& name) const { return folder_ / "work" / name; }
  void write(const std::string& name, const std::string& text) const { std::ofstream(path(name)) << text; }
  std::string read(const std::string& name) const { return read_text(path(name)); }
  std::ptrdiff_t file_count() const { return std::distance(fs::directory_iterator(path("")), {}); }

  std::string out;
  std::string err;

 private:
  fs::path folder_ = fs::temp_directory_path() / ("ledge-test-" + std::to_string(std::random_device{}()));
};

void collect_keys(const json& value, bool is_schema, std::set<std::string>& keys) {
  if (value.is_object() && (!is_schema || value.contains("properties"))) {
    for (const auto& member : (is_schema ? value["properties"] : value).items()) keys.insert(member.key());
  }
  if (!value.is_structured()) return;
  for (const auto& [key, inner] : value.items()) {
    if (is_schema && key == "properties") {  // One of them is itself named "properties".
      for (const json& member : inner) collect_keys(member, is_schema, keys);
    } else if (is_schema || key != "kinds") {
      collect_keys(inner, is_schema, keys);
    } else {
      for (const json& kind : inner) collect_keys(kind, is_schema, keys);
    }
  }
}

TEST_CASE_METHOD(Shell, "--json reports the final state") {
  const json all = report("ledge run drop.json");
  CHECK(all["steps"] == 90);
  CHECK(all["worst_step_ms"] > 0);
  CHECK(all["step_ms"] > all["worst_step_ms"]);
  CHECK(all["memory_bytes"] > 0);
  REQUIRE(all["bodies"].size() == 2);
  CHECK(all["bodies"][1]["name"] == "</title><script>\"é");
  CHECK(all["bodies"][1]["position"][1].get<float>() == near(1, 0.01));
  CHECK(err.empty());

  CHECK(report("ledge run drop.json --steps 0")["bodies"][1]["position"][1] == 3);
  CHECK(report("ledge run drop.json --threads 2")["hash"] == all["hash"]);
  CHECK(report("ledge run drop.json --profile")["profile"]["stage_ms"]["solve"] > 0);
  const json scalar = report("LEDGE_SIMD=scalar LC_ALL=de_DE.UTF-8 ledge run drop.json");
  CHECK(scalar["simd"] == "scalar");
  CHECK(scalar["hash"] == all["hash"]);
  CHECK(report("cat drop.json | ledge run /dev/stdin")["hash"] == all["hash"]);
}

TEST_CASE_METHOD(Shell, "--trace has a line for each step, with named bodies and events") {
  REQUIRE(run("cp drop.json 'schön 箱.json' && ledge run 'schön 箱.json' --trace 'след.jsonl'") == 0);
  std::istringstream lines(read("след.jsonl"));
  std::vector<json> events;
  int step = 0;
  for (std::string line; std::getline(lines, line); ++step) {
    const json record = json::parse(line);
    REQUIRE(record["step"] == step);
    REQUIRE(record["bodies"].size() == 1);
    events.insert(events.end(), record["events"].begin(), record["events"].end());
  }
  CHECK(step == 90);
  REQUIRE(events.size() == 1);
  CHECK(events[0]["type"] == "contact_begin");
  CHECK(std::set<json>{events[0]["a"], events[0]["b"]} == std::set<json>{0, "</title><script>\"é"});
}

TEST_CASE_METHOD(Shell, "the summary tells what happened") {
  REQUIRE(run("ledge run '" + (scenes_folder / "demo.json").string() + "' --profile") == 0);
  CHECK_THAT(out, Contains("hero went through portal") && Contains("trapped against") && Contains("manifolds"));
}

TEST_CASE_METHOD(Shell, "names stay text in an animation") {
  REQUIRE(run("ledge run drop.json --svg drop.svg") == 0);
  CHECK_THAT(read("drop.svg"), Contains("<title>&lt;/title&gt;&lt;script&gt;\"é</title>") && !Contains("<script") &&
                                   Contains("<title>&lt;b&gt;&amp; \uFFFD</title>") && Contains("<animateTransform"));
  CHECK_THAT(out, !Contains("\a"));
}

TEST_CASE_METHOD(Shell, "a saved run continues to the same state") {
  const std::string scene = "ledge run '" + (data_folder / "every_key.json").string() + "'";
  REQUIRE(run(scene + " --steps 15 --save a.ledge && ledge run a.ledge --steps 15 --save a.ledge") == 0);
  CHECK(report("ledge run a.ledge --steps 30")["hash"] == report(scene)["hash"]);
}

TEST_CASE_METHOD(Shell, "a bad file or flag exits with 2 and says why") {
  write("bad.json", R"({"version": 1, "bodies": [{"shapes": [{"circle": true}]}]})");
  const auto [line, words] = GENERATE(table<std::string, std::string>({
      {"ledge run bad.json --json", "ledge: bad.json: bodies[0].shapes[0].circle: expected a number, not true\n"},
      {"ledge run absent.json", "absent.json: cannot be read: No such file"},
      {"truncate -s 257MB big.json; ledge run big.json", "big.json: larger than the limit of 256 MB"},
      {"ledge run drop.json --steps -1", "--steps"},
      {"ledge run drop.json --threads 0", "--threads"},
      {"ledge run drop.json --fast", "--fast"},
      {"ledge run drop.json --save state.json", ".ledge"},
      {"ledge run drop.json --svg ./drop.json", "already uses"},
      {"ledge run drop.json --trace log >>log", "already uses"},
      {"ledge run drop.json --trace absent/trace", "absent/trace: cannot be written"},
      {"ledge run drop.json --json >/dev/full", "standard output"},
      {"LEDGE_SIMD=mmx ledge run drop.json", "LEDGE_SIMD"},
      {"ledge", "subcommand"},
  }));
  CAPTURE(line);
  CHECK(run(line) == 2);
  CHECK_THAT(err, Contains(words));
  CHECK(out.empty());
}

TEST_CASE_METHOD(Shell, "a failed or interrupted write leaves the old file, and nothing else") {
  write("trace", "precious");
  CHECK(run("trap '' XFSZ; ulimit -f 1; ledge run drop.json --trace trace") == 2);
  CHECK_THAT(err, Contains("trace: cannot be written"));
  CHECK(run("ledge run drop.json --steps 1000000000 --trace trace & "
            "until ls -A | grep -q part; do sleep 0.01; done; kill $!; wait $!") == 143);
  CHECK(read("trace") == "precious");
  CHECK(file_count() == 2);
}

TEST_CASE_METHOD(Shell, "a write follows a link and keeps the file's permissions") {
  REQUIRE(run("touch real; chmod 600 real; ln -s real link; ledge run drop.json --trace link") == 0);
  CHECK(fs::is_symlink(path("link")));
  CHECK_THAT(read("real"), Contains("events"));
  CHECK(fs::status(path("real")).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
}

TEST_CASE_METHOD(Shell, "a level runs as it is, and as the scene that it is imported to") {
  fs::copy(LEDGE_TEST_DIR "/import/levels", path(""), fs::copy_options::recursive);
  const std::string flags = " --kind 'Ground:6={\"friction\": 0}' --kind coin=none --player=60,-4";
  REQUIRE(run("ledge import yard.tmx -o yard.json" + flags) == 0);
  CHECK_THAT(out, Contains("Layer \"Ground\": ") && Contains("Wrote yard.json"));
  const json direct = report("ledge run --steps 60 yard.tmx" + flags);
  CHECK(direct["bodies"][0]["position"][0] == 60);

  const std::string tileset = read("parts/terrain.tsx");
  CHECK(run("ledge import yard.tmx -o parts/../parts/terrain.tsx") == 2);
  CHECK(run("ledge run yard.tmx --svg parts/terrain.tsx") == 2);
  CHECK(read("parts/terrain.tsx") == tileset);
  CHECK(run("ledge run drop.json --level Cave") == 2);
  CHECK(run("ledge import yard.tmx --kind Ground") == 2);

  fs::remove_all(path("parts"));
  CHECK(run("ledge import yard.tmx -o yard.json") == 2);
  CHECK_THAT(err, Contains("terrain.tsx\" is missing"));
  CHECK(report("ledge run --steps 60 yard.json")["hash"] == direct["hash"]);
}

TEST_CASE("the schema has just the keys that the loader takes") {
  std::set<std::string> in_schema;
  std::set<std::string> loaded;
  collect_keys(json::parse(read_text(LEDGE_TOOLS_DIR "/scene/scene.schema.json")), true, in_schema);
  collect_keys(json::parse(read_text(data_folder / "every_key.json")), false, loaded);
  CHECK(in_schema == loaded);
}

}  // namespace
}  // namespace ledge::test
