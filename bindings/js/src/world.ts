// The world: what generated/calls.ts lacks of it.
import { type NewBody, type NewShape, createBody, createShape } from "./bodies.ts";
import * as bulk from "./bulk.ts";
import { callback, closeContext, openContext } from "./callbacks.ts";
import { type DebugDraw, draw } from "./drawing.ts";
import * as f from "./faults.ts";
import * as k from "./generated/calls.ts";
import * as c from "./generated/exports.ts";
import { ErrorHandlerLayout, WorldDefLayout } from "./generated/layout.ts";
import * as s from "./generated/structs.ts";
import { Table } from "./handles.ts";
import { type ModuleDef, addHook, addModule, contactCallback, hitCallback, stepCallback } from "./hooks.ts";
import { type NewJoint, createJoint } from "./joints.ts";
import * as m from "./memory.ts";
import type { Resource } from "./resource.ts";
import { Snapshot } from "./snapshot.ts";
import { type NewTileMap, createTileMap } from "./tile-maps.ts";
import { type Bytes, putPointer, toEnum, toFloat, toObject } from "./values.ts";

const MECHANICS = ["areas", "characters", "oneWays", "platforms", "portals"] as const;
/** The name of a mechanic. */
export type Mechanic = (typeof MECHANICS)[number];

/** A refusal is thrown instead. A body that blows up is no fault of any call, and would otherwise vanish unexplained. */
const warnOfBlowUp = callback(ErrorHandlerLayout.report.signature, (_, __, error) => {
  const { kind, message } = f.readError(error);
  if (kind === "blownUp") console.warn(`Ledge${message}`);
});

const hex = (digest: bigint): string => BigInt.asUintN(64, digest).toString(16).padStart(16, "0");

/** How a world is made from its definition's address, and freed. */
class Origin {
  readonly create: (def: number) => number;
  readonly free: (pointer: number) => void;

  constructor(create: (def: number) => number, free: (pointer: number) => void) {
    this.create = create;
    this.free = free;
  }
}

/** A simulation. It owns all that is in it, and `destroy` frees that. A refused call throws a `LedgeError`. */
export class World extends k.WorldCalls {
  /** @internal */
  readonly $bodies: Table<k.Body> = new Table(this, "Body", k.Body);
  /** @internal */
  readonly $shapes: Table<k.Shape> = new Table(this, "Shape", k.Shape);
  /** @internal */
  readonly $joints: Table<k.Joint> = new Table(this, "Joint", k.Joint);
  /** @internal */
  readonly $tileMaps: Table<k.TileMap> = new Table(this, "TileMap", k.TileMap);
  /** @internal */
  readonly $portals: Table<k.Portal> = new Table(this, "Portal", k.Portal);
  /** @internal */
  readonly $contexts = new Set<number>();
  /** @internal */
  readonly $onDestroy: (() => void)[] = [];
  /** How many of its callbacks are running. @internal */
  $hookDepth = 0;
  /** Rises before each call that may replace the events, and around each hook, which may run inside one. @internal */
  $revision = 0;
  /** @internal */
  $contact: k.Contact | undefined;

  /** What happened in the last step. The lists are always the same objects. */
  readonly events: s.Events = s.eventsOf(this);

  readonly #tables = [this.$bodies, this.$shapes, this.$joints, this.$tileMaps, this.$portals];
  readonly #moved = new bulk.MovedBodies(this);
  readonly #rayHits = new bulk.RayHits(this);
  readonly #mechanics = new Map<Mechanic, Resource>();
  readonly #free: (pointer: number) => void;

