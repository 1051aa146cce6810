// The objects that stand for ids, and the tables that keep one object for each id.
import * as f from "./faults.ts";
import * as c from "./generated/exports.ts";
import { BodyDefLayout, JointDefLayout, PortalDefLayout, ShapeDefLayout } from "./generated/layout.ts";
import * as m from "./memory.ts";
import { isStorable, readUint64, toUserData } from "./values.ts";
import type { World } from "./world.ts";

/** The C calls for one class of handle. `owner` is a world or a mechanic, and `id` an address. */
interface Calls {
  owner(world: World): number;
  contains(owner: number, id: number): number;
  destroy(owner: number, id: number): void;
  /** Where the engine keeps its user data. */
  def?: { read(out: number, owner: number, id: number): void; layout: { $size: number; userData: number } };
  store?(owner: number, id: number, data: bigint): void;
}

type Class = "Body" | "Shape" | "Joint" | "TileMap" | "Portal";

function callsOf(name: Class): Calls {
  const owner = (world: World): number => world.$self();
  switch (name) {
    case "Body": {
      const def = { read: c.ledge_body_def, layout: BodyDefLayout };
      return {
        owner,
        def,
        contains: c.ledge_world_contains_body,
        destroy: c.ledge_world_destroy_body,
        store: c.ledge_body_set_user_data,
      };
    }
    case "Shape": {
      const def = { read: c.ledge_shape_def, layout: ShapeDefLayout };
      return {
        owner,
        def,
        contains: c.ledge_world_contains_shape,
        destroy: c.ledge_world_destroy_shape,
        store: c.ledge_shape_set_user_data,
      };
    }
    case "Joint": {
      const def = { read: c.ledge_joint_def, layout: JointDefLayout };
      return {
        owner,
        def,
        contains: c.ledge_world_contains_joint,
        destroy: c.ledge_world_destroy_joint,
        store: c.ledge_joint_set_user_data,
      };
    }
    case "TileMap":
      return { owner, contains: c.ledge_world_contains_tile_map, destroy: c.ledge_world_destroy_tile_map };
    case "Portal": {
      const def = { read: c.ledge_portals_def, layout: PortalDefLayout };
      return {
        owner: (world) => world.portals.$self(),
        def,
        contains: c.ledge_portals_contains,
        destroy: c.ledge_portals_remove,
      };
    }
  }
}

/** Names one thing in one world. It survives save and restore. */
export abstract class Handle {
  /** Small, reused, and the same on every run: good for indexing your own arrays. */
  readonly index: number;
  /** Tells the successive users of an index apart. */
  readonly generation: number;
  /** @internal */
  readonly $world: World;
  readonly #table: Table<Handle>;
  #data: unknown;
  /** The table's `restores` when `#data` last agreed with the engine. */
  #agreed = -1;

  /** @internal */
  constructor(table: Table<Handle>, index: number, generation: number) {
    this.index = index;
    this.generation = generation;
    this.$world = table.world;
    this.#table = table;
  }

  abstract get class(): Class;

  /** The world that it is in. */
  get world(): World {
    return this.$world;
  }

  /** False once it, or its world, has been destroyed. */
  get exists(): boolean {
    return this.$world.$pointer !== 0 && this.#table.contains(this.index, this.generation);
  }

  /** Removes it from its world, with all that depends on it. */
  destroy(): void {
    const { calls } = this.#table;
    this.#agree(); // The events of the next step may ask for its user data.
    f.attempt(`${this.class}.destroy`, () => {
      calls.destroy(calls.owner(this.$world), m.takePair(this.index, this.generation));
    });
  }

  /**
   * Any value of yours. It stays with this object, also after `destroy`. The engine keeps a whole number from 0 up as
   * well, so that one is in snapshots and saved files.
   */
  get userData(): unknown {
    this.#agree();
    return this.#data;
  }

  set userData(data: unknown) {
    const { calls } = this.#table;
    const hadNumber = isStorable(this.userData);
    if ((hadNumber || isStorable(data)) && this.exists) {
      f.attempt(`${this.class}.userData`, () => {
        calls.store?.(calls.owner(this.$world), m.takePair(this.index, this.generation), BigInt(toUserData(data)));
      });
    }
    this.$keep(data);
  }

  /** Notes user data of which the engine already knows. @internal */
  $keep(data: unknown): this {
    this.#data = data;
    this.#agreed = this.#table.restores;
    return this;
  }

