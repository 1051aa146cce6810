// The scene's text, with its error shown in place.
import { lineOf } from "./locate.ts";
import { element } from "./page.ts";

/** Milliseconds without a key, after which the text is tried. */
const TYPING_PAUSE = 400;

export class Editor {
  readonly #panel = element("editor", HTMLElement);
  readonly #toggle = element("edit", HTMLButtonElement);
  readonly #text = element("text", HTMLTextAreaElement);
  readonly #flaw = element("flaw", HTMLElement);
  readonly #problem = element("problem", HTMLButtonElement);
  #line: number | undefined;
  #timer = 0;

  constructor(onEdit: (text: string) => void) {
    this.#toggle.onclick = () => {
      this.#setOpen(this.#panel.hidden);
    };
    this.#text.onscroll = () => {
      this.#placeFlaw();
    };
    this.#problem.onclick = () => {
      this.reveal();
    };
    this.#text.oninput = () => {
      clearTimeout(this.#timer);
      this.#timer = window.setTimeout(() => {
        onEdit(this.#text.value);
      }, TYPING_PAUSE);
    };
  }

  /** Replaces the text. A saved scene has none to show. */
  setText(text: string | undefined): void {
    clearTimeout(this.#timer);
    this.#text.value = text ?? "";
    this.#text.scrollTop = 0;
    this.#text.placeholder = "This is a saved scene, which has no text to edit.";
    this.setProblem(null);
  }

  setProblem(cause: string | null): void {
    this.#line = cause === null ? undefined : lineOf(this.#text.value, cause);
    this.#problem.hidden = cause === null;
    this.#problem.textContent =
      this.#line === undefined ? cause : `Line ${String(this.#line)}: ${cause?.replace(/^line \d+: /, "") ?? ""}`;
    this.#text.ariaInvalid = String(cause !== null);
    this.#placeFlaw();
  }

  /** Opens the editor at the line at fault. */
  reveal(): void {
    this.#setOpen(true);
    if (this.#line !== undefined) this.#text.scrollTop = this.#topOf(this.#line) - this.#text.clientHeight / 2;
    this.#placeFlaw();
  }

  #setOpen(open: boolean): void {
    this.#panel.hidden = !open;
    this.#toggle.ariaExpanded = String(open);
  }

  #topOf(line: number): number {
    return (line - 1) * parseFloat(getComputedStyle(this.#text).lineHeight);
  }

  #placeFlaw(): void {
    this.#flaw.hidden = this.#line === undefined;
    if (this.#line !== undefined) this.#flaw.style.top = `${String(this.#topOf(this.#line) - this.#text.scrollTop)}px`;
  }
}
