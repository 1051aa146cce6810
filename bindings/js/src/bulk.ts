// Many bodies or rays in one call, through typed arrays. Those are JavaScript's own, so the engine's growth spares them.
import * as f from "./faults.ts";
import type { Body, Shape } from "./generated/calls.ts";
import * as c from "./generated/exports.ts";
import { BodyMoveLayout, HitLayout, QueryFilterLayout } from "./generated/layout.ts";
import { type QueryFilterInput, putQueryFilter, startQueryFilter } from "./generated/structs.ts";
import * as m from "./memory.ts";
import { toList } from "./values.ts";
import type { World } from "./world.ts";

/** Room for `count` items, with some to spare so that slow growth seldom allocates. */
const roomFor = (count: number): number => 2 ** Math.ceil(Math.log2(count));

function checkIndex(call: string, index: number, count: number): void {
  if (!(Number.isInteger(index) && index >= 0 && index < count)) {
    throw f.refusal(f.expected("index", `a whole number below ${String(count)}`, index), call);
  }
}

/** The bodies that a step moved. The arrays may be longer than `count` needs, and are replaced when they are too short. */
export class MovedBodies {
  count = 0;
  /** For each body: x, y and angle. */
  poses = new Float32Array();
  /** For each body, its `index`. */
  indices = new Int32Array();
  /** For each body, 1 if this move was its last before sleep. */
  fellAsleep = new Uint8Array();
  #generations = new Int32Array();
  readonly #world: World;

  /** @internal */
  constructor(world: World) {
    this.#world = world;
  }

  /** The body whose pose starts at `poses[3 * i]`. */
  body(i: number): Body {
    checkIndex("MovedBodies.body", i, this.count);
    return this.#world.$bodies.get(this.indices[i]!, this.#generations[i]!);
  }

  /** @internal */
  $fill(): this {
    const list = m.take(8);
    c.ledge_world_moved_bodies(list, this.#world.$self(), f.buffer());
    f.check();
    const { I32, F32, U8 } = m;
    const count = (this.count = I32[(list + 4) >> 2]!);
    if (count > this.indices.length) {
      this.indices = new Int32Array(roomFor(count));
      this.poses = new Float32Array(3 * this.indices.length);
      this.fellAsleep = new Uint8Array(this.indices.length);
      this.#generations = new Int32Array(this.indices.length);
    }
    const { poses, indices, fellAsleep } = this;
    const generations = this.#generations;
    for (let i = 0, p = I32[list >> 2]!; i < count; i++, p += BodyMoveLayout.$size) {
      const id = (p + BodyMoveLayout.body) >> 2;
      const pose = (p + BodyMoveLayout.pose) >> 2;
      indices[i] = I32[id]!;
      generations[i] = I32[id + 1]!;
      poses[3 * i] = F32[pose]!;
      poses[3 * i + 1] = F32[pose + 1]!;
      poses[3 * i + 2] = F32[pose + 2]!;
      fellAsleep[i] = U8[p + BodyMoveLayout.fellAsleep]!;
    }
    return this;
  }
}

function putBodies(w: World, bodies: readonly Body[]): number {
  const ids = m.take(8 * toList(bodies, "bodies").length);
  for (let i = 0; i < bodies.length; i++) {
    try {
      w.$bodies.put(ids + 8 * i, bodies[i], "");
    } catch (error) {
      throw f.withinItem(error, "bodies", i);
    }
  }
  return ids;
}

function putFloats(values: ArrayLike<number>, name: string): number {
  if (!ArrayBuffer.isView(values) && toList(values, name).some((value) => typeof value !== "number")) {
    throw f.expected(name, "only numbers", values);
  }
  const p = m.take(4 * values.length);
  m.F32.set(values, p >> 2);
  return p;
}

function readFloats(p: number, count: number, out: Float32Array = new Float32Array(count)): Float32Array {
  if (!(out instanceof Float32Array) || out.length < count)
    throw f.expected("out", `a Float32Array of at least ${String(count)}`, out);
  const { F32 } = m;
  for (let i = 0; i < count; i++) out[i] = F32[(p >> 2) + i]!;
  return out;
}

/** @internal */
export function poses(w: World, bodies: readonly Body[], out?: Float32Array): Float32Array {
  const list = m.take(8);
  c.ledge_world_poses(list, w.$self(), putBodies(w, bodies), bodies.length, f.buffer());
  f.check();
  return readFloats(m.I32[list >> 2]!, 3 * bodies.length, out);
}

/** @internal */
export function velocities(w: World, bodies: readonly Body[], out?: Float32Array): Float32Array {
  const ids = putBodies(w, bodies);
  const found = m.take(8 * bodies.length);
  c.ledge_world_velocities(w.$self(), ids, found, bodies.length);
  f.check();
  return readFloats(found, 2 * bodies.length, out);
}

/** Runs one of those two as a call of its own. @internal */
export function read(
  w: World,
  call: string,
  reader: typeof poses,
  bodies: readonly Body[],
  out?: Float32Array,
): Float32Array {
  const mark = m.mark();
  try {
    return reader(w, bodies, out);
  } catch (error) {
    throw f.refusal(error, call);
  } finally {
    m.release(mark);
  }
}

type Change = (world: number, bodies: number, values: number, count: number) => void;

/** Gives each body `width` numbers. @internal */
export function change(
  w: World,
  call: string,
  apply: Change,
  bodies: readonly Body[],
  values: ArrayLike<number>,
  width: number,
): void {
  const mark = m.mark();
  try {
    const ids = putBodies(w, bodies);
    const valuesAt = putFloats(values, "values");
    if (values.length < width * bodies.length) throw new f.Fault("", `: each body needs ${String(width)} numbers`);
    apply(w.$self(), ids, valuesAt, bodies.length);
    f.check();
  } catch (error) {
    throw f.refusal(error, call);
  } finally {
    m.release(mark);
  }
}

/** Where many rays ended. The arrays may be longer than `count` needs, and are replaced when they are too short. */
export class RayHits {
  /** The number of rays. */
  count = 0;
  /** The number that hit something. */
  hitCount = 0;
  /** For each ray, how much of its way was free: 1 for a miss. */
  fractions = new Float32Array();
  /** For each ray, the x and y at which it ended. */
  points = new Float32Array();
  /** For each ray, the x and y of the surface's normal. Zero for a miss, or if it started inside. */
  normals = new Float32Array();
  /** For each ray, the ids of its shape and body. */
  #ids = new Int32Array();
  readonly #world: World;

