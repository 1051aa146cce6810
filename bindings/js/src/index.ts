// Ledge, a 2D rigid-body physics engine for games.
export { init, version } from "./init.ts";
export { World, type Mechanic } from "./world.ts";
export { Scene } from "./scene.ts";
export { FixedStep } from "./fixed-step.ts";
export { Snapshot } from "./snapshot.ts";
export { LedgeError } from "./faults.ts";
export { Body, Joint, Portal, Shape, TileMap } from "./generated/calls.ts";
export { TileFlip, limits } from "./generated/enums.ts";
export * from "./generated/functions.ts";

export type { NewBody, NewShape, ShapeRoles } from "./bodies.ts";
export type { MovedBodies, RayHits } from "./bulk.ts";
export type { DebugDraw, Pen } from "./drawing.ts";
export type { EventList } from "./events.ts";
export type { Areas, Characters, Contact, Module, OneWays, Platforms, Portals, Property } from "./generated/calls.ts";
export type * from "./generated/enums.ts";
export type * from "./generated/structs.ts";
export type { Geometry, GeometryInput } from "./geometry.ts";
export type { ModuleDef } from "./hooks.ts";
export type { JointEnds, NewJoint } from "./joints.ts";
export type { Columns, Reader, Row, Writer } from "./rows.ts";
export type { NewTileKind, NewTileMap, TileAlias } from "./tile-maps.ts";
export type { Bits, Bytes, Vec2, Vec2Input } from "./values.ts";
