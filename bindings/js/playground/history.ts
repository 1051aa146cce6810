// Recent states, to rewind to.
import type { Snapshot, World } from "ledge-physics";

/** Bytes. A phone's tab can spare this much. */
const BUDGET = 96_000_000;
/** At every other step, this is twenty seconds. */
const MAX_STATES = 600;
const SHORTEST_GAP = 2;
/** Bytes to copy for each step, on average: a large world is saved less often, so that saving stays a small cost. */
const BYTES_PER_STEP = 400_000;

export class History {
  readonly #world: World;
  readonly #states: { step: number; snapshot: Snapshot }[] = [];
  /** The index of the state that was last saved or restored. */
  at = -1;

  constructor(world: World) {
    this.#world = world;
    this.record();
  }

  get length(): number {
    return this.#states.length;
  }

  /** Call it after each step. Stepping on from an earlier state forgets the later ones. */
  record(): void {
    if (this.at < this.#states.length - 1) this.#forget(this.at + 1);
    const step = this.#world.stepCount;
    const last = this.#states.at(-1);
    const size = last?.snapshot.memoryBytes ?? 0;
    if (last && step - last.step < Math.max(SHORTEST_GAP, size / BYTES_PER_STEP)) return;
    const isFull = this.#states.length >= Math.max(2, Math.min(MAX_STATES, BUDGET / size));
    this.at =
      this.#states.push({ step, snapshot: this.#world.save(isFull ? this.#states.shift()?.snapshot : undefined) }) - 1;
  }

  rewind(index: number): void {
    const state = this.#states[index];
    if (!state) return;
    this.#world.restore(state.snapshot);
    this.at = index;
  }

  clear(): void {
    this.#forget(0);
  }

  #forget(from: number): void {
    for (const { snapshot } of this.#states.splice(from)) snapshot.clear();
  }
}
