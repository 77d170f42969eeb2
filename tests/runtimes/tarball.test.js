// The packed tarball, installed into a project with no configuration, runs the conformance corpus everywhere.

import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { build } from "rolldown";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import webpack from "webpack";
import { entries } from "../../scripts/entries.mjs";
import { ensureNode, nodeMajors } from "../../scripts/lib/setup.mjs";
import { fromRoot } from "../../scripts/lib/shell.mjs";
import { checks } from "../conformance/runner.js";
import { launchChromium, serveFolder } from "../support/browser.js";
import { createConsumer } from "../support/consumer.js";
import { firstLogInFirefox } from "./firefox.js";

const consumer = createConsumer();
const inConsumer = (...path) => join(consumer.folder, ...path);
const tool = (name) => fromRoot("node_modules/.bin", name);
const runtime = (name) => fromRoot("tests/runtimes/node_modules/.bin", name);
const summary = /summary (\{.*\})/;
let tarball;

beforeAll(async () => {
  tarball = await consumer.installTarball();
  cpSync(fromRoot("tests/runtimes/fixtures"), consumer.folder, { recursive: true });
  for (const [format, file] of Object.entries({ esm: "corpus.mjs", cjs: "corpus.cjs" })) {
    await build({
      input: fromRoot("tests/conformance/runner.js"),
      output: { format, file: inConsumer(file) },
    });
  }
});
afterAll(() => consumer.remove());

function expectAllPassed(output) {
  expect(output).toMatch(summary);
  expect(JSON.parse(summary.exec(output)[1])).toEqual({ passed: checks.length, failures: [] });
}

async function outputOf(program, args, env) {
  const { stdout, stderr } = await consumer.run(program, args, env);
  return stdout + stderr;
}

describe.each(nodeMajors)("Node %i", (major) => {
  test.each(["esm.mjs", "commonjs.cjs"])("%s", async (file) => {
    expectAllPassed(await outputOf(ensureNode(major), [file]));
  });
});

describe("test runners", () => {
  test.each(Object.entries({ node: "undefined", jsdom: "object" }))("Jest, %s", async (name, DOCUMENT) => {
    expectAllPassed(await outputOf(tool("jest"), ["jest.test.cjs", `--env=${name}`], { DOCUMENT }));
  });

  test.each(Object.entries({ node: "undefined", jsdom: "object" }))(
    "Jest with ES modules, %s",
    async (name, DOCUMENT) => {
      const env = { DOCUMENT, NODE_OPTIONS: "--experimental-vm-modules" };
      expectAllPassed(await outputOf(tool("jest"), ["jest.test.mjs", `--env=${name}`], env));
    },
  );

  test.each(["--pool=forks", "--pool=vmThreads", "--environment=jsdom"])("Vitest %s", async (flag) => {
    expectAllPassed(await outputOf(tool("vitest"), ["run", "vitest.spec.mjs", flag]));
  });
});

describe("other runtimes", () => {
  test("Deno, with no permissions", async () => {
    const env = { DENO_NO_UPDATE_CHECK: "1", DENO_DIR: inConsumer(".deno") };
    expectAllPassed(await outputOf(runtime("deno"), ["run", "--no-prompt", "esm.mjs"], env));
  });

  test.each(["esm.mjs", "commonjs.cjs"])("Bun, %s", async (file) => {
    expectAllPassed(await outputOf(runtime("bun"), [file], { DO_NOT_TRACK: "1" }));
  });

  test("workerd, bundled by Wrangler without Node compatibility", async () => {
    const date = "2025-01-01";
    const flags = ["--dry-run", "--outdir=bundled", "--name=corpus", `--compatibility-date=${date}`];
    // The banner would check for updates.
    const offline = {
      WRANGLER_SEND_METRICS: "false",
      WRANGLER_HIDE_BANNER: "true",
      XDG_CONFIG_HOME: consumer.folder,
    };
    await consumer.run(runtime("wrangler"), ["deploy", "worker.mjs", ...flags], offline);
    const wasm = readdirSync(inConsumer("bundled")).find((file) => file.endsWith(".wasm"));
    consumer.write(
      "bundled/config.capnp",
      `using Workerd = import "/workerd/workerd.capnp";
       const config :Workerd.Config = (services = [(name = "corpus", worker = (
         compatibilityDate = "${date}",
         modules = [(name = "worker.js", esModule = embed "worker.js"), (name = "${wasm}", wasm = embed "${wasm}")]
       ))]);`,
    );
    expectAllPassed(await outputOf(runtime("workerd"), ["test", "bundled/config.capnp"]));
  });
});

