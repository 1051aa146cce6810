// Finds the place in a scene's text that the engine's error names.

/** Comments, strings, punctuation, and any other value. */
const TOKENS = /\/\/.*|\/\*[^]*?\*\/|"(?:[^"\\\n]|\\.)*"|[{}[\],:]|[^\s{}[\],:"/]+/g;

/** The offset of the longest key path, such as `bodies[3].shapes[0]`, that `cause` starts with. */
function offsetOfPath(text: string, cause: string): number | undefined {
  const open: { path: string; index: number | undefined }[] = [];
  let path = "";
  let previous = "";
  let best: { offset: number; length: number } | undefined;
  for (const { 0: token, index: offset } of text.matchAll(TOKENS)) {
    if (token.startsWith("/")) continue;
    const inner = open.at(-1);
    if (token === "}" || token === "]") {
      open.pop();
    } else if (inner && ["{", "[", ","].includes(previous)) {
      path =
        inner.index === undefined
          ? `${inner.path}.${token.slice(1, -1)}`.replace(/^\./, "")
          : `${inner.path}[${String(inner.index++)}]`;
      const isNamed = cause.startsWith(path) && /^[.[:\s]/.test(cause.slice(path.length));
      if (isNamed && path.length >= (best?.length ?? 0)) best = { offset, length: path.length };
    }
    if (token === "{" || token === "[") open.push({ path, index: token === "[" ? 0 : undefined });
    previous = token;
  }
  return best?.offset;
}

/** The line at fault, from 1. */
export function lineOf(text: string, cause: string): number | undefined {
  const line = /^line (\d+)/.exec(cause)?.[1];
  if (line !== undefined) return Number(line);
  const offset = offsetOfPath(text, cause);
  return offset === undefined ? undefined : text.slice(0, offset).split("\n").length;
}
