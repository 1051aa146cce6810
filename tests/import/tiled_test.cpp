// Maps and worlds of Tiled's.
#include "import/fixture.hpp"

namespace ledge::test {
namespace {

using Catch::Contains;

std::string layer(const std::string& data, const std::string& attributes = R"(name="A" width="2" height="2")") {
  return "<layer " + attributes + ">" + data + "</layer>";
}
std::string csv(const std::string& cells) { return R"(<data encoding="csv">)" + cells + "</data>"; }
std::string packed(const std::string& compression, const std::string& text) {
  return R"(<data encoding="base64" compression=")" + compression + "\">\n  " + text + "\n</data>";
}
std::string objects(const std::string& list) { return R"(<objectgroup name="Collision">)" + list + "</objectgroup>"; }

TEST_CASE_METHOD(Importing, "a map's tiles become what their shapes, classes and properties say") {
  load("yard.tmx");
  CHECK(scene.world().units_per_meter() == 16);
  CHECK(scene.world().gravity() == Vec2{0, 160});
  CHECK(at({8, 8}) == "Ground");
  CHECK(at({72, 24}).empty());
  CHECK(at({142, 78}) == "slope");
  CHECK(at({130, 74}).empty());
  CHECK(at({146, 74}) == "slope");
  CHECK(at({120, 56}) == "?Ladder");
  CHECK(at({56, 56}) == "?coin");
  CHECK(at({168, 78}).starts_with("spikes"));
  CHECK(at({168, 72}).starts_with("?spikes"));
  CHECK(scene.world().find<OneWays>()->direction(scene.shape("plank")) == Vec2{0, -1});
  CHECK(scene.world().cast_ray({{150, 60}, {150, 90}})->cell == Cell{9, 4});
  CHECK(scene.properties(scene.shape("coin"))["worth"].number() == 5);
  CHECK(scene.properties()["music"].text() == "Café & rain");
  REQUIRE(report.layers.size() == 3);
  CHECK_THAT(report.layers[0], Contains("3 ladder cells") && Contains("left out 1 tile without collision shapes"));
  CHECK(report.files.size() >= 3);
}

TEST_CASE_METHOD(Importing, "a map's objects become the player, platforms, portals, bodies and sensors") {
  load("yard.tmx");
  CHECK(body("crate").position() == Vec2{84, 74});
  CHECK(body("crate").mass().mass == near(48, 1e-3));
  CHECK(scene.world().shape(scene.shape("crate")).material().friction == 0.25f);
  CHECK(at({43, 18}) == "?guard");
  const Property guard = scene.properties(scene.body("guard"));
  CHECK(guard["type"].text() == "robot");
  CHECK(guard["watches"].text() == "lift");
  CHECK(guard["speech"].text() == "Halt!\nWho goes there?");
  CHECK(guard["@class"].text() == "Enemy");
  CHECK(guard["@size"].point() == Vec2{20, 10});
  CHECK(guard["absent"]["deeper"].number(7) == 7);
  CHECK(scene.properties(scene.body("object"))["@text"].text() == "Welcome");
  REQUIRE(report.warnings.size() == 1);
  CHECK_THAT(report.warnings[0], Contains("\"type\" is left to the game"));

  run(60);
  CHECK(body("lift").position() == near({140, 10}, 0.3));
  Characters& characters = *scene.world().find<Characters>();
  const Body player = body(scene.info().player);
  CHECK(characters.state(player.id()).grounded);
  CHECK(characters.def(player.id()).jump_height == 40.f);
  characters.move(player.id(), -1);
  run(25);
  CHECK(player.position().x > 140);  // It has run into the west wall, and out of the east one.
}

TEST_CASE_METHOD(Importing, "a path or a mouth is not solid, even if all its layer is") {
  load("yard.tmx", {.kinds = {{"Things", "solid"}}});
  CHECK(at({43, 18}) == "guard");
  CHECK(!scene.shape("rail"));
  CHECK(!scene.shape("east"));
}

TEST_CASE_METHOD(Importing, "a ladder has a floor at its top, and where it rises through one") {
  load(map(layer(csv("0,0,0, 0,4,0, 1,4,1, 1,4,1, 0,4,0"), R"(name="A" width="3" height="5")")));
  const ConstShape tops = scene.world().shape(scene.shape("ladder top"));
  for (int row = 0; row < 5; ++row) CHECK(tops.tile(1, row) == (row == 1 || row == 2));
}

TEST_CASE_METHOD(Importing, "every encoding of a map gives one scene") {
  const auto text_of = [this](const std::string& name) {
    std::string json;
    REQUIRE_THAT(import_level(json, folder / name).error, Catch::Equals(""));
    return json;
  };
  const std::string wanted = text_of(map(layer(csv("0,2147483650,\r\n1,1"))));
  for (const std::string& data :
       {packed("", "AAAAAAIAAIABAAAAAQAAAA=="), packed("zlib", "eJxjYGBgYGJgaGAE0iAMAAS0AIU="),
        packed("gzip", "H4sIAAAAAAACA2NgYGBgYmBoYATSIAwAfrLDEhAAAAA="),
        packed("zstd", "KLUv/QRogQAAAAAAAAIAAIABAAAAAQAAACUVl+s="),
        std::string(R"(<data><tile/><tile gid="2147483650"/><tile gid="1"/><tile gid="1"/></data>)")}) {
    CHECK(text_of(map(layer(data))) == wanted);
  }
  CHECK(text_of(map(layer(R"(<data encoding="csv"><chunk x="1" y="0" width="1" height="2">2147483650,1</chunk>
                             <chunk x="0" y="1" width="1" height="1">1</chunk></data>)"),
                    R"(orientation="orthogonal" infinite="1")")) == wanted);
  for (const std::string data :
       {"[0, 2147483650, 1, 1]", R"("eJxjYGBgYGJgaGAE0iAMAAS0AIU=", "encoding": "base64", "compression": "zlib")"}) {
    CHECK(text_of(write("map.json",
                        "\xEF\xBB\xBF"
                        R"({"width": 2, "height": 2, "tilewidth": 16, "tileheight": 16, "orientation": "orthogonal",
      "tilesets": [{"firstgid": 1, "source": "parts\\terrain.tsx"}],
      "layers": [{"type": "tilelayer", "name": "A", "width": 2, "height": 2, "data": )" +
                            data + "}]}")) == wanted);
  }
  CHECK(is_level(folder / "map.json"));
  CHECK(!is_level(folder / write("scene.json", wanted)));
  CHECK_THAT(scene.load(folder / "scene.json").error, Catch::Equals(""));
  CHECK(at({17, 14}) == "slope");
}

TEST_CASE_METHOD(Importing, "flips are as Tiled draws them, for a tile of any size") {
  const unsigned flags = GENERATE(range(0U, 8U));
  const Vec2 size = GENERATE(Vec2{16, 16}, Vec2{16, 40});
  const Vec2 offset = GENERATE(Vec2{0, 0}, Vec2{3, -2});
  load(map(R"(<tileset firstgid="20" tilewidth="16" tileheight=")" + std::to_string(size.y) + R"("><tileoffset x=")" +
           std::to_string(offset.x) + R"(" y=")" + std::to_string(offset.y) +
           R"("/><tile id="0"><objectgroup><object x="1" y="4" width="2" height="2"/></objectgroup></tile></tileset>)" +
           layer(csv("0,0,0," + std::to_string(flags << 29U | 20U)))));
  const bool diagonal = (flags & 1U) != 0;
  const Vec2 box = diagonal ? Vec2{size.y, size.x} : size;
  Vec2 spot = diagonal ? Vec2{5, 2} : Vec2{2, 5};
  if ((flags & 4U) != 0) spot.x = box.x - spot.x;
  if ((flags & 2U) != 0) spot.y = box.y - spot.y;
  CHECK(at(Vec2{16, 32 - box.y} + offset + spot) == "A");
}

