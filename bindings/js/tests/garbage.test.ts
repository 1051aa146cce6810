// A game's usual frame makes no garbage, once the JavaScript engine has compiled it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { GCProfiler, getHeapStatistics } from "node:v8";
import { type Hit, World, init } from "ledge-physics";

await init();

test("input, a step, events, poses, a ray and a snapshot allocate nothing", () => {
  const world = new World();
  world.createBody({ type: "static", position: [0, -1], shapes: [{ box: [100, 2] }] });
  const hero = world.createBody({ position: [-9, 1], shapes: [{ box: [1, 2] }], character: {} });
  for (let i = 0; i < 4; i++)
    world.createBody({
      position: [i, 0.3 + i / 50],
      shapes: [{ circle: 0.25, restitution: 1 }],
      userData: { hits: 0 },
    });
  const [position, state, hit] = [hero.getPosition(), world.characters.state(hero), {} as Hit];
  const ray = { from: { x: 0.5, y: 5.5 }, to: { x: 0.5, y: -5.5 } };
  const snapshot = world.save();
  const sums = new Float64Array(2);

  function frame(i: number): void {
    world.characters.move(hero, i & 32 ? 1 : -1);
    world.step(1 / 60);
    for (const { a, b } of world.events.contactBegin) if (a.body.userData ?? b.body.userData) sums[0]!++;
    const { count, poses } = world.movedBodies();
    for (let j = 0; j < count; j++) sums[1]! += poses[3 * j]!;
    sums[1]! += hero.getPosition(position).x + world.castRay(ray, undefined, hit)!.fraction;
    if (world.characters.state(hero, state).grounded) sums[1]!++;
    world.save(snapshot);
    // The balls never rest.
    if (i % 64 === 0) world.movedBodies().body(1).setVelocity(kick);
  }

  const kick = { x: 0, y: 2.5 };
  const FRAMES = 4000;
  /** Bytes a frame. The least object takes 16, and measuring takes a few hundred in all. */
  const NOTHING = 2;
  const rounds: number[] = [];
  while (rounds.length < 20 && !(rounds.at(-1)! < NOTHING)) {
    const profiler = new GCProfiler();
    profiler.start();
    sums[0] = 0;
    const before = getHeapStatistics().used_heap_size;
    for (let i = 0; i < FRAMES; i++) frame(i);
    const grown = getHeapStatistics().used_heap_size - before;
    rounds.push(profiler.stop().statistics.length > 0 ? Infinity : grown / FRAMES);
  }
  assert.ok(sums[0]! > 10, "there were events");
  assert.ok(rounds.at(-1)! < NOTHING, `bytes a frame: ${rounds.join(", ")}`);
});
