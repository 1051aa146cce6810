// A short text can ask for millions of bodies, so a stranger's scene is tried in a worker before the page loads it.
import { MAX_TEXT_BYTES, TRIAL_TIME } from "./limits.ts";
import type { Source } from "./source.ts";

let worker: Worker | undefined;
let abandon: (() => void) | undefined;

/** Gives null if the scene will do, or else why not. It gives undefined if a later trial has taken its place. */
export function tryScene(source: Source): Promise<string | null | undefined> {
  abandon?.();
  if (typeof source === "string" && source.length > MAX_TEXT_BYTES) return Promise.resolve(tooLong(MAX_TEXT_BYTES));
  const running = (worker ??= new Worker(new URL("trial-worker.ts", import.meta.url), { type: "module" }));
  return new Promise((resolve) => {
    const finish = (verdict: string | null | undefined, keepWorker = false): void => {
      clearTimeout(timer);
      abandon = undefined;
      if (!keepWorker) {
        running.terminate();
        worker = undefined;
      }
      resolve(verdict);
    };
    const timer = setTimeout(() => {
      finish("The scene is too large for the playground: it takes too long to start.");
    }, TRIAL_TIME);
    abandon = () => {
      finish(undefined);
    };
    running.onmessage = ({ data }: MessageEvent<string | null>) => {
      finish(data, true);
    };
    running.onerror = () => {
      finish("The scene could not be checked.");
    };
    running.postMessage(source);
  });
}

export function tooLong(limit: number): string {
  return `The scene is too large: the playground takes ${String(limit / 1e6)} MB.`;
}
