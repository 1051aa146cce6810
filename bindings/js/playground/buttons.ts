// The player's controls, from keys or the pad on a touch screen.

const CONTROLS = ["left", "right", "up", "down", "jump"] as const;
type Control = (typeof CONTROLS)[number];

const KEYS: Partial<Record<string, Control>> = {
  ArrowLeft: "left",
  KeyA: "left",
  ArrowRight: "right",
  KeyD: "right",
  ArrowUp: "up",
  KeyW: "up",
  ArrowDown: "down",
  KeyS: "down",
  Space: "jump",
};

/** Whether a key is meant for one of the page's own controls, or for the browser. */
export function isForPage(event: KeyboardEvent): boolean {
  const target = event.target as Element;
  return (
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    target.matches(event.code === "Space" ? "textarea, select, button" : "textarea, select, input")
  );
}

export class Buttons {
  /** What each key or finger holds. */
  readonly #held = new Map<string | number, Control>();
  /** Pressed since the last step, so that a tap between two steps still counts. */
  readonly #tapped = new Set<Control>();

  constructor(pad: HTMLElement) {
    addEventListener("keydown", (event) => {
      const control = KEYS[event.code];
      if (!control || isForPage(event)) return;
      event.preventDefault();
      this.#press(event.code, control);
    });
    addEventListener("keyup", (event) => this.#held.delete(event.code));
    addEventListener("blur", () => {
      this.#held.clear();
    });
    pad.onpointerdown = (event) => {
      const control = CONTROLS.find((name) => name === (event.target as HTMLElement).dataset.control);
      // The pad has no room for both, and up jumps wherever it does not climb.
      if (control) this.#press(event.pointerId, control === "jump" ? "up" : control);
    };
    pad.oncontextmenu = () => false;
    for (const type of ["pointerup", "pointercancel"] as const)
      addEventListener(type, (event) => this.#held.delete(event.pointerId));
  }

  read(): Record<Control, boolean> {
    const down = new Set([...this.#held.values(), ...this.#tapped]);
    this.#tapped.clear();
    return Object.fromEntries(CONTROLS.map((name) => [name, down.has(name)])) as Record<Control, boolean>;
  }

  #press(source: string | number, control: Control): void {
    this.#held.set(source, control);
    this.#tapped.add(control);
  }
}
