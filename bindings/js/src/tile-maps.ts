// Makes tile maps from rows of characters, as in a scene file, or of numbers, as a renderer has them.
import { type ShapeRoles, giveRoles } from "./bodies.ts";
import * as f from "./faults.ts";
import type { Body, TileMap } from "./generated/calls.ts";
import { TileFlip, limits } from "./generated/enums.ts";
import type { TileInput, TileKindInput } from "./generated/structs.ts";
import { type Vec2Input, toFlag, toList, toObject } from "./values.ts";
import type { World } from "./world.ts";

/** One kind of tile. All its cells make one shape. */
export type NewTileKind = TileKindInput & ShapeRoles;

/** A character that stands for another's kind, mirrored or turned. */
export interface TileAlias {
  like: string;
  flipX?: boolean;
  flipY?: boolean;
  /** Swaps x and y, before the flips. */
  transpose?: boolean;
}

/** A new tile map. Its first row is the top one, and short rows are padded with empty cells. */
export type NewTileMap = (
  | {
      /** A "." or a space is empty, and any other character is a key of `kinds`. */
      rows: readonly string[];
      kinds: Readonly<Record<string, NewTileKind | TileAlias>>;
    }
  | {
      /** 0 is empty, and 1 is the first of `kinds`. */
      rows: readonly (ArrayLike<TileInput> & Iterable<TileInput> & object)[];
      kinds: readonly NewTileKind[];
    }
) & {
  /** Of a cell: its side, or its width and height. By default 1. */
  size?: number | Vec2Input;
  /** The map's corner of least x and y, in the body's frame. */
  origin?: Vec2Input;
  /** Whether later rows lie towards +y. By default they do if the world's gravity pointed that way. */
  yDown?: boolean;
};

const MAP_KEYS = ["rows", "kinds", "size", "origin", "yDown"];
const FLIPS: Record<string, number> = { flipX: TileFlip.x, flipY: TileFlip.y, transpose: TileFlip.transpose };

function tileOfAlias(symbol: string, alias: Record<string, unknown>, tiles: Map<unknown, TileInput>): TileInput {
  const { like, ...flips } = alias;
  const kind = tiles.get(like);
  if (typeof kind !== "number" || kind === 0) throw f.expected(`kinds.${symbol}.like`, "the key of a kind", like);
  let bits = 0;
  for (const [key, flip] of Object.entries(flips)) {
    if (!Object.hasOwn(FLIPS, key)) throw f.within(f.unknownKey(key, Object.keys(FLIPS)), `kinds.${symbol}`);
    bits |= toFlag(flip ?? false, `kinds.${symbol}.${key}`) * FLIPS[key]!;
  }
  return { kind, flips: bits };
}

/** Numbers the kinds in their order, and replaces each character by its tile. */
function decode(rows: readonly unknown[], legend: Record<string, unknown>): { kinds: unknown[]; grid: unknown[][] } {
  const tiles = new Map<unknown, TileInput>([
    [".", 0],
    [" ", 0],
  ]);
  const entries = Object.entries(legend).map(([symbol, kind]) => ({ symbol, kind: toObject(kind, `kinds.${symbol}`) }));
  const kinds: unknown[] = [];
  for (const { symbol, kind } of entries) {
    if (Array.from(symbol).length !== 1 || tiles.has(symbol))
      throw f.expected("kinds", 'one character but "." or a space', symbol);
    if (kind.like === undefined) tiles.set(symbol, kinds.push(kind));
  }
  for (const { symbol, kind } of entries)
    if (kind.like !== undefined) tiles.set(symbol, tileOfAlias(symbol, kind, tiles));
  const grid = rows.map((row, i) => {
    const name = `rows[${String(i)}]`;
    if (typeof row !== "string") throw f.expected(name, "a string", row);
    return Array.from(row, (symbol) => {
      const tile = tiles.get(symbol);
      if (tile === undefined) throw f.expected(name, "only the characters of kinds", symbol);
      return tile;
    });
  });
  return { kinds, grid };
}

function flatten(rows: readonly unknown[]): { columns: number; tiles: TileInput[] } {
  const lists = rows.map(
    (row, i) => (ArrayBuffer.isView(row) ? row : toList(row, `rows[${String(i)}]`)) as ArrayLike<TileInput>,
  );
  const columns = lists.reduce((most, row) => Math.max(most, row.length), 0);
  if (columns * lists.length > limits.tiles)
    throw new f.Fault("rows", ` has more than ${String(limits.tiles)} cells`, "overLimit");
  const tiles: TileInput[] = [];
  for (const row of lists) for (let i = 0; i < columns; i++) tiles.push(row[i] ?? 0);
  return { columns, tiles };
}

/** @internal */
export function createTileMap(w: World, body: Body, def: NewTileMap): TileMap {
  return f.attempt("World.createTileMap", () => {
    const stray = Object.keys(toObject(def, "")).find((key) => !MAP_KEYS.includes(key));
    if (stray !== undefined) throw f.unknownKey(stray, MAP_KEYS);
    const { size, origin, yDown } = def;
    const rows = toList(def.rows, "rows");
    const decoded = Array.isArray(def.kinds)
      ? { kinds: def.kinds as unknown[], grid: rows }
      : decode(rows, toObject(def.kinds, "kinds"));
    const kinds = decoded.kinds.map((kind) => toObject(kind, "kinds") as NewTileKind);
    const map = w.$createTileMap(body, {
      kinds: kinds.map((kind) => ({
        ...kind,
        ...(kind.area && { sensor: true }),
        oneWay: undefined,
        area: undefined,
        surface: undefined,
      })),
      grid: flatten(decoded.grid),
      cellSize: typeof size === "number" ? [size, size] : size,
      origin,
      yDown,
    });
    try {
      kinds.forEach((kind, i) => {
        giveRoles(w, map.shape(i + 1)!.$keep(kind.userData), kind);
      });
    } catch (error) {
      map.destroy();
      throw error;
    }
    return map;
  });
}
