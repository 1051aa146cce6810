// Lists of events that make no garbage.
import { refusal } from "./faults.ts";
import * as c from "./generated/exports.ts";
import { EventsLayout } from "./generated/layout.ts";
import * as m from "./memory.ts";
import type { World } from "./world.ts";

class Cursor<Event> implements Iterator<Event> {
  /** The index of the next event, or -1 while no loop has this cursor. */
  at = -1;
  readonly #list: EventList<Event>;
  readonly #result: { done: boolean; value: Event | undefined } = { done: false, value: undefined };

  constructor(list: EventList<Event>) {
    this.#list = list;
  }

  next(): IteratorResult<Event> {
    const event = this.at < 0 ? undefined : this.#list.at(this.at++);
    if (event === undefined) return this.return();
    this.#result.done = false;
    this.#result.value = event;
    return this.#result as IteratorResult<Event>;
  }

  return(): IteratorResult<Event> {
    this.at = -1;
    this.#result.done = true;
    this.#result.value = undefined;
    return this.#result as IteratorResult<Event>;
  }
}

/** The last step's events of one kind. Their objects are reused after the next step: to keep some, use `toArray`. */
export class EventList<Event> implements Iterable<Event> {
  readonly #world: World;
  readonly #offset: number;
  readonly #stride: number;
  readonly #read: (p: number, out?: Event) => Event;
  readonly #pool: (Event | undefined)[] = [];
  readonly #cursor = new Cursor(this);
  /** Where the engine kept the events, and how many, at that revision of the world. */
  #items = 0;
  #length = 0;
  #revision = -1;

  /** @internal */
  constructor(world: World, offset: number, stride: number, read: (p: number, out?: Event) => Event) {
    this.#world = world;
    this.#offset = offset;
    this.#stride = stride;
    this.#read = read;
  }

  get length(): number {
    if (this.#revision !== this.#world.$revision) this.#find();
    return this.#length;
  }

  #find(): void {
    const mark = m.mark();
    try {
      const events = m.take(EventsLayout.$size);
      c.ledge_world_events(events, this.#world.$self());
      this.#items = m.I32[(events + this.#offset) >> 2]!;
      this.#length = m.I32[(events + this.#offset + 4) >> 2]!;
      this.#revision = this.#world.$revision;
    } catch (error) {
      throw refusal(error, "World.events");
    } finally {
      m.release(mark);
    }
  }

  /** One event. A negative index counts from the end. */
  at(index: number): Event | undefined {
    const { length } = this;
    const i = Math.trunc(index < 0 ? index + length : index);
    if (!(i >= 0 && i < length)) return undefined;
    while (this.#pool.length <= i) this.#pool.push(undefined);
    return (this.#pool[i] = this.#read(this.#items + i * this.#stride, this.#pool[i]));
  }

  forEach(visit: (event: Event, index: number) => void): void {
    for (let i = 0, event = this.at(0); event !== undefined; event = this.at(++i)) visit(event, i);
  }

  /** Copies that are yours to keep. */
  toArray(): Event[] {
    return Array.from({ length: this.length }, (_, i) => this.#read(this.#items + i * this.#stride));
  }

  [Symbol.iterator](): Iterator<Event> {
    const cursor = this.#cursor.at < 0 ? this.#cursor : new Cursor(this);
    cursor.at = 0;
    return cursor;
  }
}
