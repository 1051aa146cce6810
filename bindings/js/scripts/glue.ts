// Generates the glue, and lists the functions that the linker must keep.
import { mkdirSync, readFileSync, existsSync, writeFileSync } from "node:fs";
import { generate } from "../generator/generate.ts";
import { BUILD, ROOT, SOURCES } from "./paths.ts";

const names = generate(`${ROOT}/bindings/c/ledge.json`, `${SOURCES}/src/generated`);
const list = [...names, "malloc", "free"].map((name) => `_${name}\n`).join("");
const file = `${BUILD}/exports.txt`;
mkdirSync(BUILD, { recursive: true });
// Writing it again would cost a link.
if (!existsSync(file) || readFileSync(file, "utf8") !== list) writeFileSync(file, list);
