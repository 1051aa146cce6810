// The objects that stand for pointers into a world.
import { Fault, expected } from "./faults.ts";
import * as m from "./memory.ts";
import type { World } from "./world.ts";

/** Something that a world owns, or lends to a hook. */
export class Resource {
  /** @internal */
  $world: World;
  /** Zero once it has gone. @internal */
  $pointer: number;

  /** @internal */
  constructor(world: World, pointer: number) {
    this.$world = world;
    this.$pointer = pointer;
  }

  /** Its pointer, if that is still good. @internal */
  $self(): number {
    this.$world.$self();
    if (this.$pointer === 0) throw new Fault("", ": it lasts only until the hook that got it returns", "wrongMoment");
    return this.$pointer;
  }
}

/** @internal */
export function pointerOf(value: unknown, name: string, type: abstract new (...made: never[]) => Resource): number {
  if (!(value instanceof type)) throw expected(name, `a ${type.name.replace("Calls", "")}`, value);
  return value.$self();
}

/** A place in a scene's file. */
export class Place {
  /** @internal */
  readonly $world: World;
  /** @internal */
  readonly $low: number;
  /** @internal */
  readonly $high: number;

  /** @internal */
  constructor(world: World, p: number) {
    this.$world = world;
    this.$low = m.U32[p >> 2]!;
    this.$high = m.U32[(p + 4) >> 2]!;
  }
}
