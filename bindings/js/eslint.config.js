import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import ts from "typescript-eslint";

export default defineConfig(
  { ignores: ["src/generated"] },
  js.configs.recommended,
  // The benchmarks run in Node and in a browser, on packages that only they install.
  {
    files: ["bench/*.js"],
    languageOptions: { globals: { console: false, performance: false, process: false, URL: false } },
  },
  {
    files: ["**/*.ts"],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      // With noUncheckedIndexedAccess, every read of a typed array needs one.
      "@typescript-eslint/no-non-null-assertion": "off",
      // An exception of a hook is thrown again as it is.
      "@typescript-eslint/only-throw-error": ["error", { allowThrowingUnknown: true }],
      "@typescript-eslint/no-floating-promises": [
        "error",
        { allowForKnownSafeCalls: [{ from: "package", package: "node:test", name: "test" }] },
      ],
    },
  },
);
