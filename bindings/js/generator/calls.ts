// Makes calls.ts: a class for each kind of object, with a property or method for each C function.
import { type Codec, handleOf } from "./codec.ts";
import { type CFunction, type Declaration, bare, camel, capital, comment, pointee, snake } from "./description.ts";
import * as rules from "./rules.ts";
import { putItems } from "./structs.ts";

/** A wrapper, as it is put together. */
interface Wrapper {
  parameters: string[];
  before: string[];
  /** What C gets. */
  passed: string[];
  after: string[];
}

interface Owner {
  name: string;
  /** How many of the first parameters stand for `this`. */
  taken: number;
  member: string;
}

const CLASSES = [...Object.keys(rules.HANDLES), ...rules.RESOURCES, ...Object.keys(rules.COMPLETED), "Property"];
const shortName = (call: CFunction): string => call.name.replace(/^ledge_/, "");
const typeOf = (parameter: Declaration | undefined): string => parameter?.type ?? "";
const className = (name: string): string => (name in rules.COMPLETED ? name : `k.${name}`);

function ownerOf(call: CFunction): Owner | undefined {
  const [first, second] = call.parameters.map((parameter) => bare(typeOf(parameter)));
  for (const name of CLASSES) {
    const prefix = `${snake(name)}_`;
    const isHandle = first === "World" && second === `${name}Id`;
    if (shortName(call).startsWith(prefix) && (isHandle || first === name)) {
      return { name, taken: isHandle ? 2 : 1, member: shortName(call).slice(prefix.length) };
    }
  }
  return undefined;
}

function passSelf(owner: Owner, wrapper: Wrapper): void {
  if (owner.taken === 1 && owner.name !== "Property") {
    wrapper.passed.push("this.$self()");
    return;
  }
  const [low, high] = owner.taken === 2 ? ["index", "generation"] : ["$low", "$high"];
  wrapper.before.push(`const self = m.takePair(this.${low}, this.${high});`);
  if (owner.taken === 2) wrapper.passed.push("w.$self()");
  else wrapper.before.push("w.$self();");
  wrapper.passed.push("self");
}

/** The function that reads what this one sets, if it sets a struct. Keys that are left out then keep their values. */
function getterOf(codec: Codec, call: CFunction): CFunction | undefined {
  const set = pointee(typeOf(call.parameters.at(-1)));
  if (!call.name.includes("_set_") || set === "LedgeVec2" || !codec.isReusable(set)) return undefined;
  return codec.model.description.functions.find(
    (other) =>
      other.name === call.name.replace("_set_", "_") &&
      other.result === set &&
      other.parameters.length === call.parameters.length - 1,
  );
}

/** Passes a pointer and the count that follows it. */
function passList(codec: Codec, parameter: Declaration, wrapper: Wrapper): void {
  const name = camel(parameter.name);
  const item = pointee(typeOf(parameter));
  if (item === "void") {
    wrapper.parameters.push(`${name}: v.Bytes`);
    wrapper.before.push(`const ${name}View = v.toBytes(${name}, "${name}");`);
    wrapper.passed.push(`v.copyIn(${name}View)`, `${name}View.length`);
    return;
  }
  wrapper.parameters.push(`${name}: ReadonlyArray<${codec.type(item, "input")}>`);
  wrapper.before.push(
    `const list = v.toList(${name}, "${name}"), items = m.take(list.length * ${String(codec.model.extent(item).size)});`,
    putItems(codec, item, `"${name}"`),
  );
  wrapper.passed.push("items", "list.length");
}