  /** @internal */
  constructor(world: World) {
    this.#world = world;
  }

  /** What ray `i` hit, or null. */
  shape(i: number): Shape | null {
    checkIndex("RayHits.shape", i, this.count);
    return this.#ids[4 * i] === 0 ? null : this.#world.$shapes.get(this.#ids[4 * i]!, this.#ids[4 * i + 1]!);
  }

  /** What ray `i` hit, or null. */
  body(i: number): Body | null {
    checkIndex("RayHits.body", i, this.count);
    return this.#ids[4 * i] === 0 ? null : this.#world.$bodies.get(this.#ids[4 * i + 2]!, this.#ids[4 * i + 3]!);
  }

  /** @internal */
  $fill(rays: ArrayLike<number>, filter: QueryFilterInput | undefined): this {
    const raysAt = putFloats(rays, "rays");
    const count = rays.length >> 2;
    if (rays.length !== 4 * count) throw new f.Fault("", ": each ray needs 4 numbers");
    const hits = m.take(count * HitLayout.$size);
    const filterAt = m.take(QueryFilterLayout.$size);
    startQueryFilter(filterAt);
    if (filter !== undefined) putQueryFilter(this.#world, filterAt, filter, "filter");
    const hitCount = c.ledge_world_cast_rays(this.#world.$self(), raysAt, hits, count, filterAt);
    f.check();
    this.count = count;
    this.hitCount = hitCount;
    if (count > this.fractions.length) {
      this.fractions = new Float32Array(roomFor(count));
      this.points = new Float32Array(2 * this.fractions.length);
      this.normals = new Float32Array(2 * this.fractions.length);
      this.#ids = new Int32Array(4 * this.fractions.length);
    }
    const { I32, F32 } = m;
    for (let i = 0, p = hits; i < count; i++, p += HitLayout.$size) {
      this.fractions[i] = F32[(p + HitLayout.fraction) >> 2]!;
      for (let half = 0; half < 2; half++) {
        this.points[2 * i + half] = F32[((p + HitLayout.point) >> 2) + half]!;
        this.normals[2 * i + half] = F32[((p + HitLayout.normal) >> 2) + half]!;
        this.#ids[4 * i + half] = I32[((p + HitLayout.shape) >> 2) + half]!;
        this.#ids[4 * i + 2 + half] = I32[((p + HitLayout.body) >> 2) + half]!;
      }
    }
    return this;
  }
}
