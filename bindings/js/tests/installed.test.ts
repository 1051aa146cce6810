// The tarball, installed in an empty folder: each setting, the native results, and the manual's examples.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";
import type * as Ledge from "ledge-physics";
import { build, createServer } from "vite";
import { BUILD, ROOT, SOURCES } from "../scripts/paths.ts";
import { bundledScenes, launch, nativeHash, scratchFolder, serve } from "./support.ts";

const folder = scratchFolder();
const write = (name: string, text: string | Uint8Array): string => {
  writeFileSync(`${folder}/${name}`, text);
  return `${folder}/${name}`;
};
const node = (...words: string[]): string =>
  execFileSync(process.execPath, words, { cwd: folder, encoding: "utf8" }).trim();
const page = (script: string): string => `<link rel="icon" href="data:,"><script type="module">${script}</script>`;

write("package.json", '{"type": "module"}');
const tarball = readdirSync(BUILD).find((name) => name.endsWith(".tgz")) ?? "";
execFileSync("npm", ["install", "--offline", "--no-audit", "--loglevel=error", `${BUILD}/${tarball}`], { cwd: folder });
symlinkSync(`${SOURCES}/node_modules/pixi.js`, `${folder}/node_modules/pixi.js`);

const examples = [...readFileSync(`${ROOT}/docs/javascript.md`, "utf8").matchAll(/^```js\n([^]*?)^```/gm)].map(
  ([, code]) => code ?? "",
);
const first = examples[0] ?? "";
const PLAIN = "/node_modules/ledge-physics/ledge.js";
const inWorker = (code: string): string =>
  code.replace("console.log(ball.position.y, world.hash())", "postMessage(`${ball.position.y} ${world.hash()}`)");
const WORKER =
  'new Worker(new URL("./worker.js", import.meta.url), { type: "module" }).onmessage = ({ data }) => console.log(data);';

const scene = write("ball.json", '{"version": 1, "bodies": [{"position": [0, 5], "shapes": [{"circle": 0.5}]}]}');
const wanted = new RegExp(`^4\\.99\\d+ ${nativeHash(scene, 1)}$`);
const [browser, site] = await Promise.all([launch(), serve(folder)]);
after(() => browser.close());

/** The first lines that a page prints. */
async function printed(address: string, count = 1): Promise<string[]> {
  const tab = await browser.newPage();
  const lines: string[] = [];
  await new Promise((resolve, reject) => {
    tab.on("pageerror", reject);
    tab.on("console", (line) => {
      if (line.type() === "error") reject(new Error(line.text()));
      if (line.type() === "log" && lines.push(line.text()) === count) resolve(lines);
    });
    tab.goto(address).catch(reject);
  }).finally(() => tab.close());
  return lines;
}

const SLOW = { timeout: 200_000 };

test("the first example runs in Node, and in a worker there", () => {
  assert.match(node(write("first.js", first)), wanted);
  assert.match(
    node(write("threads.js", 'import { Worker } from "node:worker_threads"; new Worker("./first.js");')),
    wanted,
  );
});

test("it runs from a plain script, and in a worker", SLOW, async () => {
  write("worker.js", inWorker(first).replace("ledge-physics", PLAIN));
  write("plain.html", page(first.replace("ledge-physics", PLAIN) + WORKER));
  for (const line of await printed(`${site}/plain.html`, 2)) assert.match(line, wanted);
});

test("it runs under Vite's build and server, with no configuration", SLOW, async () => {
  write("worker.js", inWorker(first).replace(/(import .*)([^]*)/, "$1 void (async () => { $2 })();"));
  write("index.html", page('import "./main.js";'));
  write("main.js", first + WORKER);
  await build({ root: folder, logLevel: "error" });
  for (const line of await printed(await serve(`${folder}/dist`), 2)) assert.match(line, wanted);
  const server = await (
    await createServer({ root: folder, logLevel: "error", server: { host: "127.0.0.1" } })
  ).listen();
  const lines = await printed(server.resolvedUrls?.local[0] ?? "", 2).finally(() => server.close());
  for (const line of lines) assert.match(line, wanted);
});

