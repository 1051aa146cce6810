// Tries a scene away from the page, which ends this worker if that takes too long.
import { type Scene, init } from "ledge-physics";
import { type Source, checkSize, openScene } from "./source.ts";

/** The first step finds the pairs, and the second solves them all. */
const STEPS = 2;

onmessage = async ({ data }: MessageEvent<Source>) => {
  let scene: Scene | undefined;
  try {
    await init();
    scene = openScene(data);
    for (let i = 0; i < STEPS; i++) {
      checkSize(scene);
      scene.step();
    }
    postMessage(null);
  } catch (error) {
    postMessage(error instanceof Error && typeof error.cause === "string" ? error.cause : String(error));
  } finally {
    scene?.destroy();
  }
};
