declare function mockNetwork(mocks: Mocks, options?: NetworkOptions): MockedNetwork;
export { MockedNetwork, NetworkOptions, mockNetwork };
interface MockedNetwork {
  close(): void;
  [Symbol.dispose](): void;
}
interface NetworkOptions {
  passThrough?: readonly string[] | undefined;
  timeoutCapMs?: number | undefined;
}
