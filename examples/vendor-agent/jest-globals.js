// jest.config.json puts this file in Vitest's place, so that one test file serves both runners.
export { afterAll, expect, test } from "@jest/globals";