function passValue(codec: Codec, call: CFunction, parameter: Declaration, wrapper: Wrapper): void {
  const name = parameter.name === "v" ? "vector" : camel(parameter.name); // `v` is a module here.
  const given = typeOf(parameter);
  const type = given === "const char*" ? given : pointee(given);
  const optional = parameter.optional === true || rules.OPTIONAL_IDS.includes(parameter.name);
  const use = { name: parameter.name, nullable: optional };
  if (CLASSES.includes(bare(type)) && codec.model.find(type)?.opaque) {
    wrapper.parameters.push(`${name}: ${className(bare(type))}`);
    wrapper.passed.push(`pointerOf(${name}, "${name}", ${bare(type)}${bare(type) in rules.COMPLETED ? "Calls" : ""})`);
    return;
  }
  wrapper.parameters.push(`${name}${optional ? "?" : ""}: ${codec.type(type, "input", use)}`);
  const scalar = type === given ? codec.scalarIn(type, name, `"${name}"`, use) : undefined;
  if (scalar) {
    wrapper.passed.push(type === "uint64_t" ? `BigInt(${scalar})` : scalar);
    return;
  }
  if (type === given && codec.model.find(type)?.members?.length === 1) throw new Error(`${type} is passed as a scalar`);
  const place = `${name}At`;
  const getter = parameter === call.parameters.at(-1) ? getterOf(codec, call) : undefined;
  const start = getter
    ? `c.${getter.name}(${[place, ...wrapper.passed].join(", ")}); f.check();`
    : codec.start(type, place);
  const take = `m.take(${String(codec.model.extent(type).size)})`;
  const put = `${start} ${codec.put(type, place, name, name === "def" ? '""' : `"${name}"`, use)}`;
  wrapper.before.push(
    parameter.optional
      ? `let ${place} = 0; if (${name} !== undefined) { ${place} = ${take}; ${put} }`
      : `const ${place} = ${take}; ${put}`,
  );
  wrapper.passed.push(place);
}

/** Passes room for a list, which replaces the items of an array of the caller's. */
function passOutList(codec: Codec, parameter: Declaration, wrapper: Wrapper): void {
  const name = parameter.name === "out" ? "hits" : camel(parameter.name);
  const type = pointee(typeOf(parameter));
  wrapper.parameters.push(`${name}?: ${codec.type(type, "output")}`);
  wrapper.before.push(`const ${name}At = ${name} === undefined ? 0 : m.take(8);`);
  wrapper.passed.push(`${name}At`);
  wrapper.after.push(`if (${name} !== undefined) ${codec.get(type, `${name}At`, {}, name)};`);
}

/** Returns the type that the last parameter gets, if the result says whether it got one. */
function passAll(codec: Codec, call: CFunction, parameters: Declaration[], wrapper: Wrapper): string | undefined {
  let found: string | undefined;
  for (const [i, parameter] of parameters.entries()) {
    const type = typeOf(parameter);
    const isCount = (at: number): boolean =>
      /(^|_)(count|size)$/.test(parameters[at]?.name ?? "") &&
      typeOf(parameters[at]) === "uint32_t" &&
      typeOf(parameters[at - 1]).endsWith("*");
    const isOut = type.endsWith("*") && !type.startsWith("const") && !codec.model.find(pointee(type))?.opaque;
    if (isCount(i)) continue;
    if (isCount(i + 1) && !isOut) passList(codec, parameter, wrapper);
    else if (type === "LedgeBuffer*") wrapper.passed.push("f.buffer()");
    else if (isOut && codec.model.itemOf(pointee(type))) passOutList(codec, parameter, wrapper);
    else if (isOut && call.result === "bool" && parameter === parameters.at(-1)) found = pointee(type);
    else if (isOut || parameter.callback) throw new Error(`JavaScript has no form for \`${parameter.name}\``);
    else passValue(codec, call, parameter, wrapper);
  }
  return found;
}