TEST_CASE_METHOD(Importing, "each shape of object lies where it was drawn") {
  load(map(objects(R"(
    <object name="box" x="100" y="0" width="20" height="4" rotation="90"/>
    <object name="oval" x="200" y="0" width="40" height="10"><ellipse/></object>
    <object name="pill" x="300" y="0" width="10" height="40"><capsule/></object>
    <object name="hook" x="400" y="0" rotation="180"><polygon points="0,0 20,0 20,20 10,5 0,20"/></object>
    <object name="bow" x="500" y="0"><polygon points="0,0 20,20 20,0 0,20"/></object>
    <object name="ramp" gid="2147483650" x="600" y="0" width="32" height="64"/>)")));
  for (const auto& [inside, outside, name] : {std::tuple{Vec2{97, 19}, Vec2{101, 2}, "box"},
                                              {{238, 5}, {238, 1}, "oval"},
                                              {{300.5f, 6}, {300.5f, 1}, "pill"},
                                              {{381, -15}, {390, -15}, "hook"},
                                              {{601, -30}, {631, -30}, "ramp"}}) {
    CHECK(at(inside) == name);
    CHECK(at(outside).empty());
  }
  CHECK(scene.world().shape(scene.shape("bow")).kind() == ShapeKind::chain);
  CHECK_THAT(report.warnings.at(0), Contains("bow") && Contains("hollow"));
}

TEST_CASE_METHOD(Importing, "what is likely a slip gets a warning, or an error if it cannot be built") {
  const auto mouth = [](int y, int length, const std::string& facing) {
    return R"(<object y=")" + std::to_string(y) + R"("><properties><property name="portal" value="blue"/>
      <property name="facing" value=")" +
           facing + R"("/></properties><polyline points="0,0 )" + std::to_string(length) + R"(,0"/></object>)";
  };
  load(map(layer(csv("1,99,1,1")) + objects(mouth(100, 32, "up") + mouth(200, 12, "down"))),
       {.kinds = {{"A", "solid"}}, .player = Vec2{8, 30}});
  CHECK(at({24, 8}).empty());
  CHECK(body("player").position() == Vec2{8, 30});
  REQUIRE(report.warnings.size() == 3);
  CHECK_THAT(report.warnings[0], Contains("no tile 98"));
  CHECK_THAT(report.warnings[1], Contains("differ in length"));
  CHECK_THAT(report.warnings[2], Contains("inside something solid"));
  CHECK_THAT(fault_of(map(layer(csv("1,1,1,1")) + objects(mouth(100, 32, "left") + mouth(200, 32, "up")))),
             Contains("along its line"));
}

TEST_CASE_METHOD(Importing, "an object's shape has its name, even if a kind of tile wants that too") {
  load(map(layer(csv("5,0,1,1")) +
           objects(R"(<object name="coin" width="1" height="1"/><object name="coin" width="1" height="1"/>)")));
  for (const char* name : {"coin", "coin#2"}) CHECK(scene.world().shape(scene.shape(name)).body() == scene.body(name));
  CHECK(at({8, 8}) == "?coin#3");
}

TEST_CASE_METHOD(Importing, "options say what layers, classes and tiles are") {
  const std::string name = map(
      layer(csv("7,8,1,4")) + layer(csv("1,1,1,1"), R"(name="Far" width="2" height="2" offsetx="50" parallaxx="0.5")"));
  load(name);
  CHECK((at({8, 8}) + at({60, 8})).empty());
  load(name, {.kinds = {{"a", "solid"}, {"A:7", R"({"sensor": true})"}, {"ladder", "none"}, {"Far", "water"}},
              .player = Vec2{8, 0}});
  CHECK(at({8, 8}) == "A");
  CHECK(at({24, 8}).starts_with('?'));
  CHECK(at({24, 24}).empty());
  CHECK(scene.world().find<Areas>()->contains(scene.shape("Far")));
  run(30);
  CHECK(scene.world().find<Characters>()->state(scene.body(scene.info().player)).grounded);
  CHECK_THAT(fault_of(name, {.kinds = {{"B", "solid"}}}), Contains("nothing is named \"B\"") && Contains("\"Far\""));
  CHECK_THAT(fault_of(name, {.kinds = {{"A", "hard"}}}), Contains("\"hard\" is not solid"));
  CHECK_THAT(fault_of(name, {.kinds = {{"A", R"({"friction": -1})"}}}), Contains("friction"));
}

TEST_CASE_METHOD(Importing, "a world puts each map at its place, by list or by pattern") {
  std::filesystem::rename(folder / map(layer(csv("1,0,0,0"))), folder / "room-2-03.tmx");
  write("all.world", R"({"maps": [{"fileName": "yard.tmx", "x": -500, "y": 0}],
    "patterns": [{"regexp": "room-(\\d+)-(\\d+)\\.tmx", "multiplierX": 100, "multiplierY": 32, "offsetX": 1}]})");
  load("all.world");
  CHECK(at({202, 97}) == "A");
  CHECK(body("yard/Ground").position() == Vec2{-500, 0});
  CHECK(body("lift").position() == Vec2{-360, 22});
  load("all.world", {.level = "room-2-03"});
  CHECK(!scene.body("lift"));
}

