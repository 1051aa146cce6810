// Makes joints from one definition each, as a scene file does.
import * as f from "./faults.ts";
import type { Body, Joint } from "./generated/calls.ts";
import { namesOfJointKind } from "./generated/enums.ts";
import * as c from "./generated/exports.ts";
import { GearLayout, JointDefLayout, JointGeometryLayout } from "./generated/layout.ts";
import * as s from "./generated/structs.ts";
import * as m from "./memory.ts";
import { toEnum, toObject } from "./values.ts";
import type { World } from "./world.ts";

/** The bodies of a joint. One that is left out is the world. */
export interface JointEnds {
  a?: Body | null | undefined;
  b?: Body | null | undefined;
}

/** A new joint. Anchors and axes are in the world, as the bodies stand now. */
export type NewJoint = s.JointDef &
  (
    | (s.JointGeometryInput & JointEnds)
    | ({ type: "weld"; /** Sets both its springs. */ spring: s.SpringInput } & s.WeldInput & JointEnds)
    | ({ type: "gear" } & s.GearInput)
  );

/** @internal */
export function createJoint(w: World, def: NewJoint): Joint {
  const { type, a, b, ...object } = toObject(def, "");
  toEnum(namesOfJointKind, type, "type");
  const gear = {
    tag: 0,
    offset: 0,
    keys: s.keysOfGear,
    start: s.startGear,
    putKey: s.putGearKey,
    require: s.requireGear,
  };
  const { tag, offset, keys, start, putKey, require } = def.type === "gear" ? gear : s.casesOfJointGeometry[def.type];
  const geometryAt = m.take(Math.max(JointGeometryLayout.$size, GearLayout.$size));
  const [defAt, aAt, bAt, id] = [m.take(JointDefLayout.$size), m.take(8), m.take(8), m.take(8)];
  m.U8[geometryAt] = tag;
  start(geometryAt + offset);
  s.startJointDef(defAt);
  if (type === "weld") {
    object.linearSpring ??= object.spring;
    object.angularSpring ??= object.spring;
    object.spring = undefined;
  }
  for (const [key, member] of Object.entries(object)) {
    if (member === undefined || putKey(w, geometryAt + offset, key, member) || s.putJointDefKey(w, defAt, key, member))
      continue;
    throw f.unknownKey(key, [...keys, ...s.keysOfJointDef, "a", "b"]);
  }
  require(object);
  if (type === "gear") {
    if (a ?? b) throw new f.Fault("", ": a gear couples the joints `first` and `second`, and has no `a` or `b`");
    c.ledge_world_create_gear(id, w.$self(), geometryAt, defAt);
  } else {
    w.$bodies.putOrNull(aAt, a, "a");
    w.$bodies.putOrNull(bAt, b, "b");
    c.ledge_world_create_joint(id, w.$self(), aAt, bAt, geometryAt, defAt);
  }
  f.check();
  return w.$joints.adopt(id).$keep(def.userData);
}
