// Checks a program's plain values, and carries them to and from memory. Each `name` is for errors.
import { Fault, expected } from "./faults.ts";
import * as m from "./memory.ts";
import { copyText } from "./text.ts";

export { fromText } from "./text.ts";

/** A point or a vector, in the world's length unit. */
export interface Vec2 {
  x: number;
  y: number;
}

/** Any object with an `x` and a `y`, such as a renderer's point, or the list `[x, y]`. */
export type Vec2Input = Readonly<Vec2> | readonly [x: number, y: number];

/** 64 bits. A negative number has all its high bits set, so -1 is every bit. Bits from 53 up need a `bigint`. */
export type Bits = number | bigint;

export type Bytes = ArrayBufferView | ArrayBuffer;

/** The largest float, which C uses for "no limit". JavaScript uses `Infinity`. */
const UNLIMITED = 3.4028234663852886e38;
const WORD = 2 ** 32;

/** @internal */
export function toFloat(value: unknown, name: string): number {
  if (typeof value !== "number") throw expected(name, "a number", value);
  return Math.min(Math.max(value, -UNLIMITED), UNLIMITED);
}

/** @internal */
export function fromFloat(value: number): number {
  return Math.abs(value) === UNLIMITED ? value * Infinity : value;
}

/** @internal */
export function toFlag(value: unknown, name: string): number {
  if (typeof value !== "boolean") throw expected(name, "true or false", value);
  return value ? 1 : 0;
}

function toInteger(value: unknown, name: string, least: number, most: number): number {
  if (typeof value === "number" && Number.isInteger(value) && value >= least && value <= most) return value;
  throw expected(name, `a whole number from ${String(least)} to ${String(most)}`, value);
}

/** @internal */
export const toInt32 = (value: unknown, name: string): number => toInteger(value, name, -WORD / 2, WORD / 2 - 1);
/** @internal */
export const toUint32 = (value: unknown, name: string): number => toInteger(value, name, 0, WORD - 1);
/** @internal */
export const toUint16 = (value: unknown, name: string): number => toInteger(value, name, 0, 0xffff);

/** @internal */
export function toBits(value: unknown, name: string): Bits {
  if (typeof value === "bigint" ? value >= -(2n ** 63n) && value < 2n ** 64n : Number.isSafeInteger(value))
    return value as Bits;
  throw expected(name, "a whole number, or a bigint of 64 bits", value);
}

/** Whether the engine can keep this user data itself. @internal */
export function isStorable(value: unknown): value is Bits {
  return typeof value === "bigint"
    ? value >= 0n && value < 2n ** 64n
    : Number.isSafeInteger(value) && (value as number) >= 0;
}

/** @internal */
export function toUserData(value: unknown): Bits {
  return isStorable(value) ? value : 0;
}

/** @internal */
export function putUint64(p: number, value: Bits): void {
  m.U32[p >> 2] = typeof value === "number" ? value : Number(BigInt.asUintN(32, value));
  m.U32[(p + 4) >> 2] = typeof value === "number" ? Math.floor(value / WORD) : Number(value >> 32n);
}

/** @internal */
export function readCount(p: number): number {
  return m.U32[(p + 4) >> 2]! * WORD + m.U32[p >> 2]!;
}

/** A number where that is exact. @internal */
export function readUint64(p: number): Bits {
  const value = readCount(p);
  return Number.isSafeInteger(value) ? value : (BigInt(m.U32[(p + 4) >> 2]!) << 32n) | BigInt(m.U32[p >> 2]!);
}

/** @internal */
export function readBits(p: number): Bits {
  const signed = m.I32[(p + 4) >> 2]! * WORD + m.U32[p >> 2]!;
  return Number.isSafeInteger(signed) ? signed : readUint64(p);
}

const numbersOfEnums = new Map<Record<number, string>, Map<unknown, number>>();

/** @internal */
export function toEnum(names: Record<number, string>, value: unknown, name: string): number {
  let numbers = numbersOfEnums.get(names);
  if (!numbers) {
    numbers = new Map(Object.entries(names).map(([number, word]) => [word, Number(number)]));
    numbersOfEnums.set(names, numbers);
  }
  const number = numbers.get(value);
  if (number === undefined) throw expected(name, `one of "${Object.values(names).join('", "')}"`, value);
  return number;
}

/** @internal */
export function toText(value: unknown, name: string): number {
  if (typeof value !== "string") throw expected(name, "a string", value);
  if (value.includes("\0")) throw new Fault(name, " has a null character");
  return copyText(value);
}

/** @internal */
export function putPointer(p: number, pointer: number): void {
  m.U32[p >> 2] = pointer;
}

/** @internal */
export function toObject(value: unknown, name: string): Record<string, unknown> {
  if (typeof value !== "object" || value === null || Array.isArray(value)) throw expected(name, "an object", value);
  return value as Record<string, unknown>;
}

/** @internal */
export function toList(value: unknown, name: string, most = 0): readonly unknown[] {
  if (!Array.isArray(value)) throw expected(name, "a list", value);
  if (most > 0 && value.length > most) throw expected(name, `a list of at most ${String(most)}`, value);
  return value;
}

/** @internal */
export function toPair(value: unknown, name: string): readonly unknown[] {
  if (!Array.isArray(value) || value.length !== 2) throw expected(name, "a list of two", value);
  return value;
}

/** @internal */
export function toFunction<Call>(value: Call, name: string): Call {
  if (typeof value !== "function") throw expected(name, "a function", value);
  return value;
}

/** @internal */
export function putVec2(p: number, value: unknown, name: string): void {
  if (Array.isArray(value)) {
    if (value.length !== 2 || typeof value[0] !== "number" || typeof value[1] !== "number") throw notVec2(value, name);
    m.F32[p >> 2] = value[0];
    m.F32[(p + 4) >> 2] = value[1];
  } else {
    if (typeof value !== "object" || value === null) throw notVec2(value, name);
    const { x, y } = value as Partial<Vec2>;
    if (typeof x !== "number" || typeof y !== "number") throw notVec2(value, name);
    m.F32[p >> 2] = x;
    m.F32[(p + 4) >> 2] = y;
  }
}

const notVec2 = (value: unknown, name: string): Fault => expected(name, "numbers as {x, y} or [x, y]", value);

/** @internal */
export function readVec2(p: number, out?: Partial<Vec2> | null): Vec2 {
  if (!out) return { x: m.F32[p >> 2]!, y: m.F32[(p + 4) >> 2]! };
  out.x = m.F32[p >> 2]!;
  out.y = m.F32[(p + 4) >> 2]!;
  return out as Vec2;
}

/** @internal */
export function toBytes(value: unknown, name: string): Uint8Array {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  throw expected(name, "a typed array or an ArrayBuffer", value);
}

/** Copies them into the scratch space. @internal */
export function copyIn(bytes: Uint8Array): number {
  const pointer = m.take(bytes.length);
  m.U8.set(bytes, pointer);
  return pointer;
}

/** Copies the bytes of a pointer and a count. @internal */
export function readBytes(p: number): Uint8Array<ArrayBuffer> {
  const start = m.U32[p >> 2]!;
  return m.U8.slice(start, start + m.U32[(p + 4) >> 2]!);
}
