import { bytesOf } from "../../base/base64.js";
import { errorWith } from "../../base/error-fields.js";
import type { Reply } from "../../engine/generated/types.js";
import { corrupt, textOf } from "../../session/reply-text.js";
import { withTypes } from "./js-values.js";
import type { FunctionOptions } from "./options.js";

interface Callee extends Pick<FunctionOptions, "httpErrors"> {
  tool: string;
  isHttp: boolean;
}

/** Returns or throws as the real function would have. Its errors are plain ones, since a model may read them. */
export function resultOf(reply: Reply, callee: Callee): unknown {
  const { tool } = callee;
  switch (reply.fault) {
    case "timeout":
      throw errorWith(`${tool} timed out`, { name: "TimeoutError", code: "ETIMEDOUT" });
    case "reset":
      throw errorWith("read ECONNRESET", { code: "ECONNRESET" });
    case "malformed":
      return corrupt(textOf(reply));
    case "throw":
      throw errorWith(textOf(reply) || `${tool} failed`, reply.js?.error);
    case undefined:
      return orderly(reply, callee);
  }
}

function orderly(reply: Reply, { tool, isHttp, httpErrors }: Callee): unknown {
  const { rpcError, status, headers } = reply;
  if (rpcError) throw errorWith(rpcError.message, { code: rpcError.code });
  if (!reply.isError) return withTypes(valueOf(reply), reply.js?.types);
  const badStatus = status !== undefined && status >= 400;
  if (isHttp && badStatus && httpErrors !== "reject") return status >= 500 ? "" : valueOf(reply);
  const message = textOf(reply) || `${tool} failed${badStatus ? ` with status ${status}` : ""}`;
  const http = status === undefined ? {} : { status, headers: { ...headers } };
  throw errorWith(message, { body: valueOf(reply), ...http, ...reply.js?.error });
}

/** The body is parsed anew for each call, so the caller may change the value. */
function valueOf(reply: Reply): unknown {
  if (reply.base64 !== undefined) return bytesOf(reply.base64);
  if (reply.body !== "") return reply.format === "json" ? JSON.parse(reply.body) : reply.body;
  const hasMedia = reply.content?.some((block) => block.type !== "text");
  return hasMedia ? JSON.parse(JSON.stringify(reply.content)) : textOf(reply);
}
