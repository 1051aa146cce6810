// Makes the package in build/web/package, from the sources, their types and ledge.wasm.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { build } from "vite";
import { BUILD, ROOT, SOURCES } from "./paths.ts";

const folder = `${BUILD}/package`;
const version = /project\(ledge VERSION ([\d.]+)/.exec(readFileSync(`${ROOT}/CMakeLists.txt`, "utf8"))?.[1];
const packed = gzipSync(readFileSync(`${BUILD}/ledge.wasm`), { level: 9 });

await build({
  configFile: false,
  root: SOURCES,
  logLevel: "warn",
  define: { PACKED_WASM: JSON.stringify(packed.toString("base64")) },
  build: {
    outDir: folder,
    emptyOutDir: true,
    minify: false,
    target: "es2022",
    lib: { entry: "src/index.ts", formats: ["es"], fileName: "ledge" },
  },
});
cpSync(`${BUILD}/types/src`, `${folder}/types`, { recursive: true });
cpSync(`${ROOT}/LICENSE`, `${folder}/LICENSE`);
cpSync(`${ROOT}/docs/javascript.md`, `${folder}/README.md`);

const manifest = {
  name: "ledge-physics",
  version,
  description:
    "A fast, deterministic 2D physics engine for games, with moving platforms, one-ways, portals and a character",
  keywords: ["physics", "2d", "game", "platformer", "webassembly", "deterministic"],
  license: "MIT",
  type: "module",
  exports: { ".": { types: "./types/index.d.ts", default: "./ledge.js" } },
  types: "./types/index.d.ts",
  sideEffects: false,
  engines: { node: ">=18" },
};
writeFileSync(`${folder}/package.json`, `${JSON.stringify(manifest, null, 2)}\n`);
console.log(`The WebAssembly is ${(packed.length / 1000).toFixed(0)} kB gzipped.`);
