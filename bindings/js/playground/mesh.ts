// Turns bodies' shapes into triangles, in their own frames.
import type { Body, Convex, Scene, Shape } from "ledge-physics";

/** x and y; the body's index; the colour, as four bytes; and for a disc, the place within it. */
export const VERTEX_WORDS = 6;
/** Sides of a half turn of a rounded corner. */
const ARC_SIDES = 10;
const LOOSE_COLORS = [0xf2b866, 0xe8896b, 0xf5d98b, 0x8fb8f0, 0xc79bf2, 0xeda3b8, 0xa5d6c0];
const SENSOR_ALPHA = 0x48;

/** The colours are those of the testbed. */
function colorOf(scene: Scene, drawn: Shape): number {
  const { world } = scene;
  const shape = drawn.source;
  const { body } = shape;
  const given = scene.color(shape);
  if (given !== null) return given;
  if (world.areas.contains(shape)) {
    const { density, drag } = world.areas.def(shape);
    return density > 0 ? 0x3d9bff : drag ? 0xbfeee0 : 0x8a6fd6;
  }
  if (shape.isSensor) return 0xffe27a;
  if (body.type === "kinematic") return 0x4fd1c5;
  if (world.oneWays.contains(shape)) return 0xb9a2ff;
  if (body.type === "static") return 0x56628c;
  return world.characters.contains(body) ? 0xff6b81 : LOOSE_COLORS[body.index % LOOSE_COLORS.length]!;
}

/** The corners of a piece with its rounding. */
function outlineOf({ points }: Convex, radius: number): number[] {
  if (radius === 0) return points.flatMap(({ x, y }) => [x, y]);
  return points.flatMap((point, i) => {
    const [before, after] = [points.at(i - 1)!, points[(i + 1) % points.length]!];
    const start = Math.atan2(before.x - point.x, point.y - before.y);
    const turn = (Math.atan2(point.x - after.x, after.y - point.y) - start + 2 * Math.PI) % (2 * Math.PI);
    const sides = Math.max(1, Math.ceil((turn / Math.PI) * ARC_SIDES));
    return Array.from({ length: sides + 1 }, (_, j) => start + (turn * j) / sides).flatMap((angle) => [
      point.x + radius * Math.cos(angle),
      point.y + radius * Math.sin(angle),
    ]);
  });
}

export class Mesh {
  words = new Float32Array(1024);
  count = 0;
  #bits = new Uint32Array(this.words.buffer);
  readonly #pieces: Convex[] = [];

  /** Adds those of a body's shapes that are sensors, or those that are not. `line` is the width of a segment. */
  add(scene: Scene, body: Body, sensors: boolean, line: number): void {
    for (const shape of body.shapes) {
      if (shape.isSensor !== sensors || scene.world.portals.ownsShape(shape)) continue;
      const color = (colorOf(scene, shape) << 8) | (sensors ? SENSOR_ALPHA : 0xff);
      for (const piece of shape.getLocalPieces(this.#pieces)) {
        if (piece.points.length === 1) this.#addDisc(piece, body.index, color);
        else
          this.#addFan(
            outlineOf(piece, piece.points.length === 2 ? Math.max(piece.radius, line / 2) : piece.radius),
            body.index,
            color,
          );
      }
    }
  }

  /** A square, of which the shader keeps the disc. */
  #addDisc({ points, radius }: Convex, body: number, color: number): void {
    const { x, y } = points[0]!;
    for (const [u, v] of [
      [-1, -1],
      [1, -1],
      [1, 1],
      [-1, -1],
      [1, 1],
      [-1, 1],
    ] as const) {
      this.#addVertex(x + u * radius, y + v * radius, body, color, u, v);
    }
  }

  #addFan(outline: number[], body: number, color: number): void {
    for (let i = 2; i + 2 < outline.length; i += 2) {
      for (const at of [0, i, i + 2]) this.#addVertex(outline[at]!, outline[at + 1]!, body, color, 0, 0);
    }
  }

  #addVertex(x: number, y: number, body: number, color: number, u: number, v: number): void {
    const at = VERTEX_WORDS * this.count++;
    if (at + VERTEX_WORDS > this.words.length) {
      const bits = new Uint32Array(2 * this.words.length);
      bits.set(this.#bits);
      this.#bits = bits;
      this.words = new Float32Array(bits.buffer);
    }
    this.words[at] = x;
    this.words[at + 1] = y;
    this.words[at + 2] = body;
    this.#bits[at + 3] = color;
    this.words[at + 4] = u;
    this.words[at + 5] = v;
  }
}
