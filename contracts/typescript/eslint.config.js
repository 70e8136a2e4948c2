// `npm run lint` uses this from the top of the repository, so that it also covers the tests and the sandbox's pages.
import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["**/dist/", "**/*.gen.*"]),
  js.configs.recommended,
  { rules: { "no-unused-vars": ["error", { ignoreRestSiblings: true }], eqeqeq: "error", "prefer-const": "error" } },
  { files: ["**/*.ts"], extends: [typescript.configs.strict] },
  {
    files: ["contracts/typescript/src/**"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
  },
  { files: ["contracts/**/*.js"], languageOptions: { globals: globals.node } },
  { files: ["deploy/**/*.js"], languageOptions: { globals: { ...globals.browser, SwaggerUIBundle: "readonly" } } },
);
