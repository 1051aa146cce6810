// Definitions, handles, errors, queries and mechanics.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  type Body,
  type GeometryInput,
  type NewBody,
  FixedStep,
  LedgeError,
  Scene,
  World,
  convexOfCircle,
  init,
} from "ledge-physics";
import { near } from "./support.ts";

assert.throws(() => new World(), /await init\(\)/);
await init();

const GROUND: NewBody = { type: "static", position: [0, -1], shapes: [{ box: [100, 2] }] };
const run = (world: World, steps: number): void => {
  for (let i = 0; i < steps; i++) world.step(1 / 60);
};

test("a refusal names the call, the key and the cause, and leaves nothing behind", () => {
  const world = new World();
  const refusals: [unknown, RegExp][] = [
    [{ positon: [0, 0] }, /^World.createBody: positon: unknown key; did you mean "position"\?$/],
    [{ angular_velocity: 1 }, /did you mean "angularVelocity"/],
    [
      { shapes: [{ circle: 1 }, { box: [1, 1], frction: 0 }] },
      /shapes\[1\].frction: unknown key; did you mean "friction"/,
    ],
    [{ shapes: [{ cirlce: 1 }] }, /did you mean "circle"/],
    [{ shapes: [{ circle: 1, radius: 2 }] }, /radius: unknown key/],
    [{ shapes: [{ circle: 1, box: [1, 1] }] }, /both "circle" and "box"/],
    [{ shapes: [{ circle: -1 }] }, /shapes\[0\]: .*radius/],
    [{ shapes: [{ polygon: [[0, 0], [1, 0], [1]] }] }, /shapes\[0\].polygon\[2\]: expected numbers/],
    [{ shapes: [{ circle: 1, reports: { hti: true } }] }, /shapes\[0\].reports.hti: unknown key/],
    [{ shapes: [{ circle: 1, oneWay: { tolerence: 1 } }] }, /oneWay: tolerence: unknown key/],
    [{ position: { x: "1", y: 0 } }, /position: expected numbers/],
    [{ position: [NaN, 0] }, /position/],
    [{ type: "Static" }, /type: expected one of "static", "kinematic", "dynamic", not "Static"/],
    [{ bullet: 1 }, /bullet: expected true or false/],
    [{ shapes: [{ circle: 1 }], character: { sped: 1 } }, /character: sped: unknown key; did you mean "speed"/],
    [{ shapes: [{ circle: 1 }], platform: {} }, /platform: .*kinematic/],
    [null, /expected an object, not null/],
  ];
  for (const [def, message] of refusals)
    assert.throws(() => world.createBody(def as NewBody), { name: "LedgeError", message });
  assert.deepEqual(world.bodies, []);
  assert.throws(() => new World({ substeps: -1 }), /substeps/);
  assert.throws(() => {
    world.step(NaN);
  }, LedgeError);
});

test("what has gone, or is another world's, is refused", () => {
  const [world, other] = [new World(), new World()];
  const [body, kept] = [world.createBody(), world.createBody()];
  const { platforms } = world;
  assert.throws(() => other.createShape(body, { circle: 1 }), /another world/);
  body.destroy();
  assert.equal(body.exists, false);
  assert.throws(() => body.position, { kind: "badId", call: "Body.position" });
  world.destroy();
  world.destroy();
  assert.equal(kept.exists, false);
  for (const use of [
    () => kept.angle,
    () => platforms.all,
    () => world.events.contactBegin.length,
    () => world.hash(),
  ]) {
    assert.throws(use, { name: "LedgeError", message: /the world has been destroyed/ });
  }
});

