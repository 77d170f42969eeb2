// The examples name a real provider, as a user's tests do. In this project they only replay, and so never reach it.

import { afterAll, expect, vi } from "vitest";
import { fromRoot } from "../../scripts/lib/shell.mjs";

if (expect.getState().testPath.startsWith(fromRoot("examples"))) {
  vi.stubEnv("TOOLMOCK_RECORD", "none");
  vi.stubEnv("OPENAI_BASE_URL", undefined);
  afterAll(() => vi.unstubAllEnvs());
}
