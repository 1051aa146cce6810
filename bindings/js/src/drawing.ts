// Drawing a world with any renderer.
import { callback, closeContext, functionAt, openContext } from "./callbacks.ts";
import * as f from "./faults.ts";
import type { Shape } from "./generated/calls.ts";
import { type DrawRole, namesOfDrawRole } from "./generated/enums.ts";
import * as c from "./generated/exports.ts";
import { ConvexLayout, DebugDrawLayout as L, DrawOptionsLayout } from "./generated/layout.ts";
import * as s from "./generated/structs.ts";
import * as m from "./memory.ts";
import { Resource } from "./resource.ts";
import { type Vec2, type Vec2Input, putPointer, putVec2, readVec2, toEnum, toObject } from "./values.ts";
import type { World } from "./world.ts";

/** Receives a picture of the world, in world coordinates. It must not change the world. */
export interface DebugDraw {
  /** One filled convex piece. A module's may have no shape. */
  piece?(piece: s.Convex, role: DrawRole, shape: Shape | null): void;
  /** A thin line. */
  line?(from: Vec2, to: Vec2, role: DrawRole): void;
  /** A dot. */
  point?(at: Vec2, role: DrawRole): void;
}

const CALLBACKS = {
  piece: callback(L.piece.signature, (to: DebugDraw, w, piece, role, shape) =>
    to.piece?.(s.readConvex(w, piece), namesOfDrawRole[role]!, w.$shapes.readOrNull(shape)),
  ),
  line: callback(L.line.signature, (to: DebugDraw, _, a, b, role) =>
    to.line?.(readVec2(a), readVec2(b), namesOfDrawRole[role]!),
  ),
  point: callback(L.point.signature, (to: DebugDraw, _, at, role) => to.point?.(readVec2(at), namesOfDrawRole[role]!)),
};

/** @internal */
export function draw(w: World, target: DebugDraw, options: s.DrawOptions): void {
  toObject(target, "draw");
  const [drawAt, optionsAt] = [m.take(L.$size), m.take(DrawOptionsLayout.$size)];
  for (const key of ["piece", "line", "point"] as const)
    putPointer(drawAt + L[key].offset, target[key] ? CALLBACKS[key]() : 0);
  s.startDrawOptions(optionsAt);
  s.putDrawOptions(w, optionsAt, options, "options");
  const world = w.$self();
  const context = openContext(w, target);
  putPointer(drawAt + L.context, context);
  c.ledge_world_draw(world, drawAt, optionsAt);
  closeContext(w, context);
}

/** What a module draws with. It lasts until the hook returns. */
export class Pen extends Resource {
  piece(piece: s.ConvexInput, role: DrawRole = "module", shape?: Shape): void {
    f.attempt("Pen.piece", () => {
      const [pieceAt, shapeAt] = [m.take(ConvexLayout.$size), m.take(8)];
      s.startConvex(pieceAt);
      s.putConvex(this.$world, pieceAt, piece, "piece");
      this.$world.$shapes.putOrNull(shapeAt, shape, "shape");
      this.#call(L.piece.offset, pieceAt, toEnum(namesOfDrawRole, role, "role"), shapeAt);
    });
  }

  line(from: Vec2Input, to: Vec2Input, role: DrawRole = "module"): void {
    f.attempt("Pen.line", () => {
      this.#call(L.line.offset, takeVec2(from, "from"), takeVec2(to, "to"), toEnum(namesOfDrawRole, role, "role"));
    });
  }

  point(at: Vec2Input, role: DrawRole = "module"): void {
    f.attempt("Pen.point", () => {
      this.#call(L.point.offset, takeVec2(at, "at"), toEnum(namesOfDrawRole, role, "role"));
    });
  }

  #call(offset: number, ...values: number[]): void {
    const p = this.$self();
    functionAt(m.I32[(p + offset) >> 2]!)(m.I32[(p + L.context) >> 2]!, ...values);
  }
}

function takeVec2(value: Vec2Input, name: string): number {
  const p = m.take(8);
  putVec2(p, value, name);
  return p;
}
