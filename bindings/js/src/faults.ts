// Errors: the engine's, those of a program's values, and those that a hook throws.
import { type ErrorKind, namesOfErrorKind } from "./generated/enums.ts";
import * as c from "./generated/exports.ts";
import { ErrorLayout } from "./generated/layout.ts";
import * as m from "./memory.ts";
import { fromText } from "./text.ts";

/** A refused call, which had no effect. */
export class LedgeError extends Error {
  override readonly name = "LedgeError";
  readonly kind: ErrorKind;
  /** Such as "Body.setVelocity". */
  readonly call: string;
  /** Such as "velocity is not finite". */
  override readonly cause: string;

  constructor(kind: ErrorKind, call: string, cause: string) {
    super(`${call}: ${cause}`);
    this.kind = kind;
    this.call = call;
    this.cause = cause;
  }
}

/** A refusal on its way out, gathering the path of the value at fault. */
export class Fault extends Error {
  path: string;
  readonly kind: ErrorKind;

  constructor(path: string, message: string, kind: ErrorKind = "badValue") {
    super(message);
    this.path = path;
    this.kind = kind;
  }
}

export function within(error: unknown, name: string): unknown {
  if (error instanceof Fault && name !== "") {
    error.path = name + (error.path === "" || error.path.startsWith("[") ? "" : ".") + error.path;
  }
  return error;
}

export function withinItem(error: unknown, name: string, index: number): unknown {
  return within(error, `${name}[${String(index)}]`);
}

/** What a call throws for `error`. A program's own exception passes unchanged. */
export function refusal(error: unknown, call: string): unknown {
  return error instanceof Fault
    ? new LedgeError(error.kind, call, (error.path + error.message).replace(/^:? /, ""))
    : error;
}

/** Characters of a program's text that a message quotes. */
const QUOTED_LENGTH = 40;

export function expected(name: string, what: string, value: unknown): Fault {
  let found: string;
  if (typeof value === "string") found = JSON.stringify(value.slice(0, QUOTED_LENGTH));
  else if (Array.isArray(value)) found = `a list of ${String(value.length)}`;
  else if (typeof value === "function") found = "a function";
  else if (typeof value === "object" && value !== null) found = "an object";
  else found = String(value);
  return new Fault(name, `: expected ${what}, not ${found}`);
}

export function missing(key: string): Fault {
  return new Fault(key, " is required");
}

/** The Levenshtein distance. */
function editsBetween(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_, j) => j);
  for (let i = 0; i < from.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < to.length; j++)
      next.push(Math.min(row[j]! + (from[i] === to[j] ? 0 : 1), row[j + 1]! + 1, next[j]! + 1));
    row = next;
  }
  return row[to.length]!;
}

/** Edits. Two cover a pair of swapped letters. */
const SLIP = 2;

/** The one of `keys` that `key` may be a slip for. */
export function nearest(key: string, keys: readonly string[]): string | undefined {
  const plain = (name: string): string => name.slice(0, QUOTED_LENGTH).replaceAll("_", "").toLowerCase();
  const [best] = keys
    .map((name) => ({ name, edits: editsBetween(plain(key), plain(name)) }))
    .sort((a, b) => a.edits - b.edits);
  return best && best.edits <= Math.min(SLIP, key.length / 3) ? best.name : undefined;
}

export function unknownKey(key: string, keys: readonly string[]): Fault {
  const meant = nearest(key, keys);
  return new Fault(
    key,
    `: unknown key; ${meant === undefined ? `the keys are ${keys.join(", ")}` : `did you mean "${meant}"?`}`,
  );
}

export function readError(p: number): Fault {
  const kind = namesOfErrorKind[m.U8[p + ErrorLayout.kind]!] ?? "failure";
  const cause = fromText(m.U32[(p + ErrorLayout.cause) >> 2]!);
  // A cause starts with C's name for a member, except in a file, whose keys stay as they are.
  const camel = (name: string): string => name.replace(/_(.)/g, (_, next: string) => next.toUpperCase());
  return new Fault("", `: ${kind === "badData" ? cause : cause.replace(/^[\w.]+/, camel)}`, kind);
}

/** What the calls at one depth of hooks have of their own. */
interface Level {
  /** For the lists that C returns. */
  buffer: number;
  /** The first exception of a hook that the present call ran. */
  thrown: { error: unknown } | undefined;
  outer: Level | undefined;
  inner: Level | undefined;
}

const levelIn = (outer?: Level): Level => ({ buffer: 0, thrown: undefined, outer, inner: undefined });
let level = levelIn();
let errorAt = 0;

export function prepare(): void {
  errorAt = m.take(ErrorLayout.$size);
}

export function buffer(): number {
  return (level.buffer ||= c.ledge_buffer_create());
}

export function enterHook(): void {
  level = level.inner ??= levelIn(level);
}

/** An exception cannot pass through the engine, so it waits until the call that ran the hook is over. */
export function leaveHook(thrown: { error: unknown } | undefined): void {
  level = level.outer ?? level;
  level.thrown ??= thrown;
}

function fail(): never {
  const { thrown } = level;
  level.thrown = undefined;
  throw thrown ? thrown.error : readError(errorAt);
}

/** Throws if the last call of C was refused, or ran a hook that threw. */
export function check(): void {
  if (c.ledge_take_error(errorAt) !== 0 || level.thrown !== undefined) fail();
}

/** Runs a call that is too rare to be written out for speed, and frees the scratch space that it takes. */
export function attempt<Result>(call: string, work: () => Result): Result {
  m.requireReady();
  const mark = m.mark();
  try {
    const result = work();
    check();
    return result;
  } catch (error) {
    throw refusal(error, call);
  } finally {
    m.release(mark);
  }
}