function wrap(codec: Codec, call: CFunction, owner: Owner | undefined): string {
  const wrapper: Wrapper = { parameters: [], before: [], passed: [], after: [] };
  if (owner) passSelf(owner, wrapper);
  const found = passAll(codec, call, call.parameters.slice(owner?.taken ?? 0), wrapper);
  const name = rules.RENAMED[shortName(call)] ?? camel(owner?.member ?? shortName(call));
  const doc = (call.doc ?? "").replace("`out` gets what", "`hits` gets what");

  const failsOnly = call.result === "bool" && !found && /False (on failure|after an error)\./.test(doc);
  const result = found ?? (failsOnly ? "void" : call.result);
  const saysNull = /\bnull\b/i.test(comment(doc)) || rules.MAY_BE_NULL.test(shortName(call));
  const use = { name: owner?.member ?? "", nullable: !found && (saysNull || result === "LedgeCell") };
  const isInMemory = found !== undefined || codec.model.isStruct(result);
  if (isInMemory) wrapper.before.push(`const result = m.take(${String(codec.model.extent(result).size)});`);
  const passed = found ? [...wrapper.passed, "result"] : isInMemory ? ["result", ...wrapper.passed] : wrapper.passed;
  const type = result === "void" ? "void" : codec.type(result, "output", use) + (found ? " | null" : "");
  const isReusable = isInMemory && codec.isReusable(result);
  const out = `out?: ${isReusable ? codec.type(result, "output").replace(/^[sv]\..*/, "Partial<$&>") : ""}`;

  let value = "";
  if (isInMemory) value = codec.get(result, "result", use, isReusable ? "out" : undefined);
  else if (result === "uint64_t") value = "Number(value)";
  else if (result !== "void") value = codec.scalarOut(result, result === "uint32_t" ? "value >>> 0" : "value") ?? "";
  if (found) value = `value === 0 ? null : ${value}`;
  const def = call.parameters.find((parameter) => parameter.name === "def");
  const keepsData =
    def && handleOf(result) && codec.model.fields(pointee(typeOf(def))).some((it) => it.key === "userData");
  if (keepsData) value = `${value.replace(".read(", ".adopt(")}.$keep(def?.userData)`;

  const invoke = `c.${call.name}(${passed.join(", ")});`;
  const steps = [...wrapper.before, found || (!isInMemory && value) ? `const value = ${invoke}` : invoke, "f.check();"];
  const code = [...steps, ...wrapper.after, value && `return ${value};`].join("\n");
  const first = call.parameters[0];
  const world = owner
    ? "this.$world"
    : CLASSES.includes(bare(typeOf(first)))
      ? `${camel(first?.name ?? "")}.$world`
      : "NO_WORLD";
  const body = `{
    const mark = m.mark()${/\bw\b/.test(code) ? `, w = ${world}` : ""};
    try { ${code} }
    catch (error) { throw f.refusal(error, "${owner ? `${owner.name}.` : ""}${name.replace("$", "")}"); }
    finally { m.release(mark); }
  }`;

  const notes = [
    getterOf(codec, call) ? "Keys that are left out keep their values." : "",
    name.startsWith("$") ? "@internal" : "",
  ].join(" ");
  const reuse = isReusable ? "It fills `out`, if that is given, and then allocates nothing." : "";
  const signature = `(${[...wrapper.parameters, ...(isReusable ? [out] : [])].join(", ")}): ${type}`;
  if (!owner) return `${comment(doc, reuse)}export function ${name}${signature} ${body}`;
  const isProperty =
    wrapper.parameters.length === 0 &&
    type !== "void" &&
    typeOf(first).startsWith("const") &&
    !rules.METHODS.test(shortName(call));
  if (!isProperty) return `${comment(doc, `${reuse} ${notes}`.trim())}${name}${signature} ${body}`;
  if (!isReusable) return `${comment(doc)}get ${name}(): ${type} ${body}`;
  const twin = `get${capital(name)}`;
  return `${comment(doc, "This is a copy.")}get ${name}(): Readonly<${type}> { return this.${twin}(); }
${comment(`Like \`${name}\`.`, reuse)}${twin}${signature} ${body}`;
}

function classOf(codec: Codec, name: string, members: string[]): string {
  const doc = comment(codec.model.find(`Ledge${name}`)?.doc ?? rules.CLASS_DOCS[name]);
  const body = members.join("\n\n");
  if (name in rules.COMPLETED) return `export abstract class ${name}Calls extends Resource {\n${body}\n}`;
  if (name === "Property") return `${doc}export class Property extends Place {\n${body}\n}`;
  if (!(name in rules.HANDLES)) return `${doc}export class ${name} extends Resource {\n${body}\n}`;
  return `${doc}export class ${name} extends Handle {
/** Tells it from other handles. */
get class(): "${name}" { return "${name}"; }
${body}
}`;
}

export const isLeftOut = (call: CFunction): boolean => rules.LEFT_OUT.some(([names]) => names.test(shortName(call)));

/** Returns the code, and the names of the functions that belong to no class. */
export function calls(codec: Codec): { code: string; free: string[] } {
  const members = new Map(CLASSES.map((name): [string, string[]] => [name, []]));
  const functions: string[] = [];
  const free: string[] = [];
  for (const call of codec.model.description.functions) {
    if (isLeftOut(call) || rules.BY_HAND.test(shortName(call))) continue;
    const owner = ownerOf(call);
    try {
      (members.get(owner?.name ?? "") ?? functions).push(wrap(codec, call, owner));
    } catch (error) {
      throw new Error(`Cannot wrap ${call.name}: list it in generator/rules.ts.`, { cause: error });
    }
    if (!owner) free.push(camel(shortName(call)));
  }
  const classes = [...members].map(([name, code]) => classOf(codec, name, code));
  const noWorld = "/** These functions' structs hold no ids. */\nconst NO_WORLD = undefined as unknown as World;";
  return { code: [...classes, noWorld, ...functions].join("\n\n"), free };
}
