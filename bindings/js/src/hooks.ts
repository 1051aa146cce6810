// Functions and modules that take part in every step.
import { callback, closeContext, openContext } from "./callbacks.ts";
import { Pen } from "./drawing.ts";
import * as f from "./faults.ts";
import { type Body, Contact, Module } from "./generated/calls.ts";
import * as c from "./generated/exports.ts";
import * as layout from "./generated/layout.ts";
import { type PendingHit, type PendingOverlap, readPendingHit, readPendingOverlap } from "./generated/structs.ts";
import * as m from "./memory.ts";
import type { Resource } from "./resource.ts";
import { Reader, Writer } from "./rows.ts";
import * as v from "./values.ts";
import type { World } from "./world.ts";

/** A module: any of the step's hooks, and its own part of a snapshot. It may be an object of a class of yours. */
export interface ModuleDef {
  /** Names its part of a snapshot. Each module of a world needs a different name. */
  name: string;
  /** A higher one runs nearer to the solver: later in `beforeStep`, and earlier in the other hooks. */
  priority?: number;
  /** The version of what `save` writes, from 1, which `restore` gets as `reader.version`. */
  saveVersion?: number;
  /** Before anything moves. It may change anything. */
  beforeStep?(dt: number): void;
  /** For each awake contact of a shape that this module hooked. It may read the world, and change only the contact. */
  preSolve?(contact: Contact): void;
  /** For each hit where either shape is hooked by this module; false lets the mover pass. It may change nothing. */
  acceptHit?(hit: PendingHit): boolean;
  /** For each awake overlap of a hooked shape with a sensor; false makes it none. It may change nothing. */
  acceptOverlap?(overlap: PendingOverlap): boolean;
  /** After everything has moved, when `world.events` are those of this step. It may change anything. */
  afterStep?(dt: number): void;
  /** Just before a body is destroyed. It may read the world, and not change it. */
  bodyDestroyed?(body: Body): void;
  /** After `world.shiftOrigin`: subtract `origin` from every world position that is kept. */
  originShifted?(origin: v.Vec2): void;
  /** Adds to `world.draw`. */
  draw?(pen: Pen): void;
  /** Writes all the state that later steps depend on. */
  save?(writer: Writer): void;
  /** Replaces its state with what `save` wrote, without using the world. To refuse a damaged file, throw or return false. */
  restore?(reader: Reader): unknown;
  /** When its world is destroyed. */
  destroy?(): void;
}

/** Calls a hook with an object that is good for that call only. */
function lend<Lent extends Resource>(
  lent: Lent,
  pointer: number,
  to: unknown,
  hook: ((lent: Lent) => unknown) | undefined,
): unknown {
  lent.$pointer = pointer;
  try {
    return hook?.call(to, lent);
  } finally {
    lent.$pointer = 0;
  }
}

const contactOf = (w: World): Contact => (w.$contact ??= new Contact(w, 0));
const L = layout.ModuleDefLayout;

/* eslint-disable @typescript-eslint/unbound-method -- `lend` binds them. */
const MODULE_HOOKS = {
  beforeStep: callback(L.beforeStep.signature, (it: ModuleDef, _, dt) => it.beforeStep?.(dt)),
  preSolve: callback(L.preSolve.signature, (it: ModuleDef, w, p) => lend(contactOf(w), p, it, it.preSolve)),
  acceptHit: callback(L.acceptHit.signature, (it: ModuleDef, w, p) => it.acceptHit?.(readPendingHit(w, p))),
  acceptOverlap: callback(L.acceptOverlap.signature, (it: ModuleDef, w, p) =>
    it.acceptOverlap?.(readPendingOverlap(w, p)),
  ),
  afterStep: callback(L.afterStep.signature, (it: ModuleDef, _, dt) => it.afterStep?.(dt)),
  bodyDestroyed: callback(L.bodyDestroyed.signature, (it: ModuleDef, w, p) => it.bodyDestroyed?.(w.$bodies.read(p))),
  originShifted: callback(L.originShifted.signature, (it: ModuleDef, _, p) => it.originShifted?.(v.readVec2(p))),
  draw: callback(L.draw.signature, (it: ModuleDef, w, p) => lend(new Pen(w, 0), p, it, it.draw)),
  save: callback(L.save.signature, (it: ModuleDef, w, p) => lend(new Writer(w, 0), p, it, it.save)),
  restore: callback(L.restore.signature, (it: ModuleDef, w, p) => lend(new Reader(w, 0), p, it, it.restore), false),
  destroy: callback(L.destroy.signature, (it: ModuleDef) => it.destroy?.()),
};
const HOOK_NAMES = Object.keys(MODULE_HOOKS) as (keyof typeof MODULE_HOOKS)[];