  /** Makes an empty world. Call `await init()` first. */
  constructor(def: s.WorldDef = {}) {
    super(undefined as never, 0);
    this.$world = this;
    const origin = def instanceof Origin ? def : new Origin(c.ledge_world_create, c.ledge_world_destroy);
    this.#free = origin.free;
    try {
      f.attempt("World", () => (this.$pointer = origin.create(this.#putDef(def instanceof Origin ? {} : def))));
    } catch (error) {
      this.destroy();
      throw error;
    }
  }

  /** The world of something else, such as a scene. @internal */
  static $around(create: Origin["create"], free: Origin["free"]): World {
    return new World(new Origin(create, free) as s.WorldDef);
  }

  #putDef(def: s.WorldDef): number {
    const p = m.take(WorldDefLayout.$size);
    c.ledge_default_world_def(p, toFloat(toObject(def, "").unitsPerMeter ?? 1, "unitsPerMeter"));
    s.putWorldDef(this, p, def, "");
    putPointer(p + WorldDefLayout.onError + ErrorHandlerLayout.report.offset, warnOfBlowUp());
    putPointer(p + WorldDefLayout.onError + ErrorHandlerLayout.context, openContext(this, undefined));
    return p;
  }

  /** @internal */
  override $self(): number {
    if (this.$pointer === 0) throw new f.Fault("", ": the world has been destroyed", "badId");
    return this.$pointer;
  }

  /** Frees the world and all that it holds. A second call does nothing. */
  destroy(): void {
    if (this.$hookDepth > 0)
      throw new f.LedgeError("wrongMoment", "World.destroy", "it cannot be destroyed inside one of its own hooks");
    const pointer = this.$pointer;
    this.$pointer = 0;
    this.$revision++;
    for (const free of this.$onDestroy.splice(0)) free();
    if (pointer !== 0) this.#free(pointer);
    for (const context of this.$contexts) closeContext(this, context);
    if (pointer !== 0) f.check();
  }

  /**
   * Advances by `dt` seconds. If a hook throws, the step is finished first, and the exception is then thrown again.
   * A step of zero does nothing but deliver the events of earlier changes.
   */
  step(dt: number): void {
    this.$age();
    this.$step(dt);
  }

  /** @internal */
  $age(): void {
    this.$revision++;
    for (let i = 0; i < this.#tables.length; i++) this.#tables[i]!.age();
  }

  /** Adds a body with its shapes. If any part is refused, no body is left. */
  createBody(def: NewBody = {}): k.Body {
    const mark = m.mark();
    try {
      return createBody(this, def);
    } catch (error) {
      throw f.refusal(error, "World.createBody");
    } finally {
      m.release(mark);
    }
  }

  /** Adds a shape to a body, and updates the body's mass. */
  createShape(body: k.Body, def: NewShape): k.Shape {
    return f.attempt("World.createShape", () => createShape(this, body, def));
  }

  /** Adds a tile map to a body, with a shape for each of its kinds. */
  createTileMap(body: k.Body, def: NewTileMap): k.TileMap {
    return createTileMap(this, body, def);
  }

  /** Joins two bodies, or with a gear two joints. */
  createJoint(def: NewJoint): k.Joint {
    return f.attempt("World.createJoint", () => createJoint(this, def));
  }

  /** The bodies that the last step simulated, or that have been woken since. Each call refills the same object. */
  movedBodies(): bulk.MovedBodies {
    const mark = m.mark();
    try {
      return this.#moved.$fill();
    } catch (error) {
      throw f.refusal(error, "World.movedBodies");
    } finally {
      m.release(mark);
    }
  }

  /** The first thing on each ray, which is four numbers: from x and y, to x and y. Each call refills the same object. */
  castRays(rays: ArrayLike<number>, filter?: s.QueryFilterInput): bulk.RayHits {
    const mark = m.mark();
    try {
      return this.#rayHits.$fill(rays, filter);
    } catch (error) {
      throw f.refusal(error, "World.castRays");
    } finally {
      m.release(mark);
    }
  }

  /** The x, y and angle of each of `bodies`, in `out` if that is given. */
  poses(bodies: readonly k.Body[], out?: Float32Array): Float32Array {
    return bulk.read(this, "World.poses", bulk.poses, bodies, out);
  }

  /** The x and y of the velocity of each of `bodies`, in `out` if that is given. */
  velocities(bodies: readonly k.Body[], out?: Float32Array): Float32Array {
    return bulk.read(this, "World.velocities", bulk.velocities, bodies, out);
  }

  /** Teleports each body to its x, y and angle. A bad item throws after the others have been carried out. */
  setPoses(bodies: readonly k.Body[], poses: ArrayLike<number>): void {
    bulk.change(this, "World.setPoses", c.ledge_world_set_poses, bodies, poses, 3);
  }

  /** Gives each body its x and y as a velocity. A bad item throws after the others have been carried out. */
  setVelocities(bodies: readonly k.Body[], velocities: ArrayLike<number>): void {
    bulk.change(this, "World.setVelocities", c.ledge_world_set_velocities, bodies, velocities, 2);
  }

  /** Likewise, pushes each body's centre of mass throughout the next step. */
  applyForces(bodies: readonly k.Body[], forces: ArrayLike<number>): void {
    bulk.change(this, "World.applyForces", c.ledge_world_apply_forces, bodies, forces, 2);
  }

  /** Likewise, kicks each body's centre of mass now. */
  applyImpulses(bodies: readonly k.Body[], impulses: ArrayLike<number>): void {
    bulk.change(this, "World.applyImpulses", c.ledge_world_apply_impulses, bodies, impulses, 2);
  }

  /** Calls `hook` before anything moves in each step. It may change anything. Returns a function that removes it. */
  onBeforeStep(hook: (dt: number) => void): () => void {
    return addHook(this, "World.onBeforeStep", c.ledge_world_on_before_step, stepCallback, hook);
  }

  /** Likewise, for each contact of a shape with `preSolve`. It may read the world, and change only the contact. */
  onPreSolve(hook: (contact: k.Contact) => void): () => void {
    return addHook(this, "World.onPreSolve", c.ledge_world_on_pre_solve, contactCallback, hook);
  }

  /** Likewise, for each hit of a shape with `preSolve`; false lets the mover pass. It may change nothing. */
  onAcceptHit(hook: (hit: s.PendingHit) => boolean): () => void {
    return addHook(this, "World.onAcceptHit", c.ledge_world_on_accept_hit, hitCallback, hook);
  }

  /** Likewise, after everything has moved, when `events` are those of this step. It may change anything. */
  onAfterStep(hook: (dt: number) => void): () => void {
    return addHook(this, "World.onAfterStep", c.ledge_world_on_after_step, stepCallback, hook);
  }

  /** Adds a module. Its `save` is called at once: a file that lacks the module restores that state. */
  addModule(def: ModuleDef): k.Module {
    return f.attempt("World.addModule", () => addModule(this, def));
  }

  /** Adds mechanics now, which their first use otherwise does. `load` needs those that the saved world had. */
  use(...mechanics: Mechanic[]): this {
    for (const name of mechanics) f.attempt("World.use", () => this[MECHANICS[toEnum(MECHANICS, name, "mechanic")]!]);
    return this;
  }

  /** Water, wind and local gravity. */
  get areas(): k.Areas {
    return this.#mechanic("areas", k.Areas, c.ledge_world_add_areas);
  }

  /** Bodies that run, jump, climb and swim as a player asks. */
  get characters(): k.Characters {
    return this.#mechanic("characters", k.Characters, c.ledge_world_add_characters);
  }

  /** Shapes that are solid from one side. */
  get oneWays(): k.OneWays {
    return this.#mechanic("oneWays", k.OneWays, c.ledge_world_add_one_ways);
  }

  /** Moving platforms that carry their riders and never crush. */
  get platforms(): k.Platforms {
    return this.#mechanic("platforms", k.Platforms, c.ledge_world_add_platforms);
  }

  /** Doorways that join two places. */
  get portals(): k.Portals {
    return this.#mechanic("portals", k.Portals, c.ledge_world_add_portals);
  }

  #mechanic<Made extends Resource>(
    name: Mechanic,
    maker: new (world: World, pointer: number) => Made,
    add: (world: number) => number,
  ): Made {
    return (this.#mechanics.get(name) ?? this.#addMechanic(name, maker, add)) as Made;
  }

  #addMechanic(
    name: Mechanic,
    maker: new (world: World, pointer: number) => Resource,
    add: (world: number) => number,
  ): Resource {
    const made = new maker(
      this,
      f.attempt(`World.${name}`, () => add(this.$self())),
    );
    this.#mechanics.set(name, made);
    return made;
  }

  /** Describes the world to a renderer. */
  draw(target: DebugDraw, options: s.DrawOptions = {}): void {
    f.attempt("World.draw", () => {
      draw(this, target, options);
    });
  }

  /** Stores the whole state, modules included. Saving into an old snapshot reuses its memory. */
  save(into = new Snapshot()): Snapshot {
    try {
      if (!(into instanceof Snapshot)) throw f.expected("into", "a Snapshot", into);
      c.ledge_world_save(this.$self(), into.$self());
      f.check();
    } catch (error) {
      throw f.refusal(error, "World.save");
    }
    into.$world = this;
    for (let i = 0; i < this.#tables.length; i++) this.#tables[i]!.save((into.$handles[i] ??= []));
    return into;
  }

  /** Returns to a saved state. The steps that follow are bit-identical to those that followed the save. */
  restore(snapshot: Snapshot): void {
    this.$revision++;
    f.attempt("World.restore", () => {
      if (!(snapshot instanceof Snapshot)) throw f.expected("snapshot", "a Snapshot", snapshot);
      c.ledge_world_restore(this.$self(), snapshot.$self());
    });
    this.#tables.forEach((table, i) => {
      table.restore((snapshot.$world === this && snapshot.$handles[i]) || []);
    });
  }

  /** Restores from `snapshot.bytes()` of this release or an earlier one, checking them first. On failure nothing changes. */
  load(bytes: Bytes): void {
    this.$revision++;
    this.$load(bytes);
    for (const table of this.#tables) table.restore([]);
  }

  /** A digest of every body's pose, velocity and sleep, as 16 hexadecimal digits. Every platform gives the same. */
  hash(): string {
    return hex(f.attempt("World.hash", () => c.ledge_world_hash(this.$self())));
  }

  /** Likewise, of all that `save` stores. When two differ, `firstDifference` says where. */
  checksum(): string {
    return hex(f.attempt("World.checksum", () => c.ledge_world_checksum(this.$self())));
  }
}
