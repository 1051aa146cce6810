// Lets C call JavaScript.
import { enterHook, leaveHook } from "./faults.ts";
import type { World } from "./world.ts";

let table: WebAssembly.Table;

export function attach(exports: WebAssembly.Exports): void {
  table = exports.__indirect_function_table as WebAssembly.Table;
}

export function functionAt(pointer: number): (...values: number[]) => void {
  return table.get(pointer) as (...values: number[]) => void;
}

/** A table holds only WebAssembly's functions, so this passes one through a module that imports and exports it. */
function pointerTo(signature: string, call: (...values: number[]) => number): number {
  const types = (letters = ""): number[] => [
    letters.length,
    ...Array.from(letters, (letter) => (letter === "f" ? 0x7d : 0x7f)),
  ];
  const section = (id: number, entry: number[]): number[] => [id, entry.length + 1, 1, ...entry];
  const [parameters, result] = signature.split(":");
  const name = [1, "f".charCodeAt(0)];
  const bytes = new Uint8Array([
    ...[0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
    ...section(1, [0x60, ...types(parameters), ...types(result)]),
    ...section(2, [...name, ...name, 0, 0]),
    ...section(7, [...name, 0, 0]),
  ]);
  const pointer = table.grow(1);
  table.set(pointer, new WebAssembly.Instance(new WebAssembly.Module(bytes), { f: { f: call } }).exports.f);
  return pointer;
}

/** What C's `context` numbers stand for. */
const contexts: ({ world: World; target: unknown } | undefined)[] = [undefined];
const unused: number[] = [];

export function openContext(world: World, target: unknown): number {
  const context = unused.pop() ?? contexts.length;
  contexts[context] = { world, target };
  world.$contexts.add(context);
  return context;
}

export function closeContext(world: World, context: number): void {
  if (!world.$contexts.delete(context)) return;
  contexts[context] = undefined;
  unused.push(context);
}

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- Each callback knows what its contexts hold.
type Body = (target: any, world: World, a: number, b: number, c: number) => unknown;

/**
 * Returns a function that gives the pointer for C. C gets false if `body` returns that, and otherwise true; or
 * `onThrow`, if it throws.
 */
export function callback(signature: string, body: Body, onThrow = true): () => number {
  const call = (context: number, a: number, b: number, c: number): number => {
    const { world, target } = contexts[context]!;
    let thrown: { error: unknown } | undefined;
    enterHook();
    world.$hookDepth++;
    world.$revision++;
    try {
      return body(target, world, a, b, c) === false ? 0 : 1;
    } catch (error) {
      thrown = { error };
      return onThrow ? 1 : 0;
    } finally {
      world.$hookDepth--;
      world.$revision++;
      leaveHook(thrown);
    }
  };
  let pointer = 0;
  return () => (pointer ||= pointerTo(signature, call));
}
