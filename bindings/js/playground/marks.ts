// Draws what lies over the shapes: joints, portals' mouths and labels.
import type { Label, Scene, Vec2 } from "ledge-physics";
import type { Camera } from "./camera.ts";

const MOUTH_COLORS = { a: "#ff9f43", b: "#54a0ff" };
/** Beyond these a picture is a blur, and slow. */
const MAX_JOINTS = 3000;
const MAX_LABELS = 200;
const MAX_LABEL_LENGTH = 120;

export function drawMarks(pen: CanvasRenderingContext2D, scene: Scene, labels: readonly Label[], camera: Camera): void {
  const { world } = scene;
  const line = (from: Vec2, to: Vec2): void => {
    const [start, end] = [camera.toScreen(from), camera.toScreen(to)];
    pen.moveTo(start.x, start.y);
    pen.lineTo(end.x, end.y);
  };
  const density = pen.canvas.width / camera.width;
  const meter = camera.scale * world.unitsPerMeter;
  pen.reset();
  pen.scale(density, density);
  pen.lineCap = "round";

  pen.strokeStyle = "#e6ebf7b0";
  pen.lineWidth = 1.5;
  const point = (at: Vec2): void => {
    const { x, y } = camera.toScreen(at);
    pen.moveTo(x + 2, y);
    pen.arc(x, y, 2, 0, 2 * Math.PI);
  };
  if (world.stats().joints <= MAX_JOINTS) world.draw({ line, point }, { shapes: false, modules: false });
  pen.stroke();

  pen.lineWidth = Math.max(3, meter / 7);
  for (const portal of world.portals.all) {
    const def = world.portals.def(portal);
    for (const end of ["a", "b"] as const) {
      const {
        position: { x, y },
        angle,
      } = def[end];
      const half = { x: (-Math.sin(angle) * def.width) / 2, y: (Math.cos(angle) * def.width) / 2 };
      pen.strokeStyle = MOUTH_COLORS[end] + (def.open ? "" : "50");
      pen.beginPath();
      line({ x: x - half.x, y: y - half.y }, { x: x + half.x, y: y + half.y });
      pen.stroke();
    }
  }

  pen.fillStyle = "#b8c2e4";
  pen.font = `${String(Math.min(Math.max(meter * 0.45, 9), 16))}px system-ui, sans-serif`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  for (const { text, position } of labels.slice(0, MAX_LABELS)) {
    const { x, y } = camera.toScreen(position);
    pen.fillText(text.slice(0, MAX_LABEL_LENGTH), x, y);
  }
}
