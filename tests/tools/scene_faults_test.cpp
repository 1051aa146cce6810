// A bad scene is refused with its place and cause, and changes nothing.
#include "scene_fixture.hpp"

namespace ledge::test {
namespace {

using Catch::Contains;
using Catch::StartsWith;

std::string fault_of(const std::string& text) { return strict_scene().parse(text).error; }

// `more` goes at the top level of a scene with a static "wall" and a dynamic "ball".
std::string fault_with(const std::string& more) {
  return fault_of(R"({"version": 1, "bodies": [{"name": "wall", "type": "static"},
    {"name": "ball", "shapes": [{"name": "skin", "circle": 1}]}], )" +
                  more + "}");
}

std::string fault_of_body(const std::string& body) {
  return fault_of(R"({"version": 1, "bodies": [{}, )" + body + "]}");
}

std::string fault_of_shape(const std::string& shape) { return fault_of_body(R"({"shapes": [)" + shape + "]}"); }

TEST_CASE("a syntax error names its line") {
  CHECK_THAT(fault_of("{\"version\": 1,\r\n\"bodies\": [\r\n{},\r\n]}"), StartsWith("line 4: not valid JSON"));
  CHECK_THAT(fault_of("{\"version\": 1,\n\"steps\": 1e999}"), StartsWith("line 2: ") && Contains("overflow"));
  CHECK_THAT(fault_of("{\"version\": 1,\n\"title\": \"caf\xE9\"}"), StartsWith("line 2: ") && Contains("UTF-8"));
  CHECK_THAT(fault_of(R"({"version": 1, "bodies": []} {})"), StartsWith("line 1: "));
  CHECK_THAT(fault_of(""), StartsWith("line 1: ") && Contains("end of input"));
  CHECK(fault_of("[]") == "expected an object, not a list of 0");
}

TEST_CASE("the version is checked before anything else") {
  CHECK_THAT(fault_of(R"({"fluids": [], "version": 2})"), StartsWith("version: version 2 is newer"));
  CHECK(fault_of(R"({"bodies": []})") == R"(needs "version"; it has "bodies")");
}

TEST_CASE("a misspelt or repeated key is named") {
  CHECK(fault_of_body(R"({"postion": [0, 1]})") == R"(bodies[1].postion: unknown key; did you mean "position"?)");
  CHECK(fault_of_body(R"({"gravityScale": 1})") ==
        R"(bodies[1].gravityScale: unknown key; did you mean "gravity_scale"?)");
  CHECK(fault_of_body(R"({"angle": 1, "angle": 2})") == "bodies[1].angle: this key appears twice");
  CHECK_THAT(fault_of_shape(R"({"cirlce": 1})"), StartsWith("bodies[1].shapes[0]: needs one of") && Contains("cirlce"));
  CHECK_THAT(fault_of_shape(R"({"circle": 1, "loop": true})"), StartsWith("bodies[1].shapes[0].loop: unknown key"));
  CHECK_THAT(fault_of_shape(R"({"circle": 1, "box": [1, 1]})"), Contains(R"(both "box" and "circle")"));
  CHECK_THAT(fault_with(R"("script": [{"step": 9, "velocity": [1, 0]}])"), StartsWith("script[0].velocity: unknown"));
}

TEST_CASE("no object of a scene ignores a key") {
  const std::string text = read_text(data_folder / "every_key.json");
  for (std::size_t brace = text.find('{'); brace != std::string::npos; brace = text.find('{', brace + 1)) {
    if (std::string_view{text}.substr(0, brace).ends_with(R"("properties": )")) continue;  // Those keys are the game's.
    CAPTURE(text.substr(brace, 60));
    CHECK_THAT(fault_of(std::string(text).insert(brace + 1, R"("stray": 1, )")), Contains("stray: unknown key"));
  }
}

TEST_CASE("a value of the wrong kind says what is wanted") {
  CHECK(fault_of_shape(R"({"circle": "1"})") == R"(bodies[1].shapes[0].circle: expected a number, not "1")");
  CHECK(fault_of_body(R"({"position": [1, 2, 3]})") == "bodies[1].position: expected [x, y], not a list of 3");
  CHECK(fault_of_body(R"({"bullet": 1})") == "bodies[1].bullet: expected true or false, not 1");
  CHECK_THAT(fault_of_body(R"({"type": "Static"})"), StartsWith(R"(bodies[1].type: expected one of "static")"));
  CHECK_THAT(fault_of_body(R"({"angle": 1e39})"), StartsWith("bodies[1].angle: expected a number that fits"));
  CHECK_THAT(fault_of_body(R"({"color": "red"})"), StartsWith("bodies[1].color: expected a colour"));
  CHECK_THAT(fault_with(R"("steps": 1.5)"), StartsWith("steps: expected a whole number") && Contains("not 1.5"));
  CHECK_THAT(fault_with(R"("world": {"time_step": 0})"), StartsWith("world.time_step: "));
}

