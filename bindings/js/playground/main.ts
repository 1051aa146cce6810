// The playground: where scenes come from, and go to.
import { init } from "ledge-physics";
import { Editor } from "./editor.ts";
import { MAX_SAVED_BYTES, MAX_TEXT_BYTES } from "./limits.ts";
import { fragmentOf, textOf } from "./links.ts";
import { causeOf, element, tell } from "./page.ts";
import type { Source } from "./source.ts";
import { Stage } from "./stage.ts";
import { tooLong, tryScene } from "./trial.ts";

declare global {
  /** For the browser's console, where `playground.session.scene.world` is the live world. */
  var playground: Stage;
}

const FIRST_SCENE = "platformer";
const files = import.meta.glob<string>(["../../../tools/scenes/*.json", "./*.json"], {
  query: "?raw",
  import: "default",
  eager: true,
});
const bundled = new Map(Object.entries(files).map(([path, text]) => [/(\w+)\.json$/.exec(path)?.[1] ?? path, text]));

const picker = element("scenes", HTMLSelectElement);
const ownScene = Object.assign(new Option("Your scene", ""), { hidden: true });
const editor = new Editor((text) => {
  report(tryAndShow(text, true));
});
/** Counts the visitor's choices, so that a slow one cannot replace a later one. */
let choice = 0;

function report(work: Promise<void>): void {
  work.catch((error: unknown) => {
    tell(causeOf(error), "wrong");
  });
}

function showBundled(name: string): void {
  const text = bundled.get(name);
  if (text === undefined) throw new Error(`There is no scene named "${name.slice(0, 40)}".`);
  choice++;
  playground.show(text);
  editor.setText(text);
  picker.value = name;
}

async function tryAndShow(source: Source, isEdit = false): Promise<void> {
  const mine = ++choice;
  const problem = await tryScene(source);
  if (mine !== choice || problem === undefined) return;
  const text = typeof source === "string" ? source : undefined;
  if (problem !== null && text === undefined) throw new Error(problem);
  if (!isEdit) editor.setText(text);
  editor.setProblem(problem);
  if (problem === null) playground.show(source, { isEdit });
  else if (!isEdit) editor.reveal();
  ownScene.selected = true;
}

async function followLink(): Promise<void> {
  const link = new URLSearchParams(location.hash.slice(1));
  const digits = link.get("json");
  const name = link.get("scene") ?? FIRST_SCENE;
  // Something plays even if the link is bad.
  if (!playground.session && (digits !== null || !bundled.has(name))) showBundled(FIRST_SCENE);
  if (digits === null) showBundled(name);
  else await tryAndShow(await textOf(digits));
}

async function openFile(file: File | undefined): Promise<void> {
  if (!file) return;
  const isSaved = file.name.toLowerCase().endsWith(".ledge");
  const limit = isSaved ? MAX_SAVED_BYTES : MAX_TEXT_BYTES;
  if (file.size > limit) throw new Error(tooLong(limit));
  await tryAndShow(await (isSaved ? file.arrayBuffer() : file.text()));
}

async function share(): Promise<void> {
  const source = playground.session?.source;
  if (typeof source !== "string") throw new Error("A saved scene cannot be shared by link. Send its file.");
  const name = [...bundled].find(([, text]) => text === source)?.[0];
  history.replaceState(null, "", name === undefined ? await fragmentOf(source) : `#scene=${name}`);
  try {
    await navigator.clipboard.writeText(location.href);
    tell("The link is copied.");
  } catch {
    tell("The link is in the address bar.");
  }
}

async function start(): Promise<void> {
  await init();
  globalThis.playground = new Stage();
  const options = [...bundled].map(([name, text]) => new Option(/"title": "(.*)"/.exec(text)?.[1] ?? name, name));
  const rank = (option: HTMLOptionElement): string => (option.value === FIRST_SCENE ? "" : option.text);
  picker.append(...options.sort((a, b) => rank(a).localeCompare(rank(b))), ownScene);
  picker.onchange = () => {
    history.replaceState(null, "", `#scene=${picker.value}`);
    showBundled(picker.value);
  };

  const input = element("file", HTMLInputElement);
  element("open", HTMLButtonElement).onclick = () => {
    input.click();
  };
  input.onchange = () => {
    report(openFile(input.files?.[0]).finally(() => (input.value = "")));
  };
  document.body.ondragover = () => false;
  document.body.ondrop = (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    report(openFile(event.dataTransfer.files[0]));
  };
  element("share", HTMLButtonElement).onclick = () => {
    report(share());
  };
  addEventListener("hashchange", () => {
    report(followLink());
  });
  await followLink();
}

report(start());
