import { setupServer } from "msw/node";
import { mockFetch } from "toolmock/fetch";
import { mockHandler } from "toolmock/msw";
import { serveMocks } from "toolmock/node";
import { onTestFinished, vi } from "vitest";
import { closedLater } from "../support/services.js";

/** For each way in: from mocks to a fetch that takes the real service's URLs. */
export const waysIn = Object.entries({
  mockFetch: async (mocks, options) => mockFetch(mocks, options),
  async MSW(mocks, options) {
    const quiet = vi.spyOn(console, "error").mockImplementation(() => {});
    const msw = setupServer(mockHandler(mocks, options));
    msw.listen();
    onTestFinished(() => {
      msw.close();
      quiet.mockRestore();
    });
    return (...request) => fetch(...request);
  },
  async serveMocks(mocks, options) {
    const { url } = closedLater(await serveMocks(mocks, options));
    return (address, init) => fetch(address.replace(/^https?:\/\/[^/]+/, url), init);
  },
});
