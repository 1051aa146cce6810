"""The choices that the generator cannot make alone. A public declaration that it cannot wrap must be listed here."""

# Overloads and operators, by their names and the names of their parameters. Overloads that differ in the type of
# their first parameter need no entry: `destroy(BodyId)` becomes `destroy_body`.
RENAMED = {
    "Body::apply_force(force)": "apply_force",
    "Body::apply_force(force, point)": "apply_force_at",
    "Body::apply_impulse(impulse)": "apply_impulse",
    "Body::apply_impulse(impulse, point)": "apply_impulse_at",
    "Property::operator bool()": "exists",
    "Property::operator[](name)": "member",
    "Rotation::operator*(r)": "multiply",
    "Rotation::operator*(v)": "apply",
    "TileMap::tiles(first, columns, rows, out)": "tiles_in",
    "TileMap::tiles(out)": "tiles",
    "Transform::operator*(first)": "multiply",
    "Transform::operator*(point)": "apply",
    "World::create_joint(a, b, geometry, def)": "create_joint",
    "World::create_joint(gear, def)": "create_gear",
}

# Those that their first parameter's type would name badly, by that type.
RENAMED_BY_TYPE = {
    "Body::set_mass(Mass)": "set_mass",
    "Body::set_mass(float)": "set_mass_alone",
    "Characters::move(BodyId, Vec2)": "move_xy",
    "Characters::move(BodyId, float)": "move",
    "is_finite(Vec2)": "vec2_is_finite",
    "is_finite(float)": "is_finite",
    "write_scene(Scene)": "scene_write",
    "write_scene(World)": "world_write_scene",
}

RENAMED_TYPES = {"Columns::Member": "Column", "Columns::Type": "ColumnType"}

# Declared in ledge.h.in and written in src/, as the name on the right. Parameters pick one overload.
BY_HAND = {
    "Columns::Columns": "ledge_columns_create",
    "Columns::bit": "LedgeColumn",
    "Columns::generation": "LedgeColumn",
    "Columns::of": "ledge_columns_create",
    "Columns::operator()": "LedgeColumn",
    "DebugDraw::line": "(*line)",
    "DebugDraw::piece": "(*piece)",
    "DebugDraw::point": "(*point)",
    "ErrorHandler": "LedgeErrorHandler",
    "FixedStep::FixedStep": "ledge_fixed_step_create",
    "FixedStep::advance(seconds, step)": "ledge_fixed_step_advance_with",
    "JobSystem::start": "(*start)",
    "JobSystem::wait": "(*wait)",
    "Module::Module": "ledge_world_add_module",
    "Module::accept_hit": "(*accept_hit)",
    "Module::accept_overlap": "(*accept_overlap)",
    "Module::after_step": "(*after_step)",
    "Module::before_step": "(*before_step)",
    "Module::body_destroyed": "(*body_destroyed)",
    "Module::draw": "(*draw)",
    "Module::name": "const char* name;",
    "Module::origin_shifted": "(*origin_shifted)",
    "Module::pre_solve": "(*pre_solve)",
    "Module::priority": "int32_t priority;",
    "Module::restore": "(*restore)",
    "Module::save": "(*save)",
    "Module::save_version": "uint32_t save_version;",
    "Reader::read_row": "ledge_reader_read_rows",
    "Reader::read_rows": "ledge_reader_read_rows",
    "Reader::read_table": "ledge_reader_read_rows",
    "Scene::Scene": "ledge_scene_create",
    "Scene::world": "ledge_scene_world",
    "Status": "ledge_take_error",
    "World::World": "ledge_world_create",
    "World::add": "ledge_world_add_module",
    "World::add_module": "ledge_world_add_module",
    "World::allocator": "ledge_world_allocate",
    "World::def": "ledge_world_def",
    "World::draw": "ledge_world_draw",
    "World::find": "ledge_module_context",
    "Writer::write_row": "ledge_writer_write_rows",
    "Writer::write_rows": "ledge_writer_write_rows",
    "Writer::write_table": "ledge_writer_write_rows",
    "list_columns": "LedgeColumn",
    "stage_names": "ledge_stage_name",
}

# What means nothing in C, and why. So do destructors, assignments, comparisons and tests for null.
LEFT_OUT = {
    "Contact::Contact": "only the engine makes one",
    "FloatMode": "every call holds one, and so hooks run under it",
    "Id": "each kind of id has a struct",
    "Plain": "a concept",
    "Property::Property": "only a scene makes one, and zeros are a missing one",
    "Reader::Reader": "only the engine makes one",
    "Reader::read": "read_bytes for one C++ type",
    "TileGrid::operator[]": "the tiles are an array",
    "Writer::Writer": "only the engine makes one",
    "Writer::write": "write_bytes for one C++ type",
    "detail": "not public",
}

# Interfaces, which are structs of callbacks in ledge.h.in.
INTERFACES = {"DebugDraw", "JobSystem"}

# Classes that are passed by value, and how many pointers long they are.
OPAQUE_VALUES = {"Property": 2}

# The enum that names each variant's alternatives.
VARIANT_TAGS = {"Geometry": "ShapeKind", "JointGeometry": "JointKind"}

# Members of WorldDef, by their C++ types.
HOSTED = {
    "ErrorHandler": "LedgeErrorHandler",
    "JobSystem *": "LedgeJobSystem",
    "std::pmr::memory_resource *": "LedgeAllocator",
}

# Kinds of error that C++ has other means for. Their numbers leave room for C++ to add its own.
EXTRA_CONSTANTS = {
    "ErrorKind": [
        ("bad_data", 100, "A file, a save or a scene's text was refused."),
        ("out_of_memory", 101, "Memory ran out."),
        ("failure", 102, "The system failed in some other way, as when it cannot start a thread."),
    ]
}

# Words of the C++ comments that do not hold in C, as regular expressions.
REWORDED = [
    (r" A view is two words, owns nothing, and checks its id on every call\.", ""),
    (r"^Reads and changes one", "These change one"),
    (r"^Reads one", "These read one"),
    (r": `world\.add<\w+>\(\)`", ""),
    (r" Link `ledge::\w+` to use \w+\.", ""),
    (r" No call throws\.", ""),
    (r" It is `glm::vec2`.*", ""),
    (r"`std::(\w+)`", r"`\1f`"),
    (r"\blambda", "callback"),
    (r"\bLambda", "Callback"),
    (r"`(ledge::)?limits`", "the `LEDGE_LIMIT_` constants"),
    (r"by default `new` does", "by default the system does"),
    (r"When null, the world starts", "With none, the world starts"),
    (r"call const members at once", "make calls on a const world at once"),
    (r"an empty one takes", "an unset one takes"),
    (r"quicker than their views", "quicker than a call for each"),
    (r" No call here throws\.", ""),
    (r"The alternatives of (`\w+`),? in the same order", r"The members of \1"),
    (r" It lasts until the next load\.$", ""),
    (r"The `(properties|color)`", r'The "\1"'),
    (r"Empty for one that the scene did not make\.", "Only those that the scene made have a number."),
    (r"Replaces `(\w+)` with", r"`\1` gets"),
    (r"replaces `(\w+)` with", r"`\1` gets"),
    (r"it is replaced with", "it gets"),
]
