// What the package exports. After a change here, run `npm run generate -- exports api`.

/**
 * @typedef {object} Entry
 * @property {string} source
 * @property {boolean} [esmOnly] Has no CommonJS build, because what it plugs into has none.
 */

/**
 * Import paths by name: `index` is `toolmock`, and `foo` is `toolmock/foo`.
 * @type {Record<string, Entry>}
 */
export const entries = {
  index: { source: "pkg/entries/node.ts" },
  slim: { source: "pkg/entries/slim.ts" },
  node: { source: "pkg/node/index.ts" },
};

/**
 * ES modules with no import path of their own: `toolmock` on other runtimes, and the command line.
 * @type {Record<string, string>}
 */
export const otherModules = {
  browser: "pkg/entries/browser.ts",
  workerd: "pkg/entries/workerd.ts",
  cli: "pkg/cli/main.ts",
};
