// The form of bindings/c/ledge.json, and the names that JavaScript gives to what it describes.

export interface Signature {
  result: string;
  parameters: Declaration[];
}

/** A member or a parameter. */
export interface Declaration {
  name: string;
  type?: string;
  length?: number;
  callback?: Signature;
  union?: Declaration[];
  optional?: boolean;
  doc?: string;
}

export interface CType {
  name: string;
  doc?: string;
  opaque?: boolean;
  members?: Declaration[];
  callback?: Signature;
  enum?: string;
  values?: { name: string; value: number; doc?: string }[];
}

export interface CFunction extends Signature {
  name: string;
  doc?: string;
}

export interface Description {
  constants: { name: string; value: number | string }[];
  types: CType[];
  functions: CFunction[];
}

export const camel = (name: string): string => name.replace(/_([a-z0-9])/g, (_, next: string) => next.toUpperCase());
export const snake = (name: string): string => name.replace(/(?<=[a-z0-9])[A-Z]/g, "_$&").toLowerCase();
export const capital = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1);
/** "const LedgeBodyDef*" gives "BodyDef". */
export const bare = (type: string): string => pointee(type).replace(/^Ledge/, "");
/** "const LedgeBodyDef*" gives "LedgeBodyDef". */
export const pointee = (type: string): string =>
  type === "const char*const*" ? "const char*" : type.replace(/^const /, "").replace(/\*$/, "");

/** Turns a comment of the C header into one for JavaScript. */
export function comment(doc: string | undefined, more = ""): string {
  const owners = /^ledge_(body|shape|joint|tile_map|world|contact|scene|reader|writer|snapshot|fixed_step)_/;
  const mechanics = /^ledge_(areas|characters|one_ways|platforms|portals)_/;
  const text = (doc ?? "")
    .replace(/ ?(A null `\w+` stands for the default|False on failure|False after an error)\./g, "")
    .replace(/ ?`\w+` may be null(, and then so may `buffer`)?\./g, "")
    .replace("False if there is none.", "Null if there is none.")
    .replace(/`LEDGE_UNLIMITED`/g, "`Infinity`")
    .replace(/`LEDGE_LIMIT_` constants/g, "`limits`")
    .replace(/`([\w.]+)`/g, (_, name: string) => {
      const short = name
        .replace(owners, "")
        .replace(mechanics, "")
        .replace(/^(ledge_|Ledge)/, "");
      return "`" + (short === short.toUpperCase() ? short : camel(short)) + "`";
    });
  const whole = `${text} ${more}`.trim().replaceAll("*/", "*\\/");
  return whole === "" ? "" : `/** ${whole} */\n`;
}
