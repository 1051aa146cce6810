// A module's part of a save: tables of rows, which files keep by their names, or plain bytes.
import * as f from "./faults.ts";
import { type Body, ReaderCalls, WriterCalls } from "./generated/calls.ts";
import { type ColumnType, namesOfColumnType } from "./generated/enums.ts";
import * as c from "./generated/exports.ts";
import { ColumnLayout } from "./generated/layout.ts";
import * as m from "./memory.ts";
import * as v from "./values.ts";
import type { World } from "./world.ts";

interface Values {
  bool: boolean;
  int32: number;
  uint32: number;
  float32: number;
  float64: number;
  body: Body | null;
}

/** The name and type of each column of a table, such as `{ coins: "int32", holder: "body" }`. */
export type Columns = Readonly<Record<string, keyof Values>>;
/** One row of such a table. */
export type Row<Of extends Columns> = { -readonly [Name in keyof Of]: Values[Of[Name]] };

interface Form {
  /** C's columns for it: the ending of the name, the type, the offset and the width. */
  parts: [string, ColumnType, number, number][];
  put(w: World, p: number, value: unknown, name: string): unknown;
  read(w: World, p: number): unknown;
}

/** Bytes. Each column gets room for the widest. */
const SLOT = 8;

const FORMS: Record<keyof Values, Form> = {
  bool: {
    parts: [["", "flag", 0, 1]],
    put: (_, p, x, name) => (m.U8[p] = v.toFlag(x, name)),
    read: (_, p) => m.U8[p] !== 0,
  },
  int32: {
    parts: [["", "integer", 0, 4]],
    put: (_, p, x, name) => (m.I32[p >> 2] = v.toInt32(x, name)),
    read: (_, p) => m.I32[p >> 2],
  },
  uint32: {
    parts: [["", "natural", 0, 4]],
    put: (_, p, x, name) => (m.U32[p >> 2] = v.toUint32(x, name)),
    read: (_, p) => m.U32[p >> 2],
  },
  float32: {
    parts: [["", "real", 0, 4]],
    put: (_, p, x, name) => (m.F32[p >> 2] = v.toFloat(x, name)),
    read: (_, p) => v.fromFloat(m.F32[p >> 2]!),
  },
  float64: {
    parts: [["", "real", 0, 8]],
    put: (_, p, x, name) => (m.F64[p >> 3] = toNumber(x, name)),
    read: (_, p) => m.F64[p >> 3],
  },
  body: {
    parts: [
      [".index", "natural", 0, 4],
      [".generation", "generation", 4, 4],
    ],
    put: (w, p, x, name) => {
      w.$bodies.putOrNull(p, x, name);
    },
    read: (w, p) => w.$bodies.readOrNull(p),
  },
};

function toNumber(value: unknown, name: string): number {
  if (typeof value !== "number") throw f.expected(name, "a number", value);
  return value;
}

function formsOf(columns: Columns): [string, Form][] {
  return Object.entries(v.toObject(columns, "columns")).map(([name, type]) => {
    v.toEnum(TYPE_NAMES, type, `columns.${name}`);
    return [name, FORMS[type as keyof Values]];
  });
}

function takeZeros(size: number): number {
  const p = m.take(size);
  m.U8.fill(0, p, p + size);
  return p;
}

const TYPE_NAMES = Object.keys(FORMS);
/** C's description of each table that has been used. A program has few, and snapshots refer to them, so none is freed. */
const described = new Map<string, number>();

function describe(columns: Columns): number {
  const key = JSON.stringify(columns);
  let pointer = described.get(key);
  if (pointer !== undefined) return pointer;
  const forms = formsOf(columns);
  const parts = forms.flatMap(([name, form], i) =>
    form.parts.map(([ending, type, offset, width]) => ({
      name: name + ending,
      type,
      offset: SLOT * i + offset,
      width,
    })),
  );
  const list = m.take(parts.length * ColumnLayout.$size);
  parts.forEach(({ name, type, offset, width }, i) => {
    const p = list + i * ColumnLayout.$size;
    v.putPointer(p + ColumnLayout.name, v.toText(name, "columns"));
    m.U8[p + ColumnLayout.type] = v.toEnum(namesOfColumnType, type, "columns");
    v.putUint64(p + ColumnLayout.offset, offset);
    v.putUint64(p + ColumnLayout.width, width);
  });
  pointer = c.ledge_columns_create(takeZeros(SLOT * forms.length), SLOT * forms.length, list, parts.length);
  f.check();
  described.set(key, pointer);
  return pointer;
}

/** Takes a module's state. It lasts until the hook returns. */
export class Writer extends WriterCalls {
  /** Writes a table. Old files still load after it gains or loses a column. Each table needs a different name. */
  writeRows<const Of extends Columns>(name: string, columns: Of, rows: readonly Row<Of>[]): void {
    f.attempt("Writer.writeRows", () => {
      const forms = formsOf(columns);
      const p = takeZeros(SLOT * forms.length * v.toList(rows, "rows").length);
      rows.forEach((row, i) => {
        const path = `rows[${String(i)}]`;
        forms.forEach(([key, form], j) =>
          form.put(this.$world, p + SLOT * (i * forms.length + j), v.toObject(row, path)[key], `${path}.${key}`),
        );
      });
      c.ledge_writer_write_rows(this.$self(), v.toText(name, "name"), describe(columns), p, rows.length);
    });
  }
}

/** Reads back what a `Writer` wrote. It lasts until the hook returns. */
export class Reader extends ReaderCalls {
  /** A table's rows; none if it was not written. A column that it lacks is zero, false or null. */
  readRows<const Of extends Columns>(name: string, columns: Of): Row<Of>[] {
    return f.attempt("Reader.readRows", () => {
      const forms = formsOf(columns);
      const length = this.rowCount(name);
      const p = takeZeros(SLOT * forms.length * length);
      if (c.ledge_reader_read_rows(this.$self(), v.toText(name, "name"), describe(columns), p, length) === 0) {
        f.check();
        throw new f.Fault("", `: a saved value of "${name}" does not fit its column`, "badData");
      }
      const rowAt = (at: number): unknown =>
        Object.fromEntries(forms.map(([key, form], j) => [key, form.read(this.$world, at + SLOT * j)]));
      return Array.from({ length }, (_, i) => rowAt(p + SLOT * forms.length * i) as Row<Of>);
    });
  }

  /** The next `size` plain bytes. */
  readBytes(size: number): Uint8Array<ArrayBuffer> {
    return f.attempt("Reader.readBytes", () => {
      const p = m.take(v.toUint32(size, "size"));
      if (c.ledge_reader_read_bytes(this.$self(), p, size) === 0)
        throw new f.Fault("", ": the saved bytes ran out", "badData");
      return m.U8.slice(p, p + size);
    });
  }
}
