// Steps of one length at any frame rate.
import { openContext } from "./callbacks.ts";
import * as f from "./faults.ts";
import { FixedStepCalls, WorldCalls } from "./generated/calls.ts";
import * as c from "./generated/exports.ts";
import { stepCallback } from "./hooks.ts";
import { pointerOf } from "./resource.ts";
import { toFloat, toFunction } from "./values.ts";
import type { World } from "./world.ts";

/** Turns the time of each frame into whole steps, so that the simulation does not depend on the frame rate. */
export class FixedStep extends FixedStepCalls {
  #step: ((dt: number) => void) | undefined;
  readonly #context: number;

  /**
   * It lasts as long as the world.
   * @param timeStep Seconds.
   * @param longestFrame Seconds. A frame counts for at most this, so that a stall is not followed by a flood of steps.
   */
  constructor(world: World, timeStep = 1 / 60, longestFrame = 1 / 4) {
    const pointer = f.attempt("FixedStep", () =>
      c.ledge_fixed_step_create(
        pointerOf(world, "world", WorldCalls),
        toFloat(timeStep, "timeStep"),
        toFloat(longestFrame, "longestFrame"),
      ),
    );
    super(world, pointer);
    world.$onDestroy.push(() => {
      c.ledge_fixed_step_destroy(pointer);
    });
    this.#context = openContext(world, (dt: number) => {
      if (this.#step) this.#step(dt);
      else world.step(dt);
    });
  }

  /**
   * Takes the steps that are due after a frame of `seconds`, and returns how many.
   * @param step Is called for each, and must step the world. Give the input before that and read the events after: a
   * frame may have several steps, and each one replaces the events.
   */
  advance(seconds: number, step?: (dt: number) => void): number {
    try {
      this.#step = step === undefined ? undefined : toFunction(step, "step");
      const count = c.ledge_fixed_step_advance_with(
        this.$self(),
        toFloat(seconds, "seconds"),
        stepCallback(),
        this.#context,
      );
      f.check();
      return count;
    } catch (error) {
      throw f.refusal(error, "FixedStep.advance");
    }
  }
}