describe("browsers", () => {
  const plainPage = '<script type="module" src="plain.mjs"></script>';

  async function serve(folder, html) {
    const site = await serveFolder(inConsumer(folder), html && { "/index.html": `<!doctype html>${html}` });
    onTestFinished(() => site.close());
    return site.url;
  }

  async function logInChromium(url) {
    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    return new Promise((resolve, reject) => {
      page.on("pageerror", reject);
      page.on("console", (message) => summary.test(message.text()) && resolve(message.text()));
      page.goto(url, { waitUntil: "commit" }).catch(reject);
    });
  }

  test("Chromium, a plain module script", async () => {
    expectAllPassed(await logInChromium(await serve(".", plainPage)));
  });

  test("Chromium, under a Content Security Policy that allows wasm but not eval", async () => {
    const policy = `<meta http-equiv="Content-Security-Policy" content="default-src 'self' 'wasm-unsafe-eval'">`;
    expectAllPassed(await logInChromium(await serve(".", policy + plainPage)));
  });

  test("Chromium, a Web Worker", async () => {
    const page = '<script>new Worker("plain.mjs", { type: "module" })</script>';
    expectAllPassed(await logInChromium(await serve(".", page)));
  });

  test("Chromium, a Vite production build", async () => {
    expect(await outputOf(runtime("vite"), ["build"])).not.toMatch(/externalized/);
    expectAllPassed(await logInChromium(await serve("dist")));
  });

  test.each(["esm.mjs", "commonjs.cjs"])("Chromium, a webpack production build of %s", async (file) => {
    const path = inConsumer(`webpack-${file}`);
    const options = { mode: "production", context: consumer.folder, entry: `./${file}`, output: { path } };
    const stats = await new Promise((resolve, reject) => {
      webpack(options, (error, result) => (error ? reject(error) : resolve(result)));
    });
    expect(stats.toJson().errors).toEqual([]);
    expectAllPassed(await logInChromium(await serve(`webpack-${file}`, '<script src="main.js"></script>')));
  });

  test("Firefox, a plain module script", async () => {
    expectAllPassed(await firstLogInFirefox(await serve(".", plainPage), summary, inConsumer(".firefox")));
  });
});

describe("the package's shape", () => {
  test.each(["nodenext", "preserve"])(
    "a strict TypeScript project with module %s accepts the types",
    async (module) => {
      cpSync(inConsumer("typed.mts"), inConsumer("typed.cts"));
      const flags = ["--noEmit", "--strict", "--skipLibCheck", "false", "--module", module];
      expect(await outputOf(tool("tsc"), [...flags, "typed.mts", "typed.cts"])).toBe("");
    },
  );

  test("the installed command runs", async () => {
    const set = fromRoot("examples/library/usual.json");
    const output = await outputOf("npx", ["--no", "toolmock", "match", set, "--tool", "search_catalog"]);
    expect(output).toBe('search_catalog: otherwise of set "Library, a usual day"\n[]\n');
  });

  test("publint finds nothing", async () => {
    expect(await outputOf(tool("publint"), [tarball, "--strict"])).toContain("All good!");
  });

  test.each([
    ["strict", Object.keys(entries).filter((name) => !entries[name].esmOnly)],
    ["esm-only", Object.keys(entries)],
  ])("are-the-types-wrong finds nothing under its %s profile", async (profile, names) => {
    const paths = names.map((name) => (name === "index" ? "." : `./${name}`));
    const flags = ["--no-definitely-typed", `--profile=${profile}`, "--entrypoints", ...paths];
    await expect(outputOf(tool("attw"), [tarball, ...flags])).resolves.toContain("toolmock");
  });
});
