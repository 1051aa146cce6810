// One run of a scene: its steps, its past, and what the visitor does to it.
import type { Body, Joint, PortalEnd, Scene, SceneInfo, Vec2 } from "ledge-physics";
import { convexOfCircle } from "ledge-physics";
import type { Buttons } from "./buttons.ts";
import { History } from "./history.ts";
import { type Source, checkSize, openScene } from "./source.ts";

/** Metres per second squared: the most that dragging gives a body. It is enough to pull a box from under a heap. */
const DRAG_ACCELERATION = 3000;
/** Metres. */
const SHOT_RANGE = 200;

export class Session {
  readonly source: Source;
  readonly scene: Scene;
  readonly info: SceneInfo;
  readonly history: History;
  /** Milliseconds that a step takes, smoothed. */
  stepTime = 0;
  #drag: Joint | undefined;
  /** The script moves the player until the visitor does. */
  #isSteered = false;
  #wasJumping = false;
  #wasDropping = false;
  #nextMouth: PortalEnd = "a";

  constructor(source: Source) {
    this.source = source;
    this.scene = openScene(source);
    this.info = this.scene.info;
    this.history = new History(this.scene.world);
  }

  destroy(): void {
    this.history.clear();
    this.scene.destroy();
  }

  get player(): Body | undefined {
    const body = this.info.player === "" ? null : this.scene.body(this.info.player);
    return body && this.scene.world.characters.contains(body) ? body : undefined;
  }

  /** Returns whether the player reached the goal in this step. */
  step(buttons: Buttons): boolean {
    const { scene, player } = this;
    if (player) this.#steer(player, buttons);
    const start = performance.now();
    scene.step();
    this.stepTime += (performance.now() - start - this.stepTime) / 16;
    checkSize(scene);
    this.history.record();
    const goal = player && scene.body(this.info.goal);
    if (goal)
      for (const { sensor, visitor } of scene.world.events.sensorBegin)
        if (sensor.body === goal && visitor.body === player) return true;
    return false;
  }

  rewind(index: number): void {
    this.release();
    this.history.rewind(index);
    // That state may have been saved in the middle of a drag.
    for (const joint of this.scene.world.joints) if (joint.userData === Session) joint.destroy();
  }

  #steer(player: Body, buttons: Buttons): void {
    const { characters, oneWays } = this.scene.world;
    const { left, right, up, down, jump } = buttons.read();
    this.#isSteered ||= left || right || up || down || jump;
    if (!this.#isSteered) return;
    characters.moveXY(player, [Number(right) - Number(left), Number(up) - Number(down)]);
    // Up jumps too, unless it is climbing or swimming.
    const isJumping = jump || (up && characters.state(player).mode === "walk");
    if (isJumping && !this.#wasJumping) characters.jump(player);
    if (!isJumping && this.#wasJumping) characters.releaseJump(player);
    if (down && !this.#wasDropping) oneWays.drop(player);
    this.#wasJumping = isJumping;
    this.#wasDropping = down;
  }

  /** Takes hold of the dynamic body nearest to a point, if one is within `reach`. */
  grab(point: Vec2, reach: number): boolean {
    const { world } = this.scene;
    const found = world.nearest(convexOfCircle({ center: point, radius: reach / 100 }), reach, {
      statics: false,
      kinematics: false,
    });
    if (!found || found.body.source !== found.body) return false;
    this.release();
    const maxForce = found.body.massProperties.mass * DRAG_ACCELERATION * world.unitsPerMeter;
    const anchor = found.distance.distance > 0 ? found.distance.pointB : point;
    this.#drag = world.createJoint({ type: "mouse", b: found.body, anchor, maxForce, userData: Session });
    return true;
  }

  dragTo(point: Vec2): void {
    if (this.#drag?.exists) this.#drag.setTarget({ position: point });
  }

  release(): void {
    if (this.#drag?.exists) this.#drag.destroy();
    this.#drag = undefined;
  }

  /** Shoots a mouth of the scene's portal gun, if it has one, from the player. Without `end`, the mouths take turns. */
  shoot(at: Vec2, end = this.#nextMouth): void {
    const { world } = this.scene;
    const [from, portal] = [this.player?.position, this.scene.portal(this.info.portalGun)];
    if (!from || !portal) return;
    const stretch = (SHOT_RANGE * world.unitsPerMeter) / Math.hypot(at.x - from.x, at.y - from.y);
    if (!Number.isFinite(stretch)) return;
    const to = { x: from.x + (at.x - from.x) * stretch, y: from.y + (at.y - from.y) * stretch };
    // A shot passes through one-way ledges, and decoration that collides with nothing.
    const hits = world.castRayAll({ from, to }, { kinematics: false, dynamics: false });
    const wall = hits.find(({ shape }) => !world.oneWays.contains(shape) && shape.filter.mask !== 0);
    const fit = wall && world.portals.fit(portal, end, wall, -1);
    if (fit?.misfit !== "none") return;
    world.portals.place(portal, end, fit.mouth);
    world.portals.setOpen(portal, true);
    this.#nextMouth = end === "a" ? "b" : "a";
  }
}
