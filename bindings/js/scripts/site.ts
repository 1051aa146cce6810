// Makes the playground in build/web/playground, on the package as it is packed.
import { build } from "vite";
import { BUILD, SOURCES } from "./paths.ts";

/** Kilobytes. The package holds its WebAssembly, and so is larger than Vite expects of a script. */
const CHUNK_LIMIT = 2000;

await build({
  configFile: false,
  root: `${SOURCES}/playground`,
  base: "./",
  logLevel: "warn",
  worker: { format: "es" },
  build: { outDir: `${BUILD}/playground`, emptyOutDir: true, chunkSizeWarningLimit: CHUNK_LIMIT },
});
