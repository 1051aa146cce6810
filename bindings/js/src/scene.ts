// Scene files: a world, and a script of changes to it, in JSON.
import * as f from "./faults.ts";
import { SceneCalls } from "./generated/calls.ts";
import * as c from "./generated/exports.ts";
import type { Bytes } from "./values.ts";
import { World } from "./world.ts";

/** A world that was made from a scene file, with all five mechanics, the file's names and its script. */
export class Scene extends SceneCalls {
  private constructor(call: string) {
    let pointer = 0;
    const world = f.attempt(call, () =>
      World.$around(
        (def) => {
          pointer = c.ledge_scene_create(def);
          f.check();
          return c.ledge_scene_world(pointer);
        },
        () => {
          c.ledge_scene_destroy(pointer);
        },
      ),
    );
    super(world, pointer);
  }

  /** Makes one from a scene file's text, or from what `JSON.parse` made of that. The whole script is checked first. */
  static parse(file: string | object): Scene {
    return Scene.#open("Scene.parse", (scene) => {
      scene.$parse(typeof file === "object" ? JSON.stringify(file) : file);
    });
  }

  /** Makes one from what `save` returned, or from a `.ledge` file's contents. It continues bit for bit. */
  static resume(saved: Bytes): Scene {
    return Scene.#open("Scene.resume", (scene) => {
      scene.$resume(saved);
    });
  }

  static #open(call: string, fill: (scene: Scene) => void): Scene {
    const scene = new Scene(call);
    try {
      fill(scene);
    } catch (error) {
      scene.destroy();
      throw error;
    }
    return scene;
  }

  get world(): World {
    return this.$world;
  }

  /** Runs the script, then steps the world by `info.timeStep`. */
  step(): void {
    this.$world.$age();
    this.$step();
  }

  /** Frees it and its world. `world.destroy()` does the same. */
  destroy(): void {
    this.$world.destroy();
  }
}
