import { defineConfig } from "vitest/config";
import { isQuickRun, leftOutOfQuick } from "./tests/support/quick.js";

const leftOut = isQuickRun ? leftOutOfQuick.map(({ suffix }) => `tests/**/*${suffix}`) : [];

export default defineConfig({
  test: {
    include: ["tests/**/*.test.{js,ts}", "examples/**/*.test.js"],
    // Fixtures hold projects that other runners run. tests/runtimes and tests/newest have their own commands.
    // The refund agent names a real provider, so tests/model runs only copies of it that name a stand-in.
    exclude: [
      "**/node_modules/**",
      "**/fixtures/**",
      "tests/runtimes/**",
      "tests/newest/**",
      "examples/refund-agent/**",
      ...leftOut,
    ],
    // Node loads the built package itself, as it does for users.
    server: { deps: { external: [/\/dist\/(esm|cjs)\//] } },
    // Many tests wait on a browser or a child process, and by default two cores would get one worker.
    maxWorkers: "100%",
    // Files that share a worker load and warm up the package once, which nearly halves a quick run.
    isolate: !isQuickRun,
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
});