TEST_CASE("what the engine or a mechanic refuses has its key path") {
  CHECK_THAT(fault_of_shape(R"({"circle": -1})"), StartsWith("bodies[1].shapes[0].circle: ") && Contains("radius"));
  CHECK_THAT(fault_of_shape(R"({"circle": 1, "friction": -1})"), StartsWith("bodies[1].shapes[0].friction: "));
  CHECK_THAT(fault_of_shape(R"({"polygon": [[0, 0], [2, 2], [2, 0], [0, 1]]})"),
             StartsWith("bodies[1].shapes[0].polygon: ") && Contains("cross"));
  CHECK_THAT(fault_of_body(R"({"position": [1e9, 0]})"), StartsWith("bodies[1].position: "));
  CHECK_THAT(fault_of_body(R"({"platform": {"spin": 1}})"),
             StartsWith("bodies[1].platform: ") && Contains("kinematic"));
  CHECK_THAT(fault_with(R"("world": {"units_per_meter": -1})"), StartsWith("world.units_per_meter: "));
  CHECK_THAT(fault_with(R"("portals": [{"a": {"position": [0, 0]}, "b": {"position": [5, 0]}, "width": 0}])"),
             StartsWith("portals[0].width: "));
}

TEST_CASE("names must be known and unique") {
  CHECK(fault_with(R"("joints": [{"type": "weld", "a": "wall", "b": "bal", "anchor": [0, 0]}])") ==
        R"(joints[0].b: no body is named "bal")");
  CHECK(fault_with(R"("script": [{"step": 1, "add": {"bodies": [{"name": "ball"}]}}])") ==
        R"(script[0].add.bodies[0].name: another body is named "ball")");
  CHECK(fault_with(R"("play": {"player": "ball"})") == "play.player: this body is not a character");
  CHECK(fault_with(R"("script": [{"step": 1, "remove": ["\u001b[2J"]}])") ==
        R"(script[0].remove[0]: no body is named "\u001b[2J")");
}

TEST_CASE("a fault late in the script is found at load time") {
  CHECK(fault_with(R"("script": [{"step": 9000, "shape": "skin", "friction": 1}, {"step": 5, "remove": ["ball"]}])") ==
        R"(script[0].shape: the shape "skin" has been removed by then)");
  CHECK_THAT(fault_with(R"("script": [{"step": 9000, "body": "ball", "jump": true}])"),
             StartsWith("script[0]") && Contains("character"));
}

TEST_CASE("input past a limit is refused") {
  CHECK_THAT(fault_of(std::string(1'000'000, '[')), Contains("nested more than 16 deep"));
  CHECK(fault_of_body(R"({"repeat": {"count": [4000000, 4000000]}})") ==
        "bodies[1].repeat: makes more than 4000000 bodies");
  CHECK_THAT(fault_of_body(R"({"repeat": {"count": [1000, 1000]}, "shapes": [{"tiles": [")" + std::string(9999, '.') +
                           "\"]}]}"),
             StartsWith("bodies[1].repeat: written out"));
  CHECK(fault_of("\"" + std::string(1'000'000, 'x')).size() < 300);
}

TEST_CASE("a failed load leaves the scene as it was") {
  Scene scene = parsed(read_text(data_folder / "every_key.json"));
  run_to(scene, 5);
  const std::uint64_t hash = scene.world().hash();
  CHECK(!scene.parse(R"({"version": 1, "bodies": [{"name": "new"}, {"shapes": [{"circle": 0}]}]})"));
  CHECK_THAT(scene.load("no such file.json").error, StartsWith("no such file.json: cannot be read"));
  CHECK_THAT(scene.load(data_folder).error, Contains("cannot be read"));
  CHECK(scene.world().hash() == hash);
  CHECK((scene.body("hero") && !scene.body("new")));
}

}  // namespace
}  // namespace ledge::test