test("every geometry, joint and setting is read back as it was given", () => {
  const world = new World();
  const body = world.createBody({ fixedRotation: true, mass: 7, shapes: [{ box: [1, 1] }] });
  assert.equal(body.massProperties.mass, 7);
  assert.deepEqual(body.locks, { x: false, y: false, rotation: true });
  const [a, b, c] = [
    { x: 0, y: 0 },
    { x: 2, y: 0 },
    { x: 0, y: 2 },
  ];
  const geometries: GeometryInput[] = [
    { circle: 0.5, center: b },
    { box: { x: 1, y: 2 }, center: a, angle: 0, radius: 0 },
    { capsule: [a, b], radius: 0.25 },
    { segment: [a, b] },
    { chain: [a, b, c], loop: true },
    { polygon: [a, b, c], radius: 0, holes: [] },
  ];
  for (const geometry of geometries) assert.deepEqual(world.createShape(body, geometry).geometry, geometry);

  const shape = world.createShape(body, { circle: 1, category: 1n << 60n, mask: ~4, friction: 0.25 });
  assert.deepEqual(shape.filter, { category: 1n << 60n, mask: ~4, group: 0 });
  shape.setMaterial({ restitution: 0.5 });
  assert.deepEqual([shape.material.friction, shape.material.restitution], [0.25, 0.5]);

  const hinge = world.createJoint({
    type: "revolute",
    b: body,
    anchor: [0, 0],
    limits: [-1, null],
    motor: { maxForce: 5 },
  });
  hinge.setMotor({ speed: 2 });
  assert.deepEqual(
    [hinge.limits, hinge.motor],
    [
      { lower: -1, upper: Infinity },
      { speed: 2, maxForce: 5 },
    ],
  );
  assert.deepEqual([hinge.bodyA, hinge.bodyB, hinge.geometry.type], [null, body, "revolute"]);
  const slider = world.createJoint({
    type: "prismatic",
    b: world.createBody({ shapes: [{ circle: 1 }] }),
    anchor: [0, 0],
  });
  assert.equal(world.createJoint({ type: "gear", first: hinge, second: slider, ratio: 2 }).gear.second, slider);
  assert.throws(() => world.createJoint({ type: "weld", b: body } as never), /anchor is required/);
});

test("user data outlasts destruction and rollback, and whole numbers outlast a file", () => {
  const world = new World();
  const sprite = {};
  world.createBody({ ...GROUND, userData: 7 });
  const crate = world.createBody({ position: [0, 0.5], userData: sprite, shapes: [{ box: [1, 1], userData: "lid" }] });
  run(world, 5);
  const snapshot = world.save();
  crate.destroy();
  const heir = world.createBody({ position: [9, 9], userData: "heir", shapes: [{ circle: 1, userData: "skin" }] });
  assert.equal(heir.index, crate.index);
  run(world, 1);
  const parties = world.events.contactEnd.toArray().flatMap(({ a, b }) => [a, b]);
  assert.deepEqual(
    new Set(parties.flatMap(({ body, shape }) => [body.userData, shape.userData])),
    new Set([7, undefined, sprite, "lid"]),
  );
  world.restore(snapshot);
  assert.equal(world.bodies[1], crate);
  assert.deepEqual([crate.exists, heir.exists, crate.shapes[0]?.userData], [true, false, "lid"]);

  const copy = new World();
  copy.load(snapshot.bytes());
  assert.deepEqual(
    copy.bodies.map((body) => body.userData),
    [7, undefined],
  );
  assert.equal(copy.checksum(), world.checksum());
  assert.throws(
    () => {
      copy.load(snapshot.bytes().subarray(0, 99));
    },
    { kind: "badData" },
  );
});

test("results stay good when memory grows", () => {
  const world = new World();
  const ball = world.createBody({ position: [3, 4], shapes: [{ circle: 1 }] });
  world.step(1 / 60);
  const { poses } = world.movedBodies();
  const bytes = world.save().bytes();
  const crowd = new World();
  for (let i = 0; i < 60_000; i++) crowd.createBody({ position: [i, 0], shapes: [{ circle: 0.25 }] });
  assert.ok(crowd.stats().memoryBytes > 20e6);
  assert.deepEqual([poses[0], ball.position.x], [3, 3]);
  world.load(bytes);
  // This passes more than the scratch space holds.
  assert.equal(crowd.poses(crowd.bodies)[3 * 59_999], 59_999);
  crowd.destroy();
});

