// Strings to and from C's.
import * as m from "./memory.ts";

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export function fromText(pointer: number): string {
  return pointer === 0 ? "" : decoder.decode(m.U8.subarray(pointer, m.U8.indexOf(0, pointer)));
}

/** Copies it into the scratch space. */
export function copyText(text: string): number {
  const bytes = encoder.encode(text);
  const pointer = m.take(bytes.length + 1);
  m.U8.set(bytes, pointer);
  m.U8[pointer + bytes.length] = 0;
  return pointer;
}
