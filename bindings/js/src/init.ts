// Starts the WebAssembly.
import * as callbacks from "./callbacks.ts";
import { prepare } from "./faults.ts";
import * as c from "./generated/exports.ts";
import * as m from "./memory.ts";
import { fromText } from "./text.ts";

/** In base 64. scripts/pack.ts fills it in. */
declare const PACKED_WASM: string;

/** The code is inside this module, gzipped, so that no bundler or server has a second file to find. */
async function unpack(): Promise<ArrayBuffer> {
  const text = atob(PACKED_WASM);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/** WASI's error for a file that is not open. Errors are thrown, so nothing needs to be printed. */
const BAD_FILE = 8;

const system = {
  fd_close: () => BAD_FILE,
  fd_seek: () => BAD_FILE,
  fd_write: () => BAD_FILE,
  /** Only the profiler asks. */
  clock_time_get: (_clock: number, _precision: bigint, out: number) => {
    const nanoseconds = performance.now() * 1e6;
    m.U32[out >> 2] = nanoseconds;
    m.U32[(out + 4) >> 2] = nanoseconds / 2 ** 32;
    return 0;
  },
};

async function start(): Promise<void> {
  const imports = { wasi_snapshot_preview1: system, env: { emscripten_notify_memory_growth: m.renewViews } };
  const { exports } = (await WebAssembly.instantiate(await unpack(), imports)).instance;
  (exports._initialize as () => void)();
  c.bind(exports);
  m.attach(exports);
  callbacks.attach(exports);
  prepare();
}

let started: Promise<void> | undefined;

/** Gets Ledge ready. Await it before anything else; further calls cost nothing. */
export function init(): Promise<void> {
  return (started ??= start());
}

/** The version of the engine, such as "1.2.3". */
export function version(): string {
  m.requireReady();
  return fromText(c.ledge_version());
}
