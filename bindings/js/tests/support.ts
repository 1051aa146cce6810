// What the tests share: the native command, the bundled scenes, a browser and a static server.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, readdirSync, rmSync, statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { basename, delimiter, extname, join, resolve } from "node:path";
import { type Browser, chromium } from "playwright-core";
import { SCENES, SOURCES } from "../scripts/paths.ts";

export function near(value: number, wanted: number, tolerance: number): void {
  assert.ok(
    Math.abs(value - wanted) <= tolerance,
    `${String(value)} is not within ${String(tolerance)} of ${String(wanted)}`,
  );
}

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "ledge-web-"));
  process.on("exit", () => {
    rmSync(folder, { recursive: true, force: true });
  });
  return folder;
}

/** Runs `ledge run`, and gives its hash. */
export function nativeHash(file: string, steps: number, ...flags: string[]): string {
  const command = process.env.LEDGE_NATIVE;
  assert.ok(command, "LEDGE_NATIVE names the native command");
  const report = execFileSync(command, ["run", file, "--json", "--steps", String(steps), ...flags], {
    maxBuffer: 1e8,
    encoding: "utf8",
  });
  return (JSON.parse(report) as { hash: string }).hash;
}

export const bundledScenes = [
  ...readdirSync(SCENES).map((name) => join(SCENES, name)),
  `${SOURCES}/playground/crowd.json`,
]
  .filter((file) => file.endsWith(".json"))
  .map((file) => ({ file, name: basename(file, ".json"), text: readFileSync(file, "utf8") }));

export function launch(): Promise<Browser> {
  const name = process.env.LEDGE_CHROMIUM ?? "chromium";
  const executablePath = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => resolve(folder, name))
    .find((file) => existsSync(file));
  assert.ok(executablePath, `${name} is on the path`);
  return chromium.launch({ executablePath, args: ["--disable-quic", "--enable-unsafe-swiftshader"] });
}

const TYPES: Partial<Record<string, string>> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** Serves a folder on this machine, with no header but each file's type and those that are given. Gives its address. */
export async function serve(folder: string, headers: Record<string, string> = {}): Promise<string> {
  const server = createServer((request, response) => {
    const file = join(folder, new URL(request.url ?? "", "http://localhost").pathname.replace(/\/$/, "/index.html"));
    if (statSync(file, { throwIfNoEntry: false })?.isFile())
      response
        .writeHead(200, { ...headers, "content-type": TYPES[extname(file)] ?? "text/plain" })
        .end(readFileSync(file));
    else response.writeHead(404).end();
  });
  await new Promise<void>((done) => server.listen(0, "127.0.0.1", done));
  server.unref();
  return `http://127.0.0.1:${String((server.address() as AddressInfo).port)}`;
}
