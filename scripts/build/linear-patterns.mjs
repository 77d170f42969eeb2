import { fromRoot } from "../lib/shell.mjs";

const replacement = JSON.stringify(fromRoot("pkg/schema/linear-pattern.ts"));

/**
 * The JSON Schema library has no option for how patterns are run, so this plugin shadows the global `RegExp` in its
 * validator. A custom `format` could stand in for `pattern`, but nothing could for `patternProperties`.
 * @type {import("rolldown").Plugin}
 */
export const linearPatterns = {
  name: "linear-patterns",
  transform: {
    filter: { id: /@cfworker[\\/]json-schema[\\/].*validate\.js$/ },
    handler: (code) => `import { LinearPattern as RegExp } from ${replacement};\n${code}`,
  },
};