/** Steps. A crowd is cut short, after its bodies have met. */
const CROWD_STEPS = 90;
const CROWD = 2000;

/** Runs in Node and in the browser. With `saved`, it goes on from there. */
async function play({ from, text, saved, steps }: { from: string; text?: string; saved?: number[]; steps: number }) {
  const { Scene, init } = (await import(from)) as typeof Ledge;
  await init();
  const run = saved ? Scene.resume(new Uint8Array(saved)) : Scene.parse(text ?? "");
  for (let i = 0; i < steps; i++) run.step();
  const { bodies } = run.world.stats();
  const result = {
    hash: run.world.hash(),
    bodies,
    length: run.info.steps,
    saved: bodies < 2000 ? [...run.save()] : [],
  };
  run.destroy();
  return result;
}

test("every bundled scene gives the native hash, and its saves go on in both directions", SLOW, async () => {
  const tab = await browser.newPage();
  await tab.goto(`${site}/package.json`);
  for (const { file, name, text } of bundledScenes) {
    const { bodies, length } = await play({ from: folder + PLAIN, text, steps: 0 });
    const steps = bodies < CROWD ? length : CROWD_STEPS;
    const hash = nativeHash(file, steps);
    assert.equal((await play({ from: folder + PLAIN, text, steps })).hash, hash, `${name} in Node`);
    assert.equal((await tab.evaluate(play, { from: PLAIN, text, steps })).hash, hash, `${name} in Chromium`);
    if (bodies >= CROWD) continue;

    const half = Math.floor(steps / 2);
    nativeHash(file, half, "--save", `${folder}/native.ledge`);
    const saved = [...readFileSync(`${folder}/native.ledge`)];
    assert.equal(
      (await tab.evaluate(play, { from: PLAIN, saved, steps: steps - half })).hash,
      hash,
      `${name}, saved natively`,
    );
    const fromBrowser = (await tab.evaluate(play, { from: PLAIN, text, steps: half })).saved;
    assert.equal(
      nativeHash(write("browser.ledge", new Uint8Array(fromBrowser)), steps - half),
      hash,
      `${name}, saved in Chromium`,
    );
  }
  await tab.close();
});

/** An example that does not start Ledge follows one that does. */
const whole = (code: string): string =>
  code.includes("await init()")
    ? code
    : `import { FixedStep, Scene, World, init } from "ledge-physics";\nawait init();\n${code}`;
const withoutPixi = examples.slice(1).filter((code) => !code.includes("pixi.js"));

test("the manual's examples print what they say, and have no type error", SLOW, () => {
  const files = withoutPixi.map((code, i) => {
    const file = write(`example${String(i)}.js`, whole(code));
    const promised = [...code.matchAll(/console\.log\(.*\); \/\/ (.*)/g)].map(([, line]) => line);
    assert.ok(promised.length > 0);
    assert.deepEqual(node(file).split("\n"), promised);
    return write(`example${String(i)}.ts`, whole(code));
  });
  const options = [
    "--noEmit",
    "--strict",
    "--noImplicitAny",
    "false",
    "--skipDefaultLibCheck",
    "--module",
    "nodenext",
    "--target",
    "es2022",
  ];
  node(`${SOURCES}/node_modules/typescript/bin/tsc`, ...options, ...files);
});

test("the manual's PixiJS example moves its sprites", SLOW, async () => {
  const code = examples.find((it) => it.includes("pixi.js")) ?? "";
  const check = "app.ticker.add(() => { if (app.stage.children.at(-1).y > 100) console.log('fell'); });";
  const map = { imports: { "ledge-physics": PLAIN, "pixi.js": "/node_modules/pixi.js/dist/pixi.min.mjs" } };
  write("pixi.html", `<script type="importmap">${JSON.stringify(map)}</script><body>${page(code + check)}`);
  assert.equal((await printed(`${site}/pixi.html`))[0], "fell");
});
