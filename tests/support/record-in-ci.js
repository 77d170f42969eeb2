import { afterEach, beforeEach, vi } from "vitest";

/** For a file whose tests record from stand-in services. In CI nothing would be recorded otherwise. */
export function recordInCi() {
  beforeEach(() => void vi.stubEnv("TOOLMOCK_RECORD", "missing"));
  afterEach(() => void vi.unstubAllEnvs());
}
