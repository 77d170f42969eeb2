// The server behind `toolmock edit`. Its routes are between it and its own page, and may change with any release.

import { randomBytes, timingSafeEqual } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { ToolmockError } from "../../base/errors.js";
import { parseJson } from "../../base/json-text.js";
import { readBody } from "../../base/read-body.js";
import { decodeUtf8 } from "../../base/text.js";
import { limits } from "../../engine/rules.js";
import type { Project, Refusal } from "../../features/authoring/storage.js";
import { closeSignal, listenOnLoopback, type RunningServer, sendText } from "../loopback.js";
import type { Folder } from "./folder.js";
import { builtFiles, send } from "./pages.js";
import type { RealServices } from "./real-services.js";

type Fields = Record<string, unknown>;
type Action = (fields: Fields, signal: AbortSignal) => unknown;

const STATUS_BY_CODE: Record<string, number> = { refused: 403, limit: 413, timeout: 504, unreachable: 502 };

function text(fields: Fields, name: string): string {
  const value = fields[name];
  if (typeof value === "string") return value;
  throw new ToolmockError("bad-value", `The request needs "${name}" as text.`);
}

function actionsOf(folder: Folder, real: RealServices): Map<string, Action> {
  const callOf = (fields: Fields) => ({
    tool: text(fields, "tool"),
    args: text(fields, "args"),
    request: fields.request === undefined ? undefined : text(fields, "request"),
  });
  const actions: Record<string, Action> = {
    project: (): Project => ({
      folder: folder.root,
      tools: real.toolsText,
      canSuggest: real.canSuggest,
      baseUrl: real.baseUrl,
    }),
    list: () => folder.list(),
    write: (fields) =>
      folder.write(
        text(fields, "path"),
        text(fields, "text"),
        fields.revision === null ? null : text(fields, "revision"),
      ),
    remove: (fields) => folder.remove(text(fields, "path"), text(fields, "revision")),
    suggest: (fields, signal) => real.suggest(text(fields, "prompt"), signal),
    "real-response": (fields, signal) => real.get(callOf(fields), signal),
    sample: (fields, signal) => real.sample(callOf(fields), signal),
  };
  return new Map(Object.entries(actions).map(([name, action]) => [`/api/${name}`, action]));
}

async function readFields(request: IncomingMessage): Promise<Fields> {
  // Escaping a file's text as a JSON string can about double its size.
  const body = await readBody(request, 2 * limits().documentBytes);
  const fields = parseJson(decodeUtf8(body));
  if (fields === undefined) throw new ToolmockError("bad-value", "The request's body is not JSON.");
  return Object(fields) as Fields;
}

async function perform(action: Action, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const signal = closeSignal(response);
  try {
    send(response, 200, ".json", JSON.stringify(await action(await readFields(request), signal)));
  } catch (error) {
    const { message, cause } = error as Error & { cause?: { code?: string } };
    const refusal: Refusal = { message, isFull: cause?.code === "ENOSPC" || cause?.code === "EDQUOT" };
    const status = error instanceof ToolmockError ? (STATUS_BY_CODE[error.code] ?? 400) : 500;
    send(response, status, ".json", JSON.stringify(refusal));
  }
}

/** The `url` holds a token that is new at each start. Without it, only the page's scripts and styles are served. */
export async function serveEditor(folder: Folder, real: RealServices, port?: number): Promise<RunningServer> {
  const token = randomBytes(24).toString("base64url");
  const actions = actionsOf(folder, real);
  const sendFile = builtFiles();

  function isToken(given: string | null | undefined): boolean {
    const bytes = Buffer.from(given ?? "");
    return bytes.length === token.length && timingSafeEqual(bytes, Buffer.from(token));
  }

  function handle(request: IncomingMessage, response: ServerResponse): void | Promise<void> {
    const [path = "", query] = (request.url ?? "").split("?");
    if (/^\/[\w-]+\.(js|css|svg)$/.test(path)) return sendFile(response, path.slice(1));
    const given =
      path === "/"
        ? new URLSearchParams(query).get("token")
        : request.headers.authorization?.replace(/^Bearer /, "");
    if (!isToken(given)) {
      return sendText(
        response,
        403,
        "Open the address that toolmock edit printed. Its token changes at each start.",
      );
    }
    if (path === "/") return sendFile(response, "edit.html");
    const action = request.method === "POST" && actions.get(path);
    return action ? perform(action, request, response) : sendText(response, 404, "There is no such page.");
  }

  const server = await listenOnLoopback(handle, { port });
  return { url: `${server.url}/?token=${token}`, close: server.close };
}