TEST_CASE_METHOD(Importing, "chunks of an infinite map may lie far apart") {
  load(map(layer(R"(<data encoding="csv"><chunk x="-50000" y="-50000" width="1" height="1">1</chunk>
                    <chunk x="50000" y="50000" width="1" height="1">1</chunk></data>)"),
           R"(orientation="orthogonal" infinite="1")"));
  CHECK(at({-799992, -799992}) == "A");
  CHECK(at({800008, 800008}) == "A#2");
}

TEST_CASE_METHOD(Importing, "a map that cannot be used says why, and leaves the scene as it was") {
  load("yard.tmx");
  CHECK_THAT(fault_of(map(layer(csv("7,7,7,4")))),
             Contains("nothing in it is solid") && Contains("--kind \"A=solid\""));
  CHECK_THAT(fault_of(map(layer(csv("0,0,0,0")))), Contains("nothing in it"));
  CHECK_THAT(fault_of(map("", R"(orientation="isometric")")), Contains("isometric") && Contains("orthogonal"));
  CHECK_THAT(fault_of(map(R"(<tileset firstgid="9" source="gone.tsx"/>)")),
             Contains("tileset \"gone.tsx\" is missing"));
  CHECK_THAT(fault_of(map(objects(R"(<object template="gone.tx"/>)"))), Contains("template \"gone.tx\" is missing"));
  CHECK_THAT(fault_of(map(objects(R"(<object id="4" x="1,5"/>)"))),
             Contains("object 4: \"x\" is \"1,5\", not a number"));
  CHECK_THAT(fault_of(map(objects(R"(<object name="far" x="1e11" width="1" height="1"/>)"))),
             Contains("\"far\": position"));
  CHECK_THAT(fault_of(map(layer(csv("1,1,1")))), Contains("Layer \"A\": it has 3 cells"));
  CHECK_THAT(fault_of(map(layer(csv("1;1;1;1")))), Contains("cell 0 is \"1;1;1;1\""));
  CHECK_THAT(fault_of(map(layer(packed("zlib", "eJxjYA==")))), Contains("damaged"));
  CHECK_THAT(fault_of(map("\n<layer>")), Contains("line 2: not valid XML"));
  CHECK_THAT(fault_of("parts/terrain.tsx"), Contains("this is a tileset"));
  CHECK_THAT(fault_of(write("a.world", R"({"maps": [{"fileName": "gone.tmx"}]})")),
             Contains("map \"gone.tmx\" is missing"));
  CHECK_THAT(fault_of("gone.tmx"), Contains("gone.tmx: cannot be read"));
  CHECK(scene.body("lift"));
}

