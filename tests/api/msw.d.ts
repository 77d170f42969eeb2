declare function mockHandler(mocks: Mocks, options?: MockFetchOptions): HttpHandler;
export { type MockFetchOptions, mockHandler };
import { HttpHandler } from "msw";
interface MockFetchOptions {
  live?: ((request: Request) => Promise<Response>) | undefined;
  passThrough?: readonly string[] | undefined;
  timeoutCapMs?: number | undefined;
}
