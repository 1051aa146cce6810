// What a mouse or fingers do on the stage: drag a body, shoot a portal, pan and zoom.
import type { Vec2 } from "ledge-physics";
import type { Camera } from "./camera.ts";
import type { Session } from "./session.ts";

/** CSS pixels. How far from a body a finger still grabs it; a mouse gets a quarter. */
const FINGER_REACH = 16;
/** CSS pixels. A press that moves less is a click. */
const CLICK_SLOP = 6;
/** Of the wheel, for a zoom by e. */
const WHEEL_PIXELS = 500;

const distance = (a: Vec2, b: Vec2): number => Math.hypot(a.x - b.x, a.y - b.y);

export function listenForGestures(stage: HTMLElement, camera: Camera, session: () => Session | undefined): void {
  const pointers = new Map<number, { start: Vec2; last: Vec2; isDragging: boolean }>();
  const placeOf = (event: MouseEvent): Vec2 => ({ x: event.offsetX, y: event.offsetY });

  stage.onpointerdown = (event) => {
    const at = placeOf(event);
    const reach = (event.pointerType === "touch" ? FINGER_REACH : FINGER_REACH / 4) / camera.scale;
    const isDragging = pointers.size === 0 && event.button === 0 && session()?.grab(camera.toWorld(at), reach) === true;
    if (pointers.size > 0) session()?.release();
    for (const other of pointers.values()) other.isDragging = false;
    pointers.set(event.pointerId, { start: at, last: at, isDragging });
    stage.setPointerCapture(event.pointerId);
  };

  stage.onpointermove = (event) => {
    const pointer = pointers.get(event.pointerId);
    if (!pointer) return;
    const at = placeOf(event);
    const other = [...pointers.values()].find((it) => it !== pointer)?.last;
    if (pointer.isDragging) session()?.dragTo(camera.toWorld(at));
    else if (other) camera.drag(other, other, (distance(at, other) + 1) / (distance(pointer.last, other) + 1));
    else camera.drag(pointer.last, at);
    pointer.last = at;
  };

  stage.onpointerup = stage.onpointercancel = (event) => {
    const pointer = pointers.get(event.pointerId);
    pointers.delete(event.pointerId);
    if (pointer?.isDragging) {
      session()?.release();
    } else if (
      pointer &&
      event.type === "pointerup" &&
      pointers.size === 0 &&
      distance(pointer.start, pointer.last) < CLICK_SLOP
    ) {
      session()?.shoot(
        camera.toWorld(pointer.last),
        event.pointerType === "touch" ? undefined : event.button === 0 ? "a" : "b",
      );
    }
  };

  stage.oncontextmenu = () => false;
  const zoom = (event: WheelEvent): void => {
    event.preventDefault();
    camera.drag(placeOf(event), placeOf(event), Math.exp(-event.deltaY / WHEEL_PIXELS));
  };
  stage.addEventListener("wheel", zoom, { passive: false });
}