test("queries and bulk calls agree with single ones", () => {
  const world = new World();
  const ground = world.createBody(GROUND);
  const ball = world.createBody({ position: [0, 3], shapes: [{ circle: 1, category: 2 }] });
  const hit = world.castRay({ from: [0, 9], to: [0, -9] });
  assert.deepEqual([hit?.body, hit?.point, hit?.cell], [ball, { x: 0, y: 4 }, null]);
  assert.equal(world.castRay({ from: [0, 9], to: [0, -9] }, { mask: 1 })?.body, ground);
  assert.equal(world.castRay({ from: [5, 9], to: [5, 8] }), null);
  const hits = world.castRays([0, 9, 0, -9, 5, 9, 5, 8]);
  assert.deepEqual(
    [hits.hitCount, hits.body(0), hits.body(1), hits.fractions[0], hits.normals[1]],
    [1, ball, null, hit?.fraction, 1],
  );
  assert.deepEqual(world.overlapShape(convexOfCircle({ radius: 0.5, center: [0, 4.2] })), ball.shapes);
  world.setVelocities([ball], [2, 0]);
  assert.deepEqual([...world.velocities([ball])], [2, 0]);
  world.step(1 / 60);
  const moved = world.movedBodies();
  assert.deepEqual([moved.count, moved.body(0), moved.poses[0]], [1, ball, ball.position.x]);
});

test("tile maps come from characters or numbers, and their events name cells", () => {
  const world = new World();
  const level = world.createBody({ type: "static" });
  const kinds = { "#": { userData: "rock" }, "-": { oneWay: true }, L: { like: "#", flipX: true } };
  const map = world.createTileMap(level, { rows: ["-", "", "##L"], kinds });
  assert.deepEqual(map.tile([2, 2]), { kind: 1, flips: 1 });
  assert.ok(world.oneWays.contains(map.shape(2)!));
  assert.equal(
    world.createTileMap(level, { rows: [new Uint8Array([0, 1])], kinds: [{}], origin: [9, 0] }).tile([1, 0]).kind,
    1,
  );
  assert.throws(() => world.createTileMap(level, { rows: ["#?"], kinds }), /rows\[0\].*"\?"/);
  world.createBody({ position: [1.5, 1.25], shapes: [{ circle: 0.25 }] });
  world.step(1 / 60);
  const { a, b } = world.events.contactBegin.at(0)!;
  const tile = a.body === level ? a : b;
  assert.deepEqual([tile.cell, tile.shape.userData], [{ column: 1, row: 2 }, "rock"]);
});

test("a character rides a lift, in pixels with y down", () => {
  const world = new World({ unitsPerMeter: 32, gravity: [0, 320] });
  const lift = world.createBody({
    type: "kinematic",
    shapes: [{ box: [96, 8] }],
    platform: {
      path: [
        [0, 0],
        [0, -64],
      ],
      speed: 64,
      mode: "once",
    },
  });
  const hero = world.createBody({ position: [0, -20], shapes: [{ box: [16, 32] }], character: {} });
  const arrivals: Body[] = [];
  const clock = new FixedStep(world);
  for (let frame = 0; frame < 60; frame++) {
    clock.advance(1 / 30, (dt) => {
      world.step(dt);
      arrivals.push(...world.platforms.events.arrivals.map(({ platform }) => platform));
    });
  }
  assert.deepEqual([arrivals, world.characters.state(hero).ground], [[lift], lift]);
  near(clock.pose(hero).position.y, -84, 0.5);
});

test("a scene gives its names and properties, and says where its file is wrong", () => {
  const scene = Scene.parse({
    version: 1,
    bodies: [{ name: "é", user_data: 5, properties: { hp: 3 }, shapes: [{ circle: 1 }] }],
  });
  const body = scene.body("é")!;
  assert.deepEqual([scene.nameOfBody(body), body.userData, scene.body("x")], ["é", 5, null]);
  assert.equal(scene.propertiesOfBody(body).member("hp").number(0), 3);
  for (const text of [scene.write(), scene.world.writeScene()]) {
    assert.equal(Scene.parse(text).world.hash(), scene.world.hash());
  }
  scene.destroy();
  assert.throws(() => Scene.parse({ version: 1, bodies: [{ linear_dampin: 1 }] }), {
    kind: "badData",
    message: /bodies\[0\].*linear_dampin/,
  });
});
