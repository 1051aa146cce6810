// Saved states, for rollback and for files.
import * as f from "./faults.ts";
import * as c from "./generated/exports.ts";
import * as m from "./memory.ts";
import { readBytes } from "./values.ts";
import type { World } from "./world.ts";

const collected = new FinalizationRegistry<number>((pointer) => {
  c.ledge_snapshot_destroy(pointer);
});

/** A world's state at one moment, from `world.save`. The garbage collector frees it. */
export class Snapshot {
  /** The world that was saved. @internal */
  $world: World | undefined;
  /** What each of that world's tables held. @internal */
  readonly $handles: unknown[][] = [];
  #pointer = 0;

  /** The state as a file's contents, for `world.load` in any language and on any platform. */
  bytes(): Uint8Array<ArrayBuffer> {
    return f.attempt("Snapshot.bytes", () => {
      const list = m.take(8);
      c.ledge_snapshot_bytes(list, this.$self());
      return readBytes(list);
    });
  }

  /** What it holds in memory, for budgeting a ring of snapshots. */
  get memoryBytes(): number {
    return this.#pointer === 0 ? 0 : Number(c.ledge_snapshot_memory_bytes(this.#pointer));
  }

  /** Empties it, and frees its memory without waiting for the garbage collector. */
  clear(): void {
    if (this.#pointer === 0) return;
    if (this.$world?.$hookDepth)
      throw new f.LedgeError("wrongMoment", "Snapshot.clear", "it cannot be cleared inside a hook");
    collected.unregister(this);
    c.ledge_snapshot_destroy(this.#pointer);
    this.#pointer = this.$handles.length = 0;
    this.$world = undefined;
  }

  /** @internal */
  $self(): number {
    if (this.#pointer === 0) {
      this.#pointer = c.ledge_snapshot_create();
      f.check();
      collected.register(this, this.#pointer, this);
    }
    return this.#pointer;
  }
}
