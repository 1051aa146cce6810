// Writes src/generated/ from the description of the C API.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { calls, isLeftOut } from "./calls.ts";
import { Codec } from "./codec.ts";
import { type CType, type Description, type Signature, bare, camel, comment, snake } from "./description.ts";
import { Model } from "./model.ts";
import * as rules from "./rules.ts";
import { structs } from "./structs.ts";

const IMPORTS = `import * as f from "../faults.ts";
import * as m from "../memory.ts";
import * as v from "../values.ts";
import * as c from "./exports.ts";
import * as e from "./enums.ts";
import * as s from "./structs.ts";
import * as k from "./calls.ts";
import * as g from "../geometry.ts";
import { EventList } from "../events.ts";
import { Handle } from "../handles.ts";
import { Place, Resource, pointerOf } from "../resource.ts";
${Object.entries(rules.COMPLETED)
  .map(([name, file]) => `import type { ${name} } from "../${file}.ts";`)
  .join("\n")}
`;

function enumOf(type: CType): string {
  const name = bare(type.name);
  const cases = (type.values ?? []).map(({ name: constant, value, doc }) => {
    const key = camel(
      constant.toLowerCase().replace(new RegExp(`^ledge_${snake(name).replace(/_kind$/, "(_kind)?")}_`), ""),
    );
    return { key, value, doc };
  });
  if (rules.FLAGS.includes(name)) {
    const members = cases.map(({ key, value, doc }) => `${comment(doc)}${key}: ${String(value)},`);
    return `${comment(type.doc)}export const ${name} = {\n${members.join("\n")}\n} as const;`;
  }
  const meanings = cases.map(({ key, doc }) => (doc ? `\n * - \`"${key}"\`: ${doc}` : "")).join("");
  return `${comment((type.doc ?? "") + meanings)}export type ${name} = ${cases.map(({ key }) => `"${key}"`).join(" | ")};
/** @internal */
export const namesOf${name}: Record<number, ${name}> = { ${cases.map(({ key, value }) => `${String(value)}: "${key}"`).join(", ")} };`;
}

function limitsOf({ constants }: Description): string {
  const limits = constants.filter(({ name }) => /^LEDGE_LIMIT_(?!LEVEL|THREADS)/.test(name));
  const members = limits.map(
    ({ name, value }) => `${camel(name.slice("LEDGE_LIMIT_".length).toLowerCase())}: ${String(value)},`,
  );
  return `/** Input past these is refused. Lengths are in metres. */\nexport const limits = {\n${members.join("\n")}\n} as const;`;
}

/** The parameters as WebAssembly has them: a struct is its address, and a returned one comes first. */
function wasmTypes(model: Model, { result, parameters }: Signature): string[] {
  const types = parameters.map(({ type }) => type ?? "void*");
  return model.isStruct(result) ? [result, ...types] : types;
}

function exportsOf(model: Model, names: string[]): string {
  const form = (type: string): string => (type === "uint64_t" ? "bigint" : "number");
  const declarations = model.description.functions
    .filter((call) => names.includes(call.name))
    .map((call) => {
      const parameters = wasmTypes(model, call).map((type, i) => `p${String(i)}: ${form(type)}`);
      const result = call.result === "void" || model.isStruct(call.result) ? "void" : form(call.result);
      return `export let ${call.name}: (${parameters.join(", ")}) => ${result};`;
    });
  // Variables are quicker to call through than the members of so large an object.
  const bindings = names.map((name) => `${name} = from.${name} as typeof ${name};`);
  return `${declarations.join("\n")}\nexport function bind(from: WebAssembly.Exports): void {\n${bindings.join("\n")}\n}`;
}

/** Each struct's size and offsets, and each callback's signature: "i" or "f" for each parameter, and ":i" for a result. */
function layoutOf(model: Model): string {
  const letters = (callback: Signature): string =>
    wasmTypes(model, callback)
      .map((type) => (type === "float" ? "f" : "i"))
      .join("") + (callback.result === "void" ? "" : ":i");
  const entries = model.description.types.flatMap((type) => {
    if (type.callback) return `export const ${bare(type.name)} = "${letters(type.callback)}";`;
    if (!type.members) return [];
    const { size, fields } = model.layout(type.name);
    const members = fields.map(({ key, offset, callback }) =>
      callback
        ? `${key}: { offset: ${String(offset)}, signature: "${letters(callback)}" }`
        : `${key}: ${String(offset)}`,
    );
    return `export const ${bare(type.name)}Layout = { $size: ${String(size)}, ${members.join(", ")} };`;
  });
  return entries.join("\n");
}

/** Returns the names of the C functions that the package calls. */
export function generate(descriptionFile: string, folder: string): string[] {
  const description = JSON.parse(readFileSync(descriptionFile, "utf8")) as Description;
  const model = new Model(description);
  const codec = new Codec(model);
  const names = description.functions.filter((call) => !isLeftOut(call)).map((call) => call.name);
  const { code, free } = calls(codec);
  const files = {
    exports: exportsOf(model, names),
    layout: layoutOf(model),
    enums: [...description.types.filter((type) => type.enum).map(enumOf), limitsOf(description)].join("\n\n"),
    calls: IMPORTS + code,
    structs: IMPORTS + structs(codec),
    functions: `export { ${free.join(", ")} } from "./calls.ts";`,
  };
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) {
    // A file needs no prefix for its own names.
    const own = { calls: "k", structs: "s" }[name];
    const plain = own
      ? text
          .replace(`import * as ${own} from "./${name}.ts";\n`, "")
          .replace(new RegExp(`(?<![\\w.'])${own}\\.(?=[A-Za-z])`, "g"), "")
      : text;
    writeFileSync(`${folder}/${name}.ts`, `// Generated from bindings/c/ledge.json. Do not edit.\n${plain}\n`);
  }
  return names;
}
