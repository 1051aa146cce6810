// Runs and shows one session at a time, with the controls below it.
import { Buttons, isForPage } from "./buttons.ts";
import { Camera } from "./camera.ts";
import { listenForGestures } from "./gestures.ts";
import { drawMarks } from "./marks.ts";
import { causeOf, element, tell } from "./page.ts";
import { Painter } from "./painter.ts";
import { Session } from "./session.ts";
import type { Source } from "./source.ts";

/** Milliseconds of a frame after which no more steps are begun. A scene that needs more runs in slow motion. */
const FRAME_BUDGET = 12;
/** Milliseconds. A step that takes longer pauses the scene, or the page would hardly answer. */
const SLOWEST_STEP = 2000;
/** Milliseconds between two updates of the figures. */
const FIGURES_TIME = 500;

export class Stage {
  session: Session | undefined;
  readonly camera = new Camera();
  readonly #shapes = element("shapes", HTMLCanvasElement);
  readonly #marks = element("marks", HTMLCanvasElement);
  readonly #pause = element("pause", HTMLButtonElement);
  readonly #timeline = element("timeline", HTMLInputElement);
  readonly #figures = element("figures", HTMLOutputElement);
  readonly #pad = element("pad", HTMLElement);
  readonly #painter = new Painter(this.#shapes);
  readonly #buttons = new Buttons(this.#pad);
  #isPaused = false;
  #lastFrame = 0;
  /** Seconds that are due to be simulated. */
  #owed = 0;
  #counted = { since: 0, steps: 0 };

  constructor() {
    listenForGestures(this.#marks, this.camera, () => this.session);
    const toggle = (): void => {
      this.#setPaused(!this.#isPaused);
    };
    const restart = (): void => {
      if (this.session) this.show(this.session.source);
    };
    this.#pause.onclick = (event) => {
      toggle();
      this.#giveKeysBack(event);
    };
    element("restart", HTMLButtonElement).onclick = (event) => {
      restart();
      this.#giveKeysBack(event);
    };
    this.#timeline.oninput = () => {
      this.#setPaused(true);
      this.session?.rewind(this.#timeline.valueAsNumber);
      this.#painter.forget();
    };
    addEventListener("keydown", (event) => {
      if (isForPage(event) || event.repeat) return;
      if (event.code === "KeyP") toggle();
      if (event.code === "KeyR") restart();
    });
    requestAnimationFrame(this.#frame);
  }

  /** Starts a scene. An edit keeps the view, so that its effect can be seen. */
  show(source: Source, { isEdit = false } = {}): void {
    const session = new Session(source);
    const { title, description, view } = session.info;
    const keepsView = isEdit && JSON.stringify(view) === JSON.stringify(this.session?.info.view) && view !== null;
    this.session?.destroy();
    this.session = session;
    if (!keepsView) this.camera.frame(session.scene);
    this.#painter.forget();
    this.#setPaused(false);
    this.#pad.hidden = !session.player;
    element("title", HTMLElement).textContent = title || "Untitled scene";
    element("description", HTMLElement).textContent = description;
    const hasGun = session.info.portalGun !== "" && session.player !== undefined;
    tell(hasGun && !isEdit && matchMedia("(pointer: coarse)").matches ? "Tap a wall to shoot a portal." : "");
    if (!isEdit) this.#marks.focus();
  }

  /** After a click, space should jump and not press the button again. */
  #giveKeysBack(click: MouseEvent): void {
    if (click.detail > 0) this.#marks.focus();
  }

  #setPaused(isPaused: boolean): void {
    this.#isPaused = isPaused;
    this.#owed = 0;
    this.#pause.ariaLabel = isPaused ? "Play" : "Pause";
  }

  readonly #frame = (now: number): void => {
    requestAnimationFrame(this.#frame);
    const seconds = (now - this.#lastFrame) / 1000;
    this.#lastFrame = now;
    const { session } = this;
    if (!session) return;
    try {
      if (!this.#isPaused) this.#advance(session, seconds);
    } catch (error) {
      this.#setPaused(true);
      tell(causeOf(error), "wrong");
    }
    const position = session.player?.position;
    if (position) this.camera.follow(position, seconds);
    this.#draw(session);
    this.#report(session, now);
  };

  #advance(session: Session, seconds: number): void {
    const { timeStep } = session.info;
    const start = performance.now();
    // Rounding to the nearest step gives exactly one in each frame of a display that runs at the scene's rate.
    for (this.#owed += seconds; this.#owed > timeStep / 2; this.#owed -= timeStep) {
      if (performance.now() - start > FRAME_BUDGET) {
        this.#owed = 0;
        break;
      }
      if (session.step(this.#buttons))
        tell(`You reached the goal in ${(session.scene.world.stepCount * timeStep).toFixed(1)} seconds.`);
      this.#painter.follow(session.scene);
      this.#counted.steps++;
    }
    if (performance.now() - start > SLOWEST_STEP)
      throw new Error("The scene is paused, because its steps take too long.");
  }

  #draw({ scene, info }: Session): void {
    this.camera.width = Math.max(1, this.#marks.clientWidth);
    this.camera.height = Math.max(1, this.#marks.clientHeight);
    // More than two pixels for a CSS pixel cost much, and show little.
    const density = Math.min(devicePixelRatio, 2);
    const [width, height] = [Math.round(this.camera.width * density), Math.round(this.camera.height * density)];
    for (const canvas of [this.#shapes, this.#marks]) {
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    }
    this.#painter.draw(scene, this.camera);
    drawMarks(this.#marks.getContext("2d")!, scene, info.labels, this.camera);
  }

  #report({ scene, history, stepTime }: Session, now: number): void {
    this.#timeline.max = String(history.length - 1);
    this.#timeline.valueAsNumber = history.at;
    const elapsed = now - this.#counted.since;
    if (elapsed < FIGURES_TIME) return;
    const count = scene.world.stats().bodies;
    const bodies = `${count.toLocaleString("en")} ${count === 1 ? "body" : "bodies"}`;
    const pace = `${stepTime.toFixed(stepTime < 1 ? 2 : 1)} ms a step · ${((1000 * this.#counted.steps) / elapsed).toFixed(0)} steps/s`;
    this.#figures.value = `${bodies} · ${this.#isPaused ? `paused at step ${String(scene.world.stepCount)}` : pace}`;
    this.#counted = { since: now, steps: 0 };
  }
}
