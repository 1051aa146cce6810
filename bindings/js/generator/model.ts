// The C types as WebAssembly lays them out.
import { type CType, type Declaration, type Description, bare, camel, pointee } from "./description.ts";
import * as rules from "./rules.ts";

export interface Extent {
  size: number;
  align: number;
}

export interface Field extends Declaration {
  type: string;
  offset: number;
  /** Its name in JavaScript. */
  key: string;
  /** Such as "BodyDef.position". */
  path: string;
  /** For an array of fixed length, the offset of the member that says how much of it is used. */
  countOffset?: number;
}

export const SCALARS: Record<string, { size: number; view: string }> = {
  bool: { size: 1, view: "U8" },
  uint8_t: { size: 1, view: "U8" },
  uint16_t: { size: 2, view: "U16" },
  int32_t: { size: 4, view: "I32" },
  uint32_t: { size: 4, view: "U32" },
  size_t: { size: 4, view: "U32" },
  float: { size: 4, view: "F32" },
  double: { size: 8, view: "F64" },
  uint64_t: { size: 8, view: "" },
};

const POINTER: Extent = { size: 4, align: 4 };
const roundUp = (size: number, align: number): number => Math.ceil(size / align) * align;

export class Model {
  readonly description: Description;
  readonly #types: Map<string, CType>;

  constructor(description: Description) {
    this.description = description;
    this.#types = new Map(description.types.map((type) => [type.name, type]));
  }

  find(type: string): CType | undefined {
    return this.#types.get(type);
  }

  isStruct(type: string): boolean {
    return this.find(type)?.members !== undefined;
  }

  /** The type of the items, if this is a pointer and a count. */
  itemOf(type: string): string | undefined {
    const [items, count, more] = this.find(type)?.members ?? [];
    return items?.name === "items" && count?.name === "count" && !more ? pointee(items.type ?? "") : undefined;
  }

  /** The value, if this is an optional one. */
  valueOf(type: string): Field | undefined {
    return this.find(type)?.members?.[0]?.name === "is_set" ? this.layout(type).fields[1] : undefined;
  }

  extent(type: string): Extent {
    if (type.endsWith("*")) return POINTER;
    const scalar = SCALARS[this.find(type)?.enum ?? type];
    return scalar ? { size: scalar.size, align: scalar.size } : this.layout(type);
  }

  /** Every member, with those of a union at one offset. */
  layout(type: string): Extent & { fields: Field[] } {
    const members = this.find(type)?.members;
    if (!members) throw new Error(`${type} is not a struct`);
    const fields: Field[] = [];
    let size = 0;
    let align = 1;
    for (const member of members) {
      const cases = (member.union ?? [member]).map((one) => ({ ...one, type: one.type ?? "void*" }));
      const alignment = Math.max(...cases.map((one) => this.extent(one.type).align));
      const offset = roundUp(size, alignment);
      for (const one of cases) {
        const path = `${bare(type)}.${one.name}`;
        fields.push({ ...one, offset, path, key: rules.RENAMED_MEMBERS[path] ?? camel(one.name) });
        size = Math.max(size, offset + this.extent(one.type).size * (one.length ?? 1));
      }
      align = Math.max(align, alignment);
    }
    return { size: roundUp(size, align), align, fields };
  }

  /** The members as JavaScript sees them. */
  fields(type: string): Field[] {
    const { fields } = this.layout(type);
    const count = fields.some((field) => field.length) ? fields.find((field) => field.name === "count") : undefined;
    return fields.flatMap((field) => {
      if (field === count || rules.HIDDEN_MEMBERS.test(field.path)) return [];
      const names = rules.FLATTENED[field.path];
      if (!names) return [field.length && count ? { ...field, countOffset: count.offset } : field];
      return this.fields(field.type).map((inner) => ({
        ...inner,
        offset: field.offset + inner.offset,
        key: names[inner.name] ?? inner.key,
      }));
    });
  }
}
