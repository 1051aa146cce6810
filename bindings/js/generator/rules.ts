// Every choice that the generator cannot make from the description alone. Names are C's, without "ledge_" or "Ledge".

/** The classes whose objects stand for ids, with the `World` member that keeps them. */
export const HANDLES: Record<string, string> = {
  Body: "$bodies",
  Shape: "$shapes",
  Joint: "$joints",
  TileMap: "$tileMaps",
  Portal: "$portals",
};

/** The classes whose objects stand for pointers. */
export const MECHANICS = ["Areas", "Characters", "OneWays", "Platforms", "Portals"];
export const RESOURCES = ["Contact", "Module", ...MECHANICS];
/** Likewise, but a file in src/ completes each. */
export const COMPLETED: Record<string, string> = {
  World: "world",
  Scene: "scene",
  FixedStep: "fixed-step",
  Reader: "rows",
  Writer: "rows",
};

/** The comments of the classes that C does not describe. */
export const CLASS_DOCS: Record<string, string> = {
  Body: "A rigid body. A world always gives the same object for one body, so `===` and `Map` work.",
  Shape: "What a body collides with, and what it is made of.",
  Joint: "A joint between two bodies.",
  TileMap: "A grid whose cells each name a kind of tile.",
  Portal: "A pair of mouths. Its calls are those of `world.portals`.",
  Contact: "A contact that is about to be solved. It lasts only until the hook returns, and edits last for this step.",
  Module: "A module that has been added to a world, for `shape.setHooked`.",
  Areas: "Water, wind and local gravity.",
  Characters: "Dynamic bodies that run, jump, climb and swim as a player asks.",
  OneWays: "Shapes that are solid from one side, and absent from every other.",
  Platforms: "Moving platforms that carry their riders and never crush.",
  Portals: "Doorways that join two places of a world.",
};

/** Functions that JavaScript does without, and why. */
export const LEFT_OUT: [RegExp, string][] = [
  [/^(scene_load|is_level|load_level|import_level)$/, "a browser has no files"],
  [/^(check_version|is_finite|vec2_is_finite|stage_name|tile_grid_\w+)$/, "JavaScript has its own way"],
  [/^world_(allocate|deallocate|report|check_unlocked|simd)$/, "a module uses JavaScript's memory and exceptions"],
  [/^(module_context|world_find_module)$/, "a module is a JavaScript object"],
  [/^joint_set_def$/, "each setting has a call of its own"],
  [/^(shape_user_data|body_user_data)$/, "`userData` reads it from the definition"],
];

/** Functions that code in src/ calls itself. */
export const BY_HAND = new RegExp(
  "^(" +
    [
      "version|take_error|default_\\w+|buffer_\\w+|snapshot_\\w+|columns_\\w+|\\w+_set_user_data",
      "(world|scene|fixed_step)_(create|destroy)|scene_world|fixed_step_advance(_with)?",
      "world_(create_(body|shape|joint|gear)|(destroy|contains|on|add|find)_\\w+|remove_hook)",
      "world_(events|moved_bodies|save|restore|draw|hash|checksum)",
      "world_(poses|velocities|set_velocities|set_poses|apply_forces|apply_impulses|cast_rays)",
      "writer_write_rows|reader_read_(rows|bytes)",
    ].join("|") +
    ")$",
);

/** Functions under another name. One that starts with "$" is for code in src/ to wrap. */
export const RENAMED: Record<string, string> = {
  world_create_tile_map: "$createTileMap",
  world_step: "$step",
  world_load: "$load",
  body_set_mass: "setMassProperties",
  body_mass: "massProperties",
  body_set_mass_alone: "setMass",
  scene_parse: "$parse",
  scene_resume: "$resume",
  scene_step: "$step",
  characters_move_xy: "moveXY",
  areas_areas: "all",
  characters_characters: "all",
  platforms_platforms: "all",
  portals_portals: "all",
};

/** Reading these is work, so they are methods and not properties. */
export const METHODS = /^(world_(stats|write_scene)|scene_(save|write\w*)|reader_rest)$/;

/** Members that mean nothing in JavaScript. */
export const HIDDEN_MEMBERS = /^WorldDef\.(threads|adaptive_threads|jobs|allocator|on_error|max_simd)$/;

/** Members whose own members take their place, as in scene files, with any other names that those get. */
export const FLATTENED: Record<string, Record<string, string>> = {
  "BodyDef.locks": { x: "fixedX", y: "fixedY", rotation: "fixedRotation" },
  "ShapeDef.filter": {},
  "TileKind.shape": {},
};
export const RENAMED_MEMBERS: Record<string, string> = { "CharacterDef.nudge": "ledgeNudge" };

/** Structs that may be given as a list of their two members. */
export const PAIRS = ["Cell", "Limits", "Aabb"];
/** Structs that may be given as their first member alone. */
export const SHORT = ["Tile"];

/** Members that have no useful default. */
export const REQUIRED = new RegExp(
  "^(" +
    [
      "(Ray|Aabb|Cell|ShapeCast|Rotation|TileGrid)\\.\\w+|Convex\\.points|Circle\\.radius",
      "(Revolute|Prismatic|Wheel|DistanceJoint|Weld|Mouse|Pulley)\\.anchor|(DistanceJoint|Pulley)\\.anchor_b",
      "Pulley\\.ground_[ab]|Gear\\.(first|second)|PortalDef\\.(a|b|width)|(Mouth|Explosion)\\.position",
      "Attractor\\.strength",
    ].join("|") +
    ")$",
);

/** Structs whose ids always name something. */
export const NEVER_NULL =
  /^(Hit|Party|Touch|Pending\w+|Proximity|Nearest|ShapePiece|Crossing|Passage|PlatformArrival|Gear)\.|^(JointBreak\.joint|Pinch\.platform)$/;
/** Functions that may return a null id without saying so. */
export const MAY_BE_NULL = /^scene_(body|shape|joint|portal)$/;
/** Id parameters that may be left out. */
export const OPTIONAL_IDS = ["hold"];
/** 64-bit numbers that are sets of bits. The others are counts. */
export const BITS = /^(category|mask|surfaces)$/;
/** Enums whose values are bits to combine. */
export const FLAGS = ["TileFlip"];

/** Structs that only code in src/ passes, or gets. */
export const ALSO_INPUT = ["WorldDef", "BodyDef", "ShapeDef", "JointDef", "Gear", "DrawOptions"];
export const ALSO_OUTPUT = ["PendingHit", "PendingOverlap"];
