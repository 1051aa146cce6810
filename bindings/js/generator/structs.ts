// Makes structs.ts: a type for each struct, and the functions that write and read it.
import { type Codec, type Use, inputName, load, outputName } from "./codec.ts";
import { bare, camel, comment, snake } from "./description.ts";
import type { Field } from "./model.ts";
import * as rules from "./rules.ts";

const INTERNAL = "/** @internal */\n";
const PUT = "w: World, p: number, value: unknown, name: string";
const text = (value: unknown): string => JSON.stringify(value);
const at = (offset: number): string => (offset === 0 ? "p" : `p + ${String(offset)}`);
const useOf = (field: Field): Use => ({
  name: field.name,
  nullable: field.type === "LedgeCell" || !rules.NEVER_NULL.test(field.path),
});
/** A handle has the user data, so results leave it out. */
const isUserData = (field: Field): boolean => field.type === "uint64_t" && field.name.endsWith("_data");

/** Statements that write the items of `list` from the address `items`. */
export function putItems(codec: Codec, item: string, name: string): string {
  const place = `items + i * ${String(codec.model.extent(item).size)}`;
  return `for (let i = 0; i < list.length; i++) {
    try { ${codec.start(item, place)} ${codec.put(item, place, "list[i]", '""')} }
    catch (error) { throw f.withinItem(error, ${name}, i); }
  }`;
}

function putField(codec: Codec, field: Field): string {
  if (field.length === undefined) return codec.put(field.type, at(field.offset), "value", "key", useOf(field));
  if (field.countOffset === undefined) throw new Error(`${field.path} has no count`);
  return `const list = v.toList(value, key, ${String(field.length)}), items = ${at(field.offset)};
    ${putItems(codec, field.type, "key")}
    ${load("int32_t", at(field.countOffset)).slice(0, -1)} = list.length;`;
}

function getItems(codec: Codec, item: string, items: string, count: string, into: string): string {
  const place = `${items} + i * ${String(codec.model.extent(item).size)}`;
  return `const list = ${into} ?? [], count = ${count};
    for (let i = 0; i < count; i++) list[i] = ${codec.get(item, place, {}, "list[i]")};
    if (list.length !== count) list.length = count;
    return list;`;
}

function writerOfStruct(codec: Codec, type: string): string {
  const name = bare(type);
  const fields = codec.model.fields(type);
  const isRequired = (field: Field): boolean => rules.REQUIRED.test(field.path);
  const typeOf = (field: Field): string => {
    const one = codec.type(field.type, "input", useOf(field));
    return field.length ? `ReadonlyArray<${one}>` : one;
  };
  const members = fields.map((field) => {
    const doc = comment(field.name === "user_data" ? "Any value of yours." : field.doc);
    return `${doc}${field.key}${isRequired(field) ? `: ${typeOf(field)}` : `?: ${typeOf(field)} | undefined`};`;
  });
  const [first, second] = fields;
  let others = "";
  let shortcut = "";
  if (rules.PAIRS.includes(name) && first && second) {
    const end = (field: Field): string => typeOf(field) + (isRequired(field) ? "" : " | null");
    const putEnd = (field: Field, i: number): string =>
      `if (${isRequired(field) ? "true" : `pair[${String(i)}] !== null`}) put${name}Key(w, p, ${text(field.key)}, pair[${String(i)}]);`;
    others = ` | readonly [${first.key}: ${end(first)}, ${second.key}: ${end(second)}]`;
    shortcut = `if (Array.isArray(value)) {
      const pair = v.toPair(value, ""); start${name}(p); ${putEnd(first, 0)} ${putEnd(second, 1)} return;
    }`;
  } else if (rules.SHORT.includes(name) && first) {
    others = ` | ${typeOf(first)}`;
    shortcut = `if (typeof value !== "object") { put${name}Key(w, p, ${text(first.key)}, value); return; }`;
  }
  const make = codec.model.description.functions.find((one) => one.name === `ledge_default_${snake(name)}`);
  const start = make
    ? `c.${make.name}(${["p", ...make.parameters.map(() => "1")].join(", ")});`
    : `m.U8.fill(0, p, ${at(codec.model.extent(type).size)});`;
  const body = `{\n${members.join("\n")}\n}`;
  return `${comment(codec.model.find(type)?.doc)}export ${others ? `type ${inputName(type)} = ${body}${others};` : `interface ${inputName(type)} ${body}`}
${INTERNAL}export const keysOf${name}: readonly string[] = ${text(fields.map((field) => field.key))};
${INTERNAL}export function start${name}(p: number): void { ${start} }
${INTERNAL}export function put${name}Key(w: World, p: number, key: string, value: unknown): boolean {
  switch (key) {
    ${fields.map((field) => `case ${text(field.key)}: { ${putField(codec, field)} return true; }`).join("\n")}
  }
  return false;
}
${INTERNAL}export function require${name}(object: Record<string, unknown>): void {
  ${fields
    .filter(isRequired)
    .map(({ key }) => `if (object.${key} === undefined) throw f.missing(${text(key)});`)
    .join("\n")}
}
${INTERNAL}export function put${name}(${PUT}): void {
  try {
    ${shortcut}
    const object = v.toObject(value, "");
    for (const key in object) {
      const member = object[key];
      if (member !== undefined && !put${name}Key(w, p, key, member)) throw f.unknownKey(key, keysOf${name});
    }
    require${name}(object);
  } catch (error) { throw f.within(error, name); }
}`;
}

