// Each engine behind one interface, through its public API and at its own defaults, but with sleep off. Lengths are
// metres. `add` makes a box of that size, or with no height a ball of that diameter.
const DT = 1 / 60;
const FRICTION = 0.6;
/** Planck and Matter give events only to listeners inside the step, so they have no `events`. */
export const ENGINES = { ledge, box2d, rapier, planck, matter };

async function ledge() {
  const { World, init } = await import("../node_modules/ledge-physics/ledge.js");
  await init();
  return () => {
    const world = new World({ sleep: false });
    const hit = {};
    return {
      add: (isStatic, x, y, width, height) =>
        world.createBody({
          type: isStatic ? "static" : "dynamic",
          position: { x, y },
          shapes: [height ? { box: [width, height] } : { circle: width / 2 }],
        }),
      pin: (a, b, x, y) => world.createJoint({ type: "revolute", a, b, anchor: { x, y } }),
      step: () => world.step(DT),
      poses() {
        const { count, poses } = world.movedBodies();
        let sum = 0;
        for (let i = 0; i < 3 * count; i++) sum += poses[i];
        return sum;
      },
      ray: (from, to) => world.castRay({ from, to }, undefined, hit)?.fraction ?? 1,
      events() {
        let count = 0;
        for (const { a, b } of world.events.contactBegin) count += a.shape !== b.shape;
        return count;
      },
      destroy: () => world.destroy(),
    };
  };
}

async function box2d() {
  // Its entry picks this SIMD build only with special headers, which the benchmark's server therefore sends.
  const B = await (await import("./node_modules/box2d3-wasm/build/dist/es/entry.mjs")).default();
  return (reportsEvents) => {
    const worldDef = B.b2DefaultWorldDef();
    worldDef.enableSleep = false;
    const world = B.b2CreateWorld(worldDef);
    const [bodyDef, shapeDef, filter] = [B.b2DefaultBodyDef(), B.b2DefaultShapeDef(), B.b2DefaultQueryFilter()];
    const [circle, point, move] = [new B.b2Circle(), new B.b2Vec2(0, 0), new B.b2Vec2(0, 0)];
    shapeDef.enableContactEvents = reportsEvents;
    return {
      add(isStatic, x, y, width, height) {
        bodyDef.type = isStatic ? B.b2BodyType.b2_staticBody : B.b2BodyType.b2_dynamicBody;
        point.Set(x, y);
        bodyDef.position = point;
        const body = B.b2CreateBody(world, bodyDef);
        if (height) {
          const box = B.b2MakeBox(width / 2, height / 2);
          B.b2CreatePolygonShape(body, shapeDef, box);
          box.delete();
        } else {
          circle.radius = width / 2;
          B.b2CreateCircleShape(body, shapeDef, circle);
        }
        return body;
      },
      pin(a, b, x, y) {
        const def = B.b2DefaultRevoluteJointDef();
        point.Set(x, y);
        def.base.bodyIdA = a;
        def.base.bodyIdB = b;
        def.base.localFrameA.p = B.b2Body_GetLocalPoint(a, point);
        def.base.localFrameB.p = B.b2Body_GetLocalPoint(b, point);
        B.b2CreateRevoluteJoint(world, def);
        def.delete();
      },
      step: () => B.b2World_Step(world, DT, 4),
      poses() {
        const events = B.b2World_GetBodyEvents(world);
        let sum = 0;
        for (let i = 0, count = events.moveCount; i < count; i++) {
          const { p, q } = events.GetMoveEvent(i).transform;
          sum += p.x + p.y + q.GetAngle();
        }
        return sum;
      },
      ray(from, to) {
        point.Set(from.x, from.y);
        move.Set(to.x - from.x, to.y - from.y);
        const result = B.b2World_CastRayClosest(world, point, move, filter);
        const fraction = result.hit ? result.fraction : 1;
        result.delete();
        return fraction;
      },
      events() {
        const events = B.b2World_GetContactEvents(world);
        let count = 0;
        for (let i = 0, length = events.beginCount; i < length; i++) {
          const event = events.GetBeginEvent(i);
          count += event.shapeIdA.index1 !== event.shapeIdB.index1;
        }
        return count;
      },
      destroy: () => B.b2DestroyWorld(world),
    };
  };
}

