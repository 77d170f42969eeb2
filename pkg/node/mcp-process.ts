// A real MCP server's process, as lines of text in and out. The SDK's transport would round numbers and drop fields.

import { once } from "node:events";
import type { Readable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import spawn from "cross-spawn";
import { ToolmockError } from "../base/errors.js";

/** A command such as `npx` may have to fetch its server first. */
export const START_TIMEOUT_MS = 60_000;
/** How long a server gets to exit after its input is closed, and again after SIGTERM. */
const STOP_STEP_MS = 1000;

export interface McpProcess {
  write(line: string): void;
  onLine(listener: (line: string) => void): void;
  /** Resolves when the server has exited, to the error that any further call should get. */
  ended: Promise<ToolmockError>;
  /** The same error, once the server has exited. */
  failure: ToolmockError | undefined;
  stop(): Promise<void>;
}

/** The server gets this process's environment and standard error. */
export async function startMcpProcess(command: string, args: readonly string[]): Promise<McpProcess> {
  const failed = (reason: string) =>
    new ToolmockError("unreachable", `the MCP server "${command}" failed: ${reason}`);
  const child = spawn(command, args, { stdio: ["pipe", "pipe", "inherit"], windowsHide: true });
  await once(child, "spawn").catch(({ code, message }: NodeJS.ErrnoException) => {
    throw failed(code === "ENOENT" ? "there is no such command" : message);
  });
  // A write to a server that has gone is reported by `ended`.
  child.on("error", () => {}).stdin?.on("error", () => {});
  const server: McpProcess = {
    write: (line) => void child.stdin?.write(`${line}\n`),
    onLine: (listener) => readLines(child.stdout as Readable, listener),
    ended: new Promise((resolve) =>
      child.once("close", () => resolve((server.failure = failed("it closed the connection")))),
    ),
    failure: undefined,
    async stop() {
      child.stdin?.end();
      for (const signal of ["SIGTERM", "SIGKILL"] as const) {
        await Promise.race([server.ended, delay(STOP_STEP_MS, undefined, { ref: false })]);
        child.kill(signal);
      }
      // A process that the server started may still hold the pipe.
      child.stdout?.destroy();
    },
  };
  return server;
}

/** Gives each line that is not blank. Node's readline also breaks at U+2028, which JSON may hold in a string. */
export function readLines(input: Readable, listener: (line: string) => void): void {
  let unfinished = "";
  const give = (line: string) => {
    if (line.trim() !== "") listener(line.trim());
  };
  input.setEncoding("utf8").on("data", (chunk: string) => {
    const [first = "", ...others] = chunk.split("\n");
    const lines = [unfinished + first, ...others];
    unfinished = lines.pop() ?? "";
    for (const line of lines) give(line);
  });
  input.once("end", () => give(unfinished));
}
