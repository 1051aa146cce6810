// WebAssembly's memory, and the scratch space through which a call's arguments and results pass.

// Growth replaces these views, so none may be kept across a call. Programs never see them.
export let U8 = new Uint8Array();
export let U16 = new Uint16Array();
export let I32 = new Int32Array();
export let U32 = new Uint32Array();
export let F32 = new Float32Array();
export let F64 = new Float64Array();

interface Heap {
  memory: WebAssembly.Memory;
  malloc(size: number): number;
  free(pointer: number): void;
}

/** Bytes. Nearly every call fits, and a larger one spills into the heap. */
const SCRATCH_SIZE = 1 << 16;
/** Bytes. The linker is given the same limit, which keeps every address a positive 32-bit integer. */
const HEAP_SIZE = 2 ** 31;

let heap: Heap | undefined;
let top = 0;
let end = 0;
/** For each block that did not fit: the value of `top` before it, and its address. */
const spills: { mark: number; pointer: number }[] = [];

export function renewViews(): void {
  if (!heap) return;
  const { buffer } = heap.memory;
  U8 = new Uint8Array(buffer);
  U16 = new Uint16Array(buffer);
  I32 = new Int32Array(buffer);
  U32 = new Uint32Array(buffer);
  F32 = new Float32Array(buffer);
  F64 = new Float64Array(buffer);
}

export function attach(exports: WebAssembly.Exports): void {
  heap = exports as unknown as Heap;
  renewViews();
  top = heap.malloc(SCRATCH_SIZE);
  end = top + SCRATCH_SIZE;
}

export function requireReady(): Heap {
  if (!heap) throw new Error("Ledge is not ready: call `await init()` first.");
  return heap;
}

function spill(size: number): number {
  const pointer = size < HEAP_SIZE ? requireReady().malloc(size) : 0;
  if (pointer === 0) throw new RangeError("Ledge's memory ran out.");
  spills.push({ mark: top, pointer });
  top += 8;
  return pointer;
}

/** Marks the scratch space, for `release`. A hook's calls nest inside the call that runs it. */
export function mark(): number {
  return top;
}

/** Room that lasts until `release`, aligned for any type. */
export function take(size: number): number {
  if (top + size >= end) return spill(size);
  const pointer = top;
  top += (size + 7) & ~7;
  return pointer;
}

/** Takes room for two words, such as an id's, and fills it. */
export function takePair(low: number, high: number): number {
  const pointer = take(8);
  U32[pointer >> 2] = low;
  U32[(pointer + 4) >> 2] = high;
  return pointer;
}

function freeSpills(to: number): void {
  for (let last = spills.at(-1); last && last.mark >= to; last = spills.at(-1)) {
    requireReady().free(last.pointer);
    spills.pop();
  }
}

export function release(to: number): void {
  top = to;
  if (spills.length > 0) freeSpills(to);
}
