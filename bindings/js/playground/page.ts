// The page's elements, and its one line of news.

export function element<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`The page lacks #${id}.`);
  return found;
}

/** What a visitor is told of an error. */
export function causeOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return typeof error.cause === "string" ? error.cause : error.message;
}

/** Milliseconds for which good news is shown. Bad news stays until something else happens. */
const NEWS_TIME = 4000;
const notice = element("notice", HTMLElement);
let timer = 0;

export function tell(text: string, tone: "good" | "wrong" = "good"): void {
  notice.textContent = text;
  notice.className = tone;
  notice.hidden = text === "";
  clearTimeout(timer);
  if (tone === "good") timer = window.setTimeout(() => (notice.hidden = true), NEWS_TIME);
}