function writerOf(codec: Codec, type: string): string {
  const item = codec.model.itemOf(type);
  const value = codec.model.valueOf(type);
  const head = `${INTERNAL}export function put${bare(type)}(${PUT}): void`;
  if (item) {
    return `${head} {
      const list = v.toList(value, name), items = m.take(list.length * ${String(codec.model.extent(item).size)});
      ${putItems(codec, item, "name")}
      m.U32[p >> 2] = items; m.U32[(p + 4) >> 2] = list.length;
    }`;
  }
  if (value) {
    return `${head} {
      m.U8[p] = value === null ? 0 : 1;
      if (value === null) return;
      ${codec.start(value.type, at(value.offset))} ${codec.put(value.type, at(value.offset), "value", "name")}
    }`;
  }
  return writerOfStruct(codec, type);
}

function readerOfStruct(codec: Codec, type: string): string {
  const name = outputName(type);
  const fields = codec.model.fields(type).filter((field) => !isUserData(field));
  const typeOf = (field: Field): string => codec.type(field.type, "output", useOf(field)) + (field.length ? "[]" : "");
  const helper = (field: Field): string => `read${bare(type)}_${field.key}`;
  const get = (field: Field, into?: string): string =>
    field.length
      ? `${helper(field)}(w, p, ${into ?? "undefined"})`
      : codec.get(field.type, at(field.offset), useOf(field), into);
  const helpers = fields
    .filter((field) => field.length)
    .map((field) => {
      const count = field.countOffset === undefined ? String(field.length) : load("int32_t", at(field.countOffset));
      return `function ${helper(field)}(w: World, p: number, out?: ${typeOf(field)}): ${typeOf(field)} {
      ${getItems(codec, field.type, at(field.offset), count, "out")}
    }`;
    });
  return `${comment(codec.model.find(type)?.doc)}export interface ${name} {
  ${fields.map((field) => `${comment(field.doc)}${field.key}: ${typeOf(field)};`).join("\n")}
}
${helpers.join("\n")}
${INTERNAL}export function read${bare(type)}(w: World, p: number, out?: Partial<${name}> | null): ${name} {
  if (!out) return { ${fields.map((field) => `${field.key}: ${get(field)}`).join(", ")} };
  ${fields.map((field) => `out.${field.key} = ${get(field, `out.${field.key}`)};`).join("\n")}
  return out as ${name};
}`;
}