  /** Takes the engine's number, if a file or a snapshot may have changed it. */
  #agree(): void {
    if (this.#agreed === this.#table.restores) return;
    const { def } = this.#table.calls;
    const wasNumber = isStorable(this.#data);
    this.#agreed = this.#table.restores;
    if (!def || !(wasNumber || this.#data === undefined) || !this.exists) return;
    const mark = m.mark();
    const out = m.take(def.layout.$size);
    def.read(out, this.#table.calls.owner(this.$world), m.takePair(this.index, this.generation));
    const number = readUint64(out + def.layout.userData);
    m.release(mark);
    if (!wasNumber || BigInt(number) !== BigInt(toUserData(this.#data))) this.#data = number === 0 ? undefined : number;
  }
}

type Maker<Item> = new (table: Table<Handle>, index: number, generation: number) => Item;

/** One world's handles of one class. Each is made when it is first needed. @internal */
export class Table<Item extends Handle> {
  readonly world: World;
  readonly calls: Calls;
  restores = 0;
  readonly #name: Class;
  readonly #maker: Maker<Item>;
  /** By index. A destroyed thing's handle stays until its index is used again. */
  readonly #items: (Item | undefined)[] = [];
  /** Those that have lost their index since the last step began, and during the one before: events may name them. */
  #retired = new Map<number, Item[]>();
  #older = new Map<number, Item[]>();

  constructor(world: World, name: Class, maker: Maker<Item>) {
    this.world = world;
    this.calls = callsOf(name);
    this.#name = name;
    this.#maker = maker;
  }

  contains(index: number, generation: number): boolean {
    const mark = m.mark();
    const found = this.calls.contains(this.calls.owner(this.world), m.takePair(index, generation));
    m.release(mark);
    return found !== 0;
  }

  /** The handle of an id. */
  get(index: number, generation: number): Item {
    const item = index < this.#items.length ? this.#items[index] : undefined;
    return item?.generation === generation ? item : this.#find(index, generation);
  }

  /** The handle of the id at an address. */
  read(p: number): Item {
    return this.get(m.I32[p >> 2]!, m.I32[(p + 4) >> 2]!);
  }

  readOrNull(p: number): Item | null {
    return m.U32[p >> 2] === 0 ? null : this.read(p);
  }

  /** Like `read`, for what has just been made. */
  adopt(p: number): Item {
    return this.#seat(new this.#maker(this, m.I32[p >> 2]!, m.I32[(p + 4) >> 2]!));
  }

  put(p: number, value: unknown, name: string): void {
    if (!(value instanceof this.#maker)) throw f.expected(name, `a ${this.#name}`, value);
    if (value.$world !== this.world) throw new f.Fault(name, " belongs to another world", "badId");
    m.U32[p >> 2] = value.index;
    m.U32[(p + 4) >> 2] = value.generation;
  }

  putOrNull(p: number, value: unknown, name: string): void {
    if (value === null || value === undefined) m.U32[p >> 2] = m.U32[(p + 4) >> 2] = 0;
    else this.put(p, value, name);
  }

  /** Before each step, forgets the handles that no event can name any more. */
  age(): void {
    if (this.#retired.size + this.#older.size === 0) return;
    const emptied = this.#older;
    emptied.clear();
    this.#older = this.#retired;
    this.#retired = emptied;
  }

  /** Copies the handles for a snapshot, so that what a restore brings back is the same object again. */
  save(into: unknown[]): void {
    for (let i = 0; i < this.#items.length; i++) into[i] = this.#items[i];
    if (into.length > this.#items.length) into.length = this.#items.length;
  }

  /** Follows the world to another state, with what `save` gave for that state, if anything. */
  restore(saved: readonly unknown[]): void {
    this.restores++;
    for (let i = 0; i < this.#items.length; i++) {
      const before = i < saved.length ? (saved[i] as Item | undefined) : undefined;
      if (this.#items[i] !== before && (before?.exists === true || this.#items[i]?.exists !== true))
        this.#items[i] = before;
    }
    this.#retired.clear();
    this.#older.clear();
  }

  #find(index: number, generation: number): Item {
    const among = (items: Map<number, Item[]>): Item | undefined =>
      items.get(index)?.find((it) => it.generation === generation);
    const known =
      this.#retired.size + this.#older.size === 0 ? undefined : (among(this.#retired) ?? among(this.#older));
    if (known) return known;
    const item = new this.#maker(this, index, generation);
    const isFree = index >= this.#items.length || this.#items[index] === undefined;
    if (isFree || this.contains(index, generation)) return this.#seat(item);
    this.#retire(item);
    return item;
  }

  #seat(item: Item): Item {
    // Filling the gap keeps the array dense, and so quick.
    while (this.#items.length <= item.index) this.#items.push(undefined);
    const earlier = this.#items[item.index];
    if (earlier) this.#retire(earlier);
    return (this.#items[item.index] = item);
  }

  #retire(item: Item): void {
    const others = this.#retired.get(item.index);
    if (others) others.push(item);
    else this.#retired.set(item.index, [item]);
  }
}
