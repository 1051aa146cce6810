// A shape's geometry, in the form that scene files give it: one key names its kind.
import * as f from "./faults.ts";
import { namesOfGeometryKind } from "./generated/enums.ts";
import { casesOfGeometry } from "./generated/structs.ts";
import * as m from "./memory.ts";
import { type Vec2, type Vec2Input, toObject, toPair } from "./values.ts";
import type { World } from "./world.ts";

type GeometryOf<Point> =
  | {
      /** A disc of this radius. */
      circle: number;
      center?: Point;
    }
  | {
      /** A rectangle of this full width and height. */
      box: Point;
      center?: Point;
      /** Radians. */
      angle?: number;
      /** Rounding, added outside. */
      radius?: number;
    }
  | {
      /** All points within `radius` of this line. */
      capsule: readonly [Point, Point];
      radius: number;
    }
  | {
      /** A filled outline: convex or concave, in either winding. It must not cross itself. */
      polygon: readonly Point[];
      /** Rounding, added outside. */
      radius?: number;
      /** Outlines to leave empty. */
      holes?: readonly (readonly Point[])[];
    }
  | {
      /** A line without thickness or mass, solid from both sides. */
      segment: readonly [Point, Point];
    }
  | {
      /** Joined segments. */
      chain: readonly Point[];
      /** Joins the last point to the first. */
      loop?: boolean;
    }
  | {
      /** Rows in which "#" is solid. The last starts at the origin, and earlier ones lie towards +y. */
      tiles: readonly string[];
      /** The side of a tile. */
      size?: number;
    };

/** Any kind of shape, in its body's frame. */
export type GeometryInput = GeometryOf<Vec2Input>;
/** Any kind of shape, in its body's frame. */
export type Geometry = Required<GeometryOf<Vec2>>;

type Kind = keyof typeof casesOfGeometry;

/** The member of C's struct that each kind's own key gives, or the two that it lists. */
const GIVEN: Record<Kind, readonly [string] | readonly [string, string]> = {
  circle: ["radius"],
  box: ["size"],
  capsule: ["a", "b"],
  polygon: ["points"],
  segment: ["a", "b"],
  chain: ["points"],
  tiles: ["rows"],
};
const KINDS = Object.keys(GIVEN) as Kind[];

/** Keys beside the geometry's, which go into another struct. @internal */
export interface OtherKeys {
  keys(): readonly string[];
  put(w: World, p: number, key: string, value: unknown): boolean;
}

function kindOf(object: Record<string, unknown>, others: OtherKeys | undefined): Kind {
  let kind: Kind | undefined;
  for (const key in object) {
    if (!KINDS.includes(key as Kind) || object[key] === undefined) continue;
    if (kind) throw new f.Fault("", `: a shape cannot be both "${kind}" and "${key}"`);
    kind = key as Kind;
  }
  if (kind) return kind;
  const known = [...(others?.keys() ?? []), ...KINDS.flatMap((name) => casesOfGeometry[name].keys)];
  const stray = Object.keys(object).find((key) => !known.includes(key) && object[key] !== undefined);
  throw stray === undefined
    ? new f.Fault("", `: a shape needs one of ${KINDS.join(", ")}`)
    : f.unknownKey(stray, KINDS);
}

function putGiven(w: World, p: number, kind: Kind, value: unknown): void {
  const members = GIVEN[kind];
  try {
    for (let i = 0; i < members.length; i++) {
      casesOfGeometry[kind].putKey(w, p, members[i]!, members.length === 1 ? value : toPair(value, "")[i]);
    }
  } catch (error) {
    // The program never wrote the member's name.
    if (error instanceof f.Fault) error.path = error.path.replace(/^\w+/, "");
    throw f.within(error, kind);
  }
}

/** @internal */
export function putGeometry(w: World, p: number, value: unknown, name: string, others?: OtherKeys, othersAt = 0): void {
  try {
    const object = toObject(value, "");
    const kind = kindOf(object, others);
    const { tag, offset, start, putKey, keys } = casesOfGeometry[kind];
    const given: readonly string[] = GIVEN[kind];
    m.U8[p] = tag;
    start(p + offset);
    for (const key in object) {
      const member = object[key];
      if (member === undefined) continue;
      if (key === kind) putGiven(w, p + offset, kind, member);
      else if (given.includes(key) || !(putKey(w, p + offset, key, member) || others?.put(w, othersAt, key, member))) {
        throw f.unknownKey(key, [...keys.filter((it) => !given.includes(it)), ...(others?.keys() ?? [])]);
      }
    }
    if (kind === "capsule" && object.radius === undefined) throw f.missing("radius");
  } catch (error) {
    throw f.within(error, name);
  }
}

/** @internal */
export function readGeometry(w: World, p: number): Geometry {
  const kind = namesOfGeometryKind[m.U8[p]!]!;
  const { offset, read } = casesOfGeometry[kind];
  const members = Object.entries(read(w, p + offset));
  const given: readonly string[] = GIVEN[kind];
  const values = members.filter(([key]) => given.includes(key)).map(([, value]): unknown => value);
  const rest = Object.fromEntries(members.filter(([key]) => !given.includes(key)));
  return { [kind]: given.length === 1 ? values[0] : values, ...rest } as Geometry;
}