function readerOf(codec: Codec, type: string): string {
  const item = codec.model.itemOf(type);
  const value = codec.model.valueOf(type);
  const result = codec.type(type, "output");
  const head = `${INTERNAL}export function read${bare(type)}(w: World, p: number, out?: ${result}): ${result}`;
  if (item)
    return `${head} { const items = m.U32[p >> 2]!; ${getItems(codec, item, "items", load("uint32_t", "p + 4"), "out")} }`;
  if (value) return `${head} { return m.U8[p] === 0 ? null : ${codec.get(value.type, at(value.offset), {}, "out")}; }`;
  return readerOfStruct(codec, type);
}

/** A table of a union's cases, from which code in src/ writes and reads it. */
function casesOf(codec: Codec, type: string): string {
  const [kind, ...cases] = codec.model.layout(type).fields;
  const entries = cases.map(({ name, type: member, offset }) => {
    const tag = codec.model
      .find(kind?.type ?? "")
      ?.values?.find((it) => it.name.endsWith(`_${name.toUpperCase()}`))?.value;
    if (tag === undefined) throw new Error(`${type}.${name} has no kind`);
    codec.written.add(member);
    codec.read.add(member);
    const of = bare(member);
    return `${camel(name)}: { tag: ${String(tag)}, offset: ${String(offset)}, keys: keysOf${of}, start: start${of},
      putKey: put${of}Key, require: require${of}, read: read${of} },`;
  });
  return `${INTERNAL}export const casesOf${bare(type)} = {\n${entries.join("\n")}\n};`;
}

/** Joints are told apart by `type`. */
function jointGeometry(codec: Codec): string {
  const cases = codec.model.layout("LedgeJointGeometry").fields.slice(1);
  const union = (nameOf: (type: string) => string): string =>
    cases.map((one) => `({ type: ${text(one.key)} } & ${nameOf(one.type)})`).join(" | ");
  const doc = comment(codec.model.find("LedgeJointGeometry")?.doc);
  return `${doc}export type JointGeometryInput = ${union(inputName)};
${doc}export type JointGeometry = ${union(outputName)};
${INTERNAL}export function readJointGeometry(w: World, p: number): JointGeometry {
  const type = e.namesOfJointGeometryKind[m.U8[p]!]!, { read, offset } = casesOfJointGeometry[type];
  return { type, ...read(w, p + offset) } as JointGeometry;
}`;
}

function events(codec: Codec): string {
  const lists = codec.model
    .fields("LedgeEvents")
    .map((field) => ({ ...field, item: codec.model.itemOf(field.type) ?? "" }));
  const made = lists.map(({ key, item, offset }) => {
    const numbers = `${String(offset)}, ${String(codec.model.extent(item).size)}`;
    return `${key}: new EventList(w, ${numbers}, (p, out?: ${codec.type(item, "output")}) => ${codec.get(item, "p", {}, "out")}),`;
  });
  return `${comment(codec.model.find("LedgeEvents")?.doc)}export interface Events {
  ${lists.map((list) => `${comment(list.doc)}readonly ${list.key}: EventList<${codec.type(list.item, "output")}>;`).join("\n")}
}
${INTERNAL}export function eventsOf(w: World): Events { return {\n${made.join("\n")}\n}; }`;
}

/** Call it last: it serves the types that other code has used. */
export function structs(codec: Codec): string {
  const tables = [
    casesOf(codec, "LedgeGeometry"),
    casesOf(codec, "LedgeJointGeometry"),
    jointGeometry(codec),
    events(codec),
  ];
  for (const name of rules.ALSO_INPUT) codec.written.add(`Ledge${name}`);
  for (const name of rules.ALSO_OUTPUT) codec.read.add(`Ledge${name}`);
  const parts: string[] = [];
  // A set's iterator also visits what is added on the way.
  for (const type of codec.written) if (!codec.isUnion(type)) parts.push(writerOf(codec, type));
  for (const type of codec.read) if (!codec.isUnion(type)) parts.push(readerOf(codec, type));
  return [...parts, ...tables].join("\n\n");
}
