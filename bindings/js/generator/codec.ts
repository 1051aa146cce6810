// How a value of each C type is typed, written to memory and read from it. In the code that this makes, `w` is the world.
import { bare } from "./description.ts";
import { type Model, SCALARS } from "./model.ts";
import * as rules from "./rules.ts";

/** What tells apart the uses of one C type. */
export interface Use {
  name?: string;
  nullable?: boolean;
}

export const handleOf = (type: string): string | undefined => {
  const name = /^Ledge(\w+)Id$/.exec(type)?.[1];
  return name !== undefined && name in rules.HANDLES ? name : undefined;
};

export const inputName = (type: string): string => bare(type) + (/(Def|Options)$/.test(type) ? "" : "Input");
export const outputName = (type: string): string => bare(type).replace(/Def$/, "Settings");
export const load = (scalar: string, at: string): string => {
  const { size, view } = SCALARS[scalar] ?? { size: 4, view: "U32" };
  return `m.${view}[${size === 1 ? at : `(${at}) >> ${String(Math.log2(size))}`}]!`;
};

export class Codec {
  readonly model: Model;
  /** The types that need a function to write them, and to read them. Both grow as code is made. */
  readonly written = new Set<string>();
  readonly read = new Set<string>();

  constructor(model: Model) {
    this.model = model;
  }

  /** The TypeScript type of what a program gives, or gets. */
  type(type: string, side: "input" | "output", use: Use = {}): string {
    const orNull = use.nullable ? " | null" : "";
    const item = this.model.itemOf(type);
    const value = this.model.valueOf(type);
    if (type === "bool") return "boolean";
    if (type === "const char*") return "string";
    if (type === "uint64_t" && use.name === "user_data") return "unknown";
    if (type === "uint64_t" && rules.BITS.test(use.name ?? "")) return "v.Bits";
    if (type in SCALARS) return "number";
    if (type === "LedgeVec2") return side === "input" ? "v.Vec2Input" : "v.Vec2";
    if (type === "LedgeProperty") return "k.Property";
    if (type === "LedgeGeometry") return side === "input" ? "g.GeometryInput" : "g.Geometry";
    if (handleOf(type)) return `k.${handleOf(type) ?? ""}${orNull}`;
    if (item === "uint8_t") return "Uint8Array<ArrayBuffer>";
    if (item) return `${side === "input" ? "ReadonlyArray" : "Array"}<${this.type(item, side)}>`;
    if (value) return `${this.type(value.type, side)} | null`;
    if (this.model.find(type)?.enum) return `e.${bare(type)}`;
    if (!this.model.isStruct(type)) throw new Error(`JavaScript has no form for ${type}`);
    return `s.${(side === "input" ? inputName : outputName)(type)}${type === "LedgeCell" ? orNull : ""}`;
  }

  /** An expression for a program's value as a number that WebAssembly takes, if the type is a scalar. */
  scalarIn(type: string, value: string, name: string, use: Use = {}): string | undefined {
    if (this.model.find(type)?.enum) return `v.toEnum(e.namesOf${bare(type)}, ${value}, ${name})`;
    if (type === "const char*") return `v.toText(${value}, ${name})`;
    if (type === "uint64_t") return use.name === "user_data" ? `v.toUserData(${value})` : `v.toBits(${value}, ${name})`;
    const check = { bool: "Flag", float: "Float", double: "Float", int32_t: "Int32", uint16_t: "Uint16" }[type];
    return type in SCALARS ? `v.to${check ?? "Uint32"}(${value}, ${name})` : undefined;
  }

  /** The other way. */
  scalarOut(type: string, value: string): string | undefined {
    if (this.model.find(type)?.enum) return `e.namesOf${bare(type)}[${value}]!`;
    if (type === "const char*") return `v.fromText(${value})`;
    if (type === "bool") return `${value} !== 0`;
    if (type === "float") return `v.fromFloat(${value})`;
    return type in SCALARS ? value : undefined;
  }

  /** A statement that gives a value its defaults. */
  start(type: string, at: string): string {
    if (!this.isPlainStruct(type)) return "";
    this.written.add(type);
    return `s.start${bare(type)}(${at});`;
  }

  /** A statement that writes `value` over what is at an address. `name` is for errors. */
  put(type: string, at: string, value: string, name: string, use: Use = {}): string {
    const scalar = this.scalarIn(type, value, name, use);
    const handle = handleOf(type);
    if (type === "uint64_t") return `v.putUint64(${at}, ${scalar ?? ""});`;
    // Making a text may grow the memory, so it comes before the view is read.
    if (type === "const char*") return `v.putPointer(${at}, ${scalar ?? ""});`;
    if (scalar) return `${load(this.model.find(type)?.enum ?? type, at).slice(0, -1)} = ${scalar};`;
    if (type === "LedgeVec2") return `v.putVec2(${at}, ${value}, ${name});`;
    if (type === "LedgeGeometry") return `g.putGeometry(w, ${at}, ${value}, ${name});`;
    if (handle) return `w.${rules.HANDLES[handle] ?? ""}.put${use.nullable ? "OrNull" : ""}(${at}, ${value}, ${name});`;
    this.type(type, "input");
    this.written.add(type);
    const put = `s.put${bare(type)}(w, ${at}, ${value}, ${name});`;
    return type === "LedgeCell" && use.nullable ? `if (${value} !== null) ${put}` : put;
  }

  /** An expression for what is at an address. It reuses the object `into`, if there is one. */
  get(type: string, at: string, use: Use = {}, into?: string): string {
    const handle = handleOf(type);
    const reuse = into === undefined ? "" : `, ${into}`;
    if (type === "uint64_t") return `v.${rules.BITS.test(use.name ?? "") ? "readBits" : "readCount"}(${at})`;
    const scalar = this.scalarOut(type, load(this.model.find(type)?.enum ?? type, at));
    if (scalar) return scalar;
    if (type === "LedgeVec2") return `v.readVec2(${at}${reuse})`;
    if (type === "LedgeProperty") return `new k.Property(w, ${at})`;
    if (type === "LedgeGeometry") return `g.readGeometry(w, ${at})`;
    if (this.model.itemOf(type) === "uint8_t") return `v.readBytes(${at})`;
    if (handle) return `w.${rules.HANDLES[handle] ?? ""}.read${use.nullable ? "OrNull" : ""}(${at})`;
    this.type(type, "output");
    this.read.add(type);
    const read = `s.read${bare(type)}(w, ${at}${reuse})`;
    return type === "LedgeCell" && use.nullable ? `(${load("int32_t", at)} < 0 ? null : ${read})` : read;
  }

  /** Whether `get` can fill an object that it is given. */
  isReusable(type: string): boolean {
    const item = this.model.itemOf(type);
    if (item) return item !== "uint8_t";
    return type === "LedgeVec2" || (this.isPlainStruct(type) && !this.isUnion(type));
  }

  isUnion(type: string): boolean {
    return this.model.find(type)?.members?.some((member) => member.union) ?? false;
  }

  private isPlainStruct(type: string): boolean {
    const isSpecial = /^Ledge(Vec2|Property|Geometry)$/.test(type) || handleOf(type) !== undefined;
    return this.model.isStruct(type) && !isSpecial && !this.model.itemOf(type) && !this.model.valueOf(type);
  }
}
