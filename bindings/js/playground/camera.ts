// What part of the world the stage shows.
import type { Aabb, Scene, Vec2 } from "ledge-physics";

/** The share of its distance that the camera keeps from the player after a second. */
const LAG = 0.02;
/** How far the visitor may zoom in or out from the first view. */
const ZOOM_RANGE = 200;
/** CSS pixels for a metre, below which a player is hard to see. A phone shows less of the level instead. */
const PLAYING_SCALE = 30;

function boundsOf(scene: Scene): Aabb {
  const meter = scene.world.unitsPerMeter;
  const all = scene.bodies.map((body) => body.bounds);
  const edge = (side: "lower" | "upper", axis: "x" | "y"): number =>
    side === "lower"
      ? all.reduce((least, box) => Math.min(least, box.lower[axis]), 0) - 2 * meter
      : all.reduce((most, box) => Math.max(most, box.upper[axis]), 0) + 2 * meter;
  return {
    lower: { x: edge("lower", "x"), y: edge("lower", "y") },
    upper: { x: edge("upper", "x"), y: edge("upper", "y") },
  };
}

export class Camera {
  /** The point in the middle of the stage. */
  readonly center: Vec2 = { x: 0, y: 0 };
  /** Of the stage, in CSS pixels. */
  width = 1;
  height = 1;
  /** 1 if the world's y points down the screen, or else -1. */
  down = -1;
  #size: Vec2 = { x: 1, y: 1 };
  #leastScale = 0;
  #zoom = 1;

  /** CSS pixels for a unit of length. */
  get scale(): number {
    return this.#zoom * Math.max(this.#leastScale, Math.min(this.width / this.#size.x, this.height / this.#size.y));
  }

  frame(scene: Scene): void {
    const { view, yDown, player } = scene.info;
    const { lower, upper } = view ?? boundsOf(scene);
    const meter = scene.world.unitsPerMeter;
    this.center.x = (lower.x + upper.x) / 2;
    this.center.y = (lower.y + upper.y) / 2;
    this.#size = { x: Math.max(upper.x - lower.x, meter), y: Math.max(upper.y - lower.y, meter) };
    this.#leastScale = player === "" ? 0 : PLAYING_SCALE / meter;
    this.#zoom = 1;
    this.down = yDown ? 1 : -1;
  }

  follow(target: Vec2, seconds: number): void {
    const share = 1 - LAG ** seconds;
    // A platformer's action is above the player more than below.
    const lift = (-this.down * this.height) / this.scale / 10;
    this.center.x += (target.x - this.center.x) * share;
    this.center.y += (target.y + lift - this.center.y) * share;
  }

  toWorld({ x, y }: Vec2): Vec2 {
    return {
      x: this.center.x + (x - this.width / 2) / this.scale,
      y: this.center.y + (this.down * (y - this.height / 2)) / this.scale,
    };
  }

  toScreen({ x, y }: Vec2): Vec2 {
    return {
      x: this.width / 2 + (x - this.center.x) * this.scale,
      y: this.height / 2 + this.down * (y - this.center.y) * this.scale,
    };
  }

  /** Moves the world point under `from` to `to`, and zooms about it. */
  drag(from: Vec2, to: Vec2, zoom = 1): void {
    const held = this.toWorld(from);
    this.#zoom = Math.min(Math.max(this.#zoom * zoom, 1 / ZOOM_RANGE), ZOOM_RANGE);
    const now = this.toWorld(to);
    this.center.x += held.x - now.x;
    this.center.y += held.y - now.y;
  }
}
