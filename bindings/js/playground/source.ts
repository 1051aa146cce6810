// What a scene is made from.
import { Scene } from "ledge-physics";
import { MAX_BODIES, MAX_PAIRS, MAX_PIECES } from "./limits.ts";

/** A scene file's text, or a saved scene. */
export type Source = string | ArrayBuffer;

export function openScene(source: Source): Scene {
  return typeof source === "string" ? Scene.parse(source) : Scene.resume(source);
}

/** Throws if the scene has outgrown the playground, as it may at any step of its script. */
export function checkSize(scene: Scene): void {
  const { bodies, pieces, pairs } = scene.world.stats();
  const counts = [
    [bodies, MAX_BODIES, "bodies"],
    [pieces, MAX_PIECES, "convex pieces"],
    [pairs, MAX_PAIRS, "overlapping pairs"],
  ] as const;
  for (const [count, most, what] of counts) {
    if (count <= most) continue;
    const cause = `The scene has ${count.toLocaleString("en")} ${what}, and the playground takes ${most.toLocaleString("en")}.`;
    throw new Error(cause, { cause });
  }
}
