// A user's project, outside the checkout, with toolmock installed in it.

import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { root } from "../../scripts/lib/shell.mjs";

// What npm and Vitest tell their own children must not reach the user's project.
const userEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_registry)|VITEST|NODE_ENV$)/.test(name)),
);

export function createConsumer() {
  const folder = mkdtempSync(join(tmpdir(), "toolmock-consumer-"));
  writeFileSync(join(folder, "package.json"), '{ "name": "consumer", "private": true }\n');

  /** Resolves to `{ stdout, stderr }`, and rejects with both if the program fails. */
  async function run(program, args, env = {}) {
    const options = { cwd: folder, env: { ...userEnv, NO_COLOR: "1", ...env }, maxBuffer: Infinity };
    return promisify(execFile)(program, args, options).catch((error) => {
      throw new Error(`${error.message}\n${error.stdout}`);
    });
  }

  const install = (what) => run("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", what]);

  return {
    folder,
    run,
    install,
    write: (name, text) => writeFileSync(join(folder, name), text),
    remove: () => rmSync(folder, { recursive: true, force: true }),
    /** Packs what is built, without building again under other tests, and returns the tarball's path. */
    async installTarball() {
      const { stdout } = await run("npm", ["pack", root, "--ignore-scripts", "--silent"]);
      const tarball = join(folder, stdout.trim());
      await install(tarball);
      return tarball;
    },
  };
}

/** The code blocks of one language on a Markdown page, given by its path in the repository. */
export function codeBlocks(page, language) {
  const blocks = readFileSync(join(root, page), "utf8").matchAll(/^```(\w*)\n(.*?)^```/gms);
  return [...blocks].flatMap(([, label, code]) => (label === language ? code : []));
}

export const readmeBlocks = (language) => codeBlocks("README.md", language);

/** The README's last example, which needs only toolmock, and the output that it shows. */
export function standaloneExample() {
  return { code: readmeBlocks("js").at(-1), output: readmeBlocks("text").at(-1) };
}
