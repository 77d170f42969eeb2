import { checkOptions } from "../../base/options.js";
import type { MockResponse, ToolDefinition, ToolKind } from "../../engine/generated/types.js";
import { definedBody, withRequiredHeaders } from "./defined-body.js";

/** A ready-made response. Later releases may add templates and reword them. */
export interface ResponseTemplate {
  id: string;
  label: string;
  failure: boolean;
  response: MockResponse;
}

export interface TemplateOptions {
  /** Left out, it is the definition's, or else "function". */
  kind?: ToolKind | undefined;
  /** "table", "documents", "form", "reminder" and "escalation" have templates of their own. */
  shape?: string | undefined;
  /** With an example, an output schema or a media type, the first template is made from those. */
  definition?: ToolDefinition | undefined;
}

/** Ready-made responses for a tool, the most specific first. Each call gives new objects, free to change. */
export function responseTemplates(options: TemplateOptions = {}): ResponseTemplate[] {
  checkOptions("responseTemplates", options, ["kind", "shape", "definition"]);
  const { definition, shape, kind = definition?.kind ?? "function" } = options;
  const status = kind === "http" ? definition?.status : undefined;
  const succeeding = (body: MockResponse): MockResponse => {
    const isEmpty = status === 204 || status === 205;
    const response = { ...(status !== undefined && { status }), ...(!isEmpty && body) };
    return definition ? withRequiredHeaders(definition, response) : response;
  };
  const own = definition && definedBody(definition);
  const label =
    definition?.outputSchema && !definition.examples
      ? "Sample from the schema"
      : "Sample from the definition";
  return [
    ...(own ? [success("sample", label, succeeding(own))] : []),
    ...ofShape(shape, kind === "http" ? { status: 422 } : { isError: true }),
    ...ofKind(kind, succeeding({ json: { ok: true } })),
  ];
}

function success(id: string, label: string, response: MockResponse): ResponseTemplate {
  return { id, label, failure: false, response };
}

function failure(id: string, label: string, response: MockResponse): ResponseTemplate {
  return { id, label, failure: true, response };
}

function ofKind(kind: ToolKind, usual: MockResponse): ResponseTemplate[] {
  const successes = [success("success", "Success", usual), success("empty-list", "Empty list", { json: [] })];
  const toolError = failure("tool-error", "Tool error", {
    isError: true,
    text: "The tool could not do that.",
  });
  const timedOut = failure("timed-out", "Timed out", { fault: "timeout" });
  const refusal = (id: string, status: number, error: string, more?: MockResponse) =>
    failure(id, `${error} (${status})`, { status, ...more, json: { error } });
  switch (kind) {
    case "http":
      return [
        ...successes,
        refusal("bad-request", 400, "Bad request"),
        refusal("unauthorized", 401, "Unauthorized"),
        refusal("not-found", 404, "Not found"),
        refusal("rate-limited", 429, "Rate limited", { headers: { "retry-after": "1" } }),
        refusal("service-down", 503, "Service down"),
        timedOut,
      ];
    case "mcp":
      return [
        success("content", "Content", { text: "Done." }),
        success("empty-text", "Empty text", { text: "" }),
        toolError,
        timedOut,
      ];
    case "function":
      return [
        ...successes,
        toolError,
        failure("throws", "Throws", { fault: "throw", text: "The tool crashed." }),
        timedOut,
      ];
    default:
      throw new TypeError(`A tool's kind is "function", "http" or "mcp", not ${JSON.stringify(kind)}.`);
  }
}

/** `failing` is how a tool of this kind says that it failed. */
function ofShape(shape: string | undefined, failing: MockResponse): ResponseTemplate[] {
  const action = (receipt: object, error: string) => [
    success("accepted", "Accepted", { json: { status: "accepted", ...receipt } }),
    failure("failed", "Failed", { ...failing, json: { status: "failed", error } }),
  ];
  switch (shape) {
    case "table": {
      const rows = [
        [1, "First"],
        [2, "Second"],
      ];
      return [
        success("rows", "Rows", { json: { columns: ["id", "name"], rows } }),
        success("no-rows", "No rows", { json: { columns: ["id", "name"], rows: [] } }),
        failure("query-fails", "Query fails", { ...failing, json: { error: "The query failed." } }),
      ];
    }
    case "documents": {
      const hit = { title: "A document", text: "The passage that was found.", source: "doc-1", score: 0.9 };
      return [
        success("hits", "Hits", { json: { hits: [hit] } }),
        success("no-hits", "No hits", { json: { hits: [] } }),
      ];
    }
    case "form":
      return action({ submissionId: "submission-1", fields: {} }, "The form was not accepted.");
    case "reminder":
      return action(
        { reminderId: "reminder-1", at: "2030-01-15T09:30:00Z", message: "Follow up." },
        "The reminder could not be set.",
      );
    case "escalation":
      return action(
        { ticketId: "ticket-1", team: "Support", message: "A person will take over." },
        "Nobody is available to take over.",
      );
    default:
      return [];
  }
}
