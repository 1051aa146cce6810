// Makes bodies and shapes from definitions that hold all their parts, as a scene file's do.
import * as f from "./faults.ts";
import type { Body, Shape } from "./generated/calls.ts";
import * as c from "./generated/exports.ts";
import { BodyDefLayout, GeometryLayout, ShapeDefLayout } from "./generated/layout.ts";
import * as s from "./generated/structs.ts";
import { type GeometryInput, type OtherKeys, putGeometry } from "./geometry.ts";
import * as m from "./memory.ts";
import { type NewTileMap, createTileMap } from "./tile-maps.ts";
import { type Vec2Input, toList, toObject } from "./values.ts";
import type { World } from "./world.ts";

/** What the mechanics make of a shape. */
export interface ShapeRoles {
  /** `true` is solid only from above. Or the direction out of the solid side, or a whole definition. */
  oneWay?: boolean | Vec2Input | s.OneWayDef | undefined;
  /** Makes it a sensor that holds water, wind or gravity. */
  area?: s.AreaDef | undefined;
  /** What it is to characters. */
  surface?: s.SurfaceDef | undefined;
}

/** A new shape: its geometry, its settings and its roles. */
export type NewShape = GeometryInput & s.ShapeDef & ShapeRoles;

/** A new body, with its parts. */
export interface NewBody extends s.BodyDef {
  shapes?: readonly NewShape[] | undefined;
  tileMaps?: readonly NewTileMap[] | undefined;
  /** Overrides the mass of its shapes. Unless `inertia` is given, that is scaled to match. */
  mass?: number | s.MassInput | undefined;
  /** Makes a kinematic body a moving platform. */
  platform?: s.PlatformDef | undefined;
  /** Makes a dynamic body a character. */
  character?: s.CharacterDef | undefined;
}

const ROLES = ["oneWay", "area", "surface"];
const PARTS = ["shapes", "tileMaps", "mass", "platform", "character"];

const SHAPE_KEYS: OtherKeys = {
  keys: () => [...s.keysOfShapeDef, ...ROLES],
  put: (w, p, key, value) => s.putShapeDefKey(w, p, key, value) || ROLES.includes(key),
};

/** Runs public calls on behalf of one key, which then gets the blame for their errors. */
function onBehalfOf(key: string, work: () => void): void {
  try {
    work();
  } catch (error) {
    throw error instanceof f.LedgeError ? new f.Fault(key, `: ${error.cause}`, error.kind) : error;
  }
}

/** @internal */
export function giveRoles(w: World, shape: Shape, { oneWay, area, surface }: ShapeRoles): void {
  if (oneWay !== undefined && oneWay !== false) {
    const isDirection = Array.isArray(oneWay) || (oneWay instanceof Object && "x" in oneWay);
    const def = oneWay === true ? {} : isDirection ? { direction: oneWay } : oneWay;
    onBehalfOf("oneWay", () => {
      w.oneWays.add(shape, def as s.OneWayDef);
    });
  }
  if (area !== undefined)
    onBehalfOf("area", () => {
      w.areas.add(shape, area);
    });
  if (surface !== undefined)
    onBehalfOf("surface", () => {
      w.characters.setSurface(shape, surface);
    });
}

/** Returns the address of the shape's id. It gets a handle only if it needs one, which most never do. */
function addShape(w: World, bodyAt: number, def: NewShape): number {
  const geometryAt = m.take(GeometryLayout.$size);
  const defAt = m.take(ShapeDefLayout.$size);
  const id = m.take(8);
  s.startShapeDef(defAt);
  putGeometry(w, geometryAt, def, "", SHAPE_KEYS, defAt);
  const { oneWay, area, surface, userData } = def;
  if (area !== undefined) s.putShapeDefKey(w, defAt, "sensor", true);
  c.ledge_world_create_shape(id, w.$self(), bodyAt, geometryAt, defAt);
  f.check();
  if (oneWay === undefined && area === undefined && surface === undefined && userData === undefined) return id;
  const shape = w.$shapes.adopt(id).$keep(userData);
  try {
    giveRoles(w, shape, def);
  } catch (error) {
    shape.destroy();
    throw error;
  }
  return id;
}

/** @internal */
export function createShape(w: World, body: Body, def: NewShape): Shape {
  const bodyAt = m.take(8);
  w.$bodies.put(bodyAt, body, "body");
  return w.$shapes.read(addShape(w, bodyAt, def));
}

function setMass(body: Body, given: number | s.MassInput): void {
  const parts = typeof given === "object" ? given : { mass: given };
  body.setMassProperties(parts); // This checks the keys.
  body.resetMass();
  if (parts.mass !== undefined) body.setMass(parts.mass);
  if (parts.center !== undefined) body.setCenterOfMass(parts.center);
  if (parts.inertia !== undefined) body.setInertia(parts.inertia);
}

function addShapes(w: World, body: Body, shapes: readonly unknown[]): void {
  for (let i = 0; i < shapes.length; i++) {
    const mark = m.mark();
    try {
      addShape(w, m.takePair(body.index, body.generation), shapes[i] as NewShape);
    } catch (error) {
      throw f.withinItem(error, "shapes", i);
    }
    m.release(mark);
  }
}

function addOtherParts(w: World, body: Body, { tileMaps = [], mass, platform, character }: NewBody): void {
  toList(tileMaps, "tileMaps").forEach((map, i) => {
    onBehalfOf(`tileMaps[${String(i)}]`, () => createTileMap(w, body, map as NewTileMap));
  });
  if (mass !== undefined)
    onBehalfOf("mass", () => {
      setMass(body, mass);
    });
  if (platform !== undefined)
    onBehalfOf("platform", () => {
      w.platforms.add(body, platform);
    });
  if (character !== undefined)
    onBehalfOf("character", () => {
      w.characters.add(body, character);
    });
}

/** @internal */
export function createBody(w: World, def: NewBody): Body {
  const object = toObject(def, "");
  const defAt = m.take(BodyDefLayout.$size);
  const id = m.take(8);
  let hasOtherParts = false;
  s.startBodyDef(defAt);
  for (const key in object) {
    const member = object[key];
    if (member === undefined || key === "shapes" || s.putBodyDefKey(w, defAt, key, member)) continue;
    if (!PARTS.includes(key)) throw f.unknownKey(key, [...s.keysOfBodyDef, ...PARTS]);
    hasOtherParts = true;
  }
  c.ledge_world_create_body(id, w.$self(), defAt);
  f.check();
  const body = w.$bodies.adopt(id).$keep(def.userData);
  try {
    if (def.shapes !== undefined) addShapes(w, body, toList(def.shapes, "shapes"));
    if (hasOtherParts) addOtherParts(w, body, def);
  } catch (error) {
    body.destroy();
    throw error;
  }
  return body;
}
