// Where things are.
import { fileURLToPath } from "node:url";

const at = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

export const ROOT = at("../../..").replace(/[\\/]$/, "");
export const SOURCES = `${ROOT}/bindings/js`;
export const BUILD = `${ROOT}/build/web`;
export const SCENES = `${ROOT}/tools/scenes`;