async function rapier() {
  const R = (await import("./node_modules/@dimforge/rapier2d-simd-compat/rapier.mjs")).default;
  await R.init();
  return (reportsEvents) => {
    const world = new R.World({ x: 0, y: -10 });
    const queue = reportsEvents ? new R.EventQueue(true) : undefined;
    const bodies = [];
    return {
      add(isStatic, x, y, width, height) {
        const body = world.createRigidBody(
          (isStatic ? R.RigidBodyDesc.fixed() : R.RigidBodyDesc.dynamic()).setTranslation(x, y).setCanSleep(false),
        );
        const shape = (
          height ? R.ColliderDesc.cuboid(width / 2, height / 2) : R.ColliderDesc.ball(width / 2)
        ).setFriction(FRICTION);
        world.createCollider(reportsEvents ? shape.setActiveEvents(R.ActiveEvents.COLLISION_EVENTS) : shape, body);
        if (!isStatic) bodies.push(body);
        return body;
      },
      pin(a, b, x, y) {
        const within = (body) => ({ x: x - body.translation().x, y: y - body.translation().y });
        world.createImpulseJoint(R.JointData.revolute(within(a), within(b)), a, b, true).setContactsEnabled(false);
      },
      step: () => world.step(queue),
      poses() {
        let sum = 0;
        for (const body of bodies) {
          const { x, y } = body.translation();
          sum += x + y + body.rotation();
        }
        return sum;
      },
      ray: (from, to) =>
        world.castRayAndGetNormal(new R.Ray(from, { x: to.x - from.x, y: to.y - from.y }), 1, true)?.timeOfImpact ?? 1,
      events() {
        let count = 0;
        queue.drainCollisionEvents((a, b, began) => (count += began && a !== b));
        return count;
      },
      destroy: () => world.free(),
    };
  };
}

async function planck() {
  const P = await import("./node_modules/planck/dist/planck.mjs");
  return () => {
    const world = new P.World({ gravity: { x: 0, y: -10 }, allowSleep: false });
    return {
      add(isStatic, x, y, width, height) {
        const body = world.createBody({ type: isStatic ? "static" : "dynamic", position: { x, y } });
        body.createFixture(height ? new P.Box(width / 2, height / 2) : new P.Circle(width / 2), {
          density: 1,
          friction: FRICTION,
        });
        return body;
      },
      pin: (a, b, x, y) => world.createJoint(new P.RevoluteJoint({}, a, b, { x, y })),
      step: () => world.step(DT),
      poses() {
        let sum = 0;
        for (let body = world.getBodyList(); body; body = body.getNext())
          sum += body.getPosition().x + body.getPosition().y + body.getAngle();
        return sum;
      },
      ray(from, to) {
        let nearest = 1;
        world.rayCast(from, to, (fixture, point, normal, fraction) => (nearest = fraction));
        return nearest;
      },
      destroy() {},
    };
  };
}

async function matter() {
  const M = (await import("./node_modules/matter-js/build/matter.js")).default ?? globalThis.Matter;
  /** It is tuned for pixels. */
  const PIXELS = 40;
  const scaled = ({ x, y }) => ({ x: x * PIXELS, y: y * PIXELS });
  return () => {
    const engine = M.Engine.create({ gravity: { x: 0, y: -1, scale: (10 * PIXELS) / 1e6 } });
    const { bodies } = engine.world;
    return {
      add(isStatic, x, y, width, height) {
        const [at, options] = [scaled({ x, y }), { isStatic, friction: FRICTION }];
        const body = height
          ? M.Bodies.rectangle(at.x, at.y, width * PIXELS, height * PIXELS, options)
          : M.Bodies.circle(at.x, at.y, (width * PIXELS) / 2, options);
        M.Composite.add(engine.world, body);
        return body;
      },
      pin(bodyA, bodyB, x, y) {
        const within = (body) => M.Vector.sub(scaled({ x, y }), body.position);
        M.Composite.add(
          engine.world,
          M.Constraint.create({ bodyA, bodyB, pointA: within(bodyA), pointB: within(bodyB), length: 0 }),
        );
      },
      step: () => M.Engine.update(engine, 1000 * DT),
      poses() {
        let sum = 0;
        for (const body of bodies) sum += body.position.x + body.position.y + body.angle;
        return sum;
      },
      // It finds what a ray meets, and not where.
      ray: (from, to) => M.Query.ray(bodies, scaled(from), scaled(to)).length,
      destroy() {},
    };
  };
}
