declare function mockFetch(mocks: Mocks, options?: MockFetchOptions): typeof fetch;
export { type MockFetchOptions, mockFetch };
interface MockFetchOptions {
  live?: ((request: Request) => Promise<Response>) | undefined;
  passThrough?: readonly string[] | undefined;
  timeoutCapMs?: number | undefined;
}
