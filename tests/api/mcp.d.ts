declare function createMcpServer(mocks: Mocks, options?: McpOptions): McpMockServer;
declare function mcpTransport(mocks: Mocks, options?: McpOptions): McpTransport;
declare function serveMcp(mocks: Mocks, options?: McpOptions & ListenOptions): Promise<RunningServer>;
export {
  McpMockServer,
  type McpOptions,
  McpTransport,
  type RunningServer,
  createMcpServer,
  mcpTransport,
  serveMcp,
};
interface ListenOptions {
  port?: number | undefined;
  control?: boolean | undefined;
}
interface McpMockServer {
  connect(transport: McpTransport): Promise<void>;
  close(): Promise<void>;
}
interface McpOptions {
  name?: string | undefined;
  instructions?: string | undefined;
  tools?: readonly string[] | undefined;
  live?: ((tool: string, args: Record<string, unknown>, signal: AbortSignal) => Promise<object>) | undefined;
  timeoutCapMs?: number | undefined;
  onWarning?: ((message: string) => void) | undefined;
}
interface McpTransport {
  start(): Promise<void>;
  send(message: object): Promise<void>;
  close(): Promise<void>;
}
interface RunningServer {
  readonly url: string;
  close(): Promise<void>;
}