/** Gives C a context, which is closed again if C refuses it. */
function register(w: World, target: unknown, add: (context: number) => boolean): number {
  const context = openContext(w, target);
  if (!add(context)) closeContext(w, context);
  f.check();
  return context;
}

/** @internal */
export function addModule(w: World, def: ModuleDef): Module {
  const object = v.toObject(def, "");
  // A module keeps state of its own under any key, so only a function whose name is nearly a hook's is an error.
  for (const key in object) {
    const isSlip =
      typeof object[key] === "function" && !(key in MODULE_HOOKS) && f.nearest(key, HOOK_NAMES) !== undefined;
    if (isSlip) throw f.unknownKey(key, HOOK_NAMES);
  }
  const world = w.$self();
  const p = m.take(L.$size);
  v.putPointer(p + L.name, v.toText(def.name, "name"));
  m.I32[(p + L.priority) >> 2] = v.toInt32(def.priority ?? 0, "priority");
  m.U32[(p + L.saveVersion) >> 2] = v.toUint32(def.saveVersion ?? 1, "saveVersion");
  for (const key of HOOK_NAMES) {
    if (def[key] !== undefined) v.toFunction(def[key], key);
    v.putPointer(p + L[key].offset, def[key] ? MODULE_HOOKS[key]() : 0);
  }
  let pointer = 0;
  register(w, def, (context) => {
    v.putPointer(p + L.context, context);
    pointer = c.ledge_world_add_module(world, p);
    return pointer !== 0;
  });
  return new Module(w, pointer);
}
/* eslint-enable @typescript-eslint/unbound-method */

/** For a function that takes the length of a step. @internal */
export const stepCallback = callback(layout.BeforeStepFn, (hook: (dt: number) => void, _, dt) => {
  hook(dt);
});
/** @internal */
export const contactCallback = callback(layout.PreSolveFn, (hook: (contact: Contact) => void, w, p) =>
  lend(contactOf(w), p, undefined, hook),
);
/** @internal */
export const hitCallback = callback(layout.AcceptHitFn, (hook: (hit: PendingHit) => boolean, w, p) =>
  hook(readPendingHit(w, p)),
);

type AddHook = (id: number, world: number, hook: number, context: number) => void;

/** Returns a function that removes it. @internal */
export function addHook(w: World, call: string, add: AddHook, pointer: () => number, hook: unknown): () => void {
  return f.attempt(call, () => {
    const [world, id] = [w.$self(), m.take(8)];
    let context = register(w, v.toFunction(hook, "hook"), (opened) => {
      add(id, world, pointer(), opened);
      return m.U32[id >> 2] !== 0;
    });
    const [index, generation] = [m.U32[id >> 2]!, m.U32[(id + 4) >> 2]!];
    return () => {
      if (context === 0 || w.$pointer === 0) return;
      f.attempt(`Removing the hook of ${call}`, () => {
        c.ledge_world_remove_hook(world, m.takePair(index, generation));
      });
      closeContext(w, context);
      context = 0;
    };
  });
}
