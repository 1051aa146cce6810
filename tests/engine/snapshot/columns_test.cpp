// Rows that are saved as named columns.
#include "support/fixture.hpp"

namespace ledge::test {
namespace {

enum class Wood : std::uint8_t { oak, ash };

struct Door {
  bool locked = false;
  BodyId body{};
  std::array<Vec2, 2> hinges{};
  std::int16_t knocks = 0;
  float opening = 0;
  Wood wood = Wood::oak;
  std::uint32_t marks = 0;

  friend void list_columns(Columns& column, Door& door) {
    column("locked", door.locked);
    column("body", door.body);
    column("hinges", door.hinges);
    column("knocks", door.knocks);
    column("opening", door.opening);
    column("wood", door.wood);
    column.bit("painted", door.marks, 1 << 20);
  }
  friend bool operator==(const Door&, const Door&) = default;
};

// The same after a patch: members have come, gone, moved and widened.
struct PatchedDoor {
  double opening = 0;
  float weight = 40;
  std::int64_t knocks = 0;
  bool painted = false;
  BodyId body{};

  friend void list_columns(Columns& column, PatchedDoor& door) {
    column("opening", door.opening);
    column("weight", door.weight);
    column("knocks", door.knocks);
    column("painted", door.painted);
    column("body", door.body);
  }
};

}  // namespace

TEST_CASE("rows come back as they were, and by name into a changed struct") {
  const std::vector<Door> doors{{true, {3, 7}, {{{1, 2}, {3, 4}}}, -5, 0.25f, Wood::ash, 1 << 20}, {}};
  std::vector<std::byte> data;
  Writer out(data);
  out.write_row("count", 9);
  out.write_rows("doors", doors);
  const Reader in(data);

  std::vector<Door> same(5);
  REQUIRE(in.read_rows("doors", same));
  CHECK(same == doors);

  std::vector<PatchedDoor> patched(1, {.weight = 1});
  REQUIRE(in.read_rows("doors", patched));
  REQUIRE(patched.size() == 2);
  CHECK(patched[0].opening == 0.25);
  CHECK(patched[0].weight == 40);
  CHECK(patched[0].knocks == -5);
  CHECK(patched[0].painted);
  CHECK(!patched[1].painted);
  CHECK(patched[0].body == BodyId{3, 7});

  std::uint8_t count = 0;
  CHECK((in.read_row("count", count) && count == 9));
  CHECK((in.read_row("absent", count) && count == 0));
  CHECK((in.read_rows("absent", same) && same.empty()));
}

TEST_CASE("a saved value that does not fit its member is refused") {
  std::vector<std::byte> data;
  Writer out(data);
  out.write_row("large", 300);
  out.write_row("negative", -1);
  out.write_row("real", 1e300);
  out.write_rows("several", std::array{1, 2});
  const Reader in(data);
  std::uint8_t small = 0;
  std::uint64_t wide = 0;
  bool flag = false;
  float real = 0;
  CHECK(!in.read_row("large", small));
  CHECK(!in.read_row("large", flag));
  CHECK(!in.read_row("negative", wide));
  CHECK(!in.read_row("real", wide));
  CHECK(!in.read_row("real", real));
  CHECK(!in.read_row("several", wide));
}

}  // namespace ledge::test