TEST_CASE_METHOD(Importing, "a small level that unpacks past a limit is refused") {
  const std::string zeros = packed("zstd", "KLUv/QRoTAAACAABAPz/ORACAgAQAAIAEAACABAAAgAQAAIAEAACABAAAwAQAPE+FuE=");
  CHECK_THAT(fault_of(map(layer(zeros))), Contains("unpacks to more"));
  CHECK_THAT(fault_of(map(layer(packed("zlib", "eNrtwTEBAAAAwqD1T20MH6AAAAAAAAAAAAAAAAAAAACAtwFAAAAB")))),
             Contains("unpacks to more"));
  CHECK_THAT(fault_of(map(layer(zeros, R"(width="2000000000" height="2000000000")"))), Contains("limit"));
  std::string layers, groups, copies;
  for (int i = 0; i < 300; ++i) {
    layers += layer(zeros, R"(width="512" height="512")");
    groups = "<group>" + groups + "</group>";
    copies += R"(<object template="long.tx"/>)";
  }
  CHECK_THAT(fault_of(map(layers)), Contains("limit"));
  CHECK_THAT(fault_of(map(groups)), Contains("nested"));
  CHECK_THAT(fault_of(write("deep.tmj", std::string(100'000, '[') + std::string(100'000, ']'))), Contains("nested"));
  write("long.tx", "<template><object name=\"" + std::string(1'000'000, 'x') + "\"/></template>");
  CHECK_THAT(fault_of(map(objects(copies))), Contains("limit"));
}

}  // namespace
}  // namespace ledge::test
