// Prints the least time of a few runs of each case and engine, and how far the median was above it.
//
//   node main.js [node|chromium] [ENGINE...]
import { SOURCES } from "../scripts/paths.ts";
import { launch, serve } from "../tests/support.ts";
import { ENGINES } from "./engines.js";
import { CASE_NAMES, measure } from "./measure.js";

const RUNS = Number(process.env.LEDGE_RUNS ?? 5);
const [place, ...named] = process.argv.slice(2);
const engines = named.length > 0 ? named : Object.keys(ENGINES);

async function compare(title, run) {
  console.log(`\n${title}: microseconds\n\n| Case | ${engines.join(" | ")} |\n${"|---".repeat(engines.length + 1)}|`);
  for (const name of CASE_NAMES) {
    const times = engines.map(() => []);
    // They take turns, so that a busy moment slows all alike.
    for (let i = 0; i < RUNS; i++) for (const [j, engine] of engines.entries()) times[j].push(await run(engine, name));
    const cells = times.map((all) => {
      const [least, median] = [all.sort((a, b) => a - b)[0], all[RUNS >> 1]];
      return least === undefined
        ? ""
        : `${String(Number(least.toPrecision(3)))} (+${(100 * (median / least - 1)).toFixed(0)}%)`;
    });
    console.log(`| ${name} | ${cells.join(" | ")} |`);
  }
}

if (place !== "chromium") {
  const cpuTime = () => Object.values(process.threadCpuUsage()).reduce((sum, part) => sum + part) / 1000;
  await compare(`Node ${process.versions.node}, steps in CPU time`, (engine, name) => measure(engine, name, cpuTime));
}
if (place !== "node") {
  const browser = await launch();
  const page = await browser.newPage();
  const isolation = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };
  await page.goto(`${await serve(SOURCES, isolation)}/bench/package.json`);
  const inPage = async ([engine, name]) => (await import("/bench/measure.js")).measure(engine, name);
  await compare(`Chromium ${browser.version()}, wall time`, (...task) => page.evaluate(inPage, task));
  await browser.close();
}
process.exit(); // Box2D's threads would keep it running.
