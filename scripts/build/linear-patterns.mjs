import { fromRoot } from "../lib/shell.mjs";

const replacement = JSON.stringify(fromRoot("pkg/schema/linear-pattern.ts"));

/**
 * The JSON Schema library has no option for how patterns are run, so its validator gets another `RegExp`.
 * @type {import("rolldown").Plugin}
 */
export const linearPatterns = {
  name: "linear-patterns",
  transform: {
    filter: { id: /@cfworker[\\/]json-schema[\\/].*validate\.js$/ },
    handler: (code) => `import { LinearPattern as RegExp } from ${replacement};\n${code}`,
  },
};
