// Hooks, modules and drawing.
import assert from "node:assert/strict";
import { test } from "node:test";
import { type Body, type Contact, type ModuleDef, World, init } from "ledge-physics";

await init();

function crateOnGround(): { world: World; crate: Body } {
  const world = new World({ idSeed: 1 });
  world.createBody({ type: "static", position: [0, -1], shapes: [{ box: [100, 2] }] });
  return {
    world,
    crate: world.createBody({ position: [0, 0.5], velocity: [3, 0], shapes: [{ box: [1, 1], preSolve: true }] }),
  };
}

test("a hook's exception comes after a whole step, and does not disturb other hooks", () => {
  const [{ world, crate }, calm] = [crateOnGround(), crateOnGround()];
  const failure = new Error("mine");
  const seen: number[] = [];
  const remove = world.onPreSolve(() => {
    throw failure;
  });
  world.onAfterStep(() => seen.push(crate.position.x));
  assert.throws(
    () => {
      world.step(1 / 60);
    },
    (error) => error === failure,
  );
  remove();
  world.step(1 / 60);
  for (let i = 0; i < 2; i++) calm.world.step(1 / 60);
  assert.equal(world.hash(), calm.world.hash());
  assert.equal(seen.length, 2);
});

test("a hook edits its contact, and is refused what it may not do", () => {
  const { world, crate } = crateOnGround();
  let kept: Contact | undefined;
  world.onPreSolve((contact) => {
    kept = contact;
    contact.setFriction(0);
    assert.throws(() => world.createBody(), { kind: "wrongMoment" });
    assert.throws(
      () => {
        world.destroy();
      },
      { kind: "wrongMoment" },
    );
  });
  for (let i = 0; i < 30; i++) world.step(1 / 60);
  assert.ok(crate.velocity.x > 2.99);
  assert.throws(() => kept?.normal, /lasts only until the hook/);
});

test("a list of events that is kept follows steps, hooks and restores", () => {
  const { world } = crateOnGround();
  const { contactBegin } = world.events;
  const empty = world.save();
  const lengths: number[] = [];
  world.onBeforeStep(() => lengths.push(contactBegin.length));
  world.step(1 / 60);
  lengths.push(contactBegin.length);
  world.restore(empty);
  assert.deepEqual([...lengths, contactBegin.length], [0, 1, 0]);
});

test("a hook may remove itself", () => {
  const { world } = crateOnGround();
  let calls = 0;
  const remove = world.onBeforeStep(() => {
    calls++;
    remove();
  });
  for (let i = 0; i < 3; i++) world.step(1 / 60);
  assert.equal(calls, 1);
});

test("a module's state is in snapshots and files", () => {
  const COLUMNS = { steps: "int32", holder: "body" } as const;
  const scoreboard = (): ModuleDef & { rows: { steps: number; holder: Body | null }[] } => ({
    name: "score",
    rows: [{ steps: 0, holder: null }],
    afterStep() {
      this.rows[0]!.steps++;
    },
    save(writer) {
      writer.writeRows("score", COLUMNS, this.rows);
    },
    restore(reader) {
      this.rows = reader.readRows("score", COLUMNS);
    },
  });
  const [{ world, crate }, score, copy, copied] = [crateOnGround(), scoreboard(), new World(), scoreboard()];
  world.addModule(score);
  score.rows[0]!.holder = crate;
  world.step(1 / 60);
  const snapshot = world.save();
  world.step(1 / 60);
  world.restore(snapshot);
  assert.deepEqual([score.rows[0]?.steps, score.rows[0]?.holder], [1, crate]);
  assert.throws(() => {
    copy.load(snapshot.bytes());
  }, /score/);
  copy.addModule(copied);
  copy.load(snapshot.bytes());
  assert.equal(copied.rows[0]?.holder?.position.x, crate.position.x);
  assert.throws(
    () =>
      world.addModule({
        name: "slip",
        afterstep() {
          return 0;
        },
      } as ModuleDef),
    /did you mean "afterStep"/,
  );
});

test("a renderer gets shapes, and a module's lines", () => {
  const { world, crate } = crateOnGround();
  world.addModule({
    name: "ruler",
    draw: (pen) => {
      pen.line([1, 2], [3, 4]);
    },
  });
  const drawn: unknown[] = [];
  world.draw({
    piece: (piece, role, shape) => drawn.push([piece.points.length, role, shape?.body === crate]),
    line: (_, to) => drawn.push(to),
  });
  assert.deepEqual(new Set(drawn), new Set([[4, "staticBody", false], [4, "awakeBody", true], { x: 3, y: 4 }]));
});
