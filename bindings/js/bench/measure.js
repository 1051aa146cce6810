// The cases. Each gives microseconds for one operation.
import { ENGINES } from "./engines.js";

/** Milliseconds after which a slow engine's run is cut short. */
const PATIENCE = 700;
const STEPS = 120;
/** Milliseconds. CPU time comes in ticks that are too long for the short cases. */
const wallClock = () => performance.now();

function pyramid(world, base, left) {
  for (let row = 0; row < base; row++)
    for (let i = 0; i < base - row; i++) world.add(false, left + i + row / 2, row + 0.5, 1, 1);
}

function heap(world, columns, rows) {
  for (const x of [-1, columns + 1]) world.add(true, x, 50, 1, 100);
  for (let i = 0; i < columns * rows; i++) {
    const row = Math.floor(i / columns);
    world.add(false, (i % columns) + (row % 2) * 0.4, 0.5 + row * 0.95, 0.9, i % 3 === 0 ? 0.9 : 0);
  }
}

const SCENES = {
  pyramid: (world) => pyramid(world, 60, 0),
  pyramids: (world) => {
    for (let i = 0; i < 30; i++) pyramid(world, 10, 12 * i - 180);
  },
  heap: (world) => heap(world, 100, 20),
  net(world) {
    const side = 40;
    const knots = Array.from({ length: side * side }, (_, i) =>
      world.add(i < side && i % 13 === 0, i % side, 60 - Math.floor(i / side), 0.8),
    );
    knots.forEach((knot, i) => {
      if (i % side > 0) world.pin(knots[i - 1], knot, (i % side) - 0.5, 60 - Math.floor(i / side));
      if (i >= side) world.pin(knots[i - side], knot, i % side, 60.5 - Math.floor(i / side));
    });
  },
};

/** Repeats `work`, which returns its number of operations. */
function timed(clock, most, work) {
  const start = clock();
  let operations = 0;
  for (let i = 0; i < most && clock() - start < PATIENCE; i++) operations += work(i);
  return (1000 * (clock() - start)) / operations;
}

const grid = (world) => {
  for (let i = 0; i < 5000; i++) world.add(false, (i % 100) * 2, 2 + Math.floor(i / 100) * 2, 1, i % 2);
};
let sink = 0;

const CASES = {
  ...Object.fromEntries(
    Object.entries(SCENES).map(([name, fill]) => [
      `step: ${name}`,
      (world, clock) => {
        fill(world);
        world.step();
        return timed(clock, STEPS / 10, () => {
          for (let i = 0; i < 10; i++) world.step();
          return 10;
        });
      },
    ]),
  ),
  "create a body": (world) =>
    timed(wallClock, 1, () => {
      grid(world);
      return 5000;
    }),
  "read a pose"(world) {
    grid(world);
    world.step();
    return timed(wallClock, 20, () => {
      sink += world.poses();
      return 5000;
    });
  },
  "cast a ray"(world) {
    grid(world);
    world.step();
    return timed(wallClock, 100, (round) => {
      for (let i = 200 * round; i < 200 * (round + 1); i++) {
        const from = { x: ((i * 37) % 99) * 2 + 1, y: ((i * 11) % 49) * 2 + 3 };
        sink += world.ray(from, { x: from.x + 30 * Math.cos(i), y: from.y + 30 * Math.sin(i) });
      }
      return 200;
    });
  },
  "read an event"(world) {
    if (!world.events) return undefined;
    SCENES.heap(world);
    let [time, count] = [0, 0];
    for (let i = 0; i < STEPS; i++) {
      world.step();
      const start = wallClock();
      count += world.events();
      time += wallClock() - start;
    }
    return (1000 * time) / count;
  },
};

export const CASE_NAMES = Object.keys(CASES);
const makers = {};

/** One run of one case. `clock` times the steps, in milliseconds. */
export async function measure(engine, name, clock = wallClock) {
  const world = (makers[engine] ??= await ENGINES[engine]())(name === "read an event");
  world.add(true, 0, -1, 600, 2);
  const time = CASES[name](world, clock);
  world.destroy();
  if (!Number.isFinite(sink)) throw new Error(`${engine} gave a bad number in "${name}".`);
  return time;
}
