// Whether a request may change data through GraphQL.

import { withoutBom } from "../../base/text.js";
import { graphQlOperations } from "../../engine/rules.js";
import { readSpans, stringOf } from "../../engine/spans.js";

/** The fields of a query string, a form or a JSON object. A name may repeat, and servers differ on which counts. */
type Fields = [name: string, value: string | undefined][];

const ENDPOINT = /\/(graphql|gql)(\.\w+)?\/?$/i;
const PROTOCOL_FIELDS = ["operationName", "variables"];
/** These name a document that only the server has. */
const STORED_DOCUMENT_FIELDS = ["documentId", "doc_id", "queryId", "id", "extensions"];

/**
 * True for a mutation or a subscription, and for GraphQL that cannot be read. `url` may be a path alone.
 * `body` is the request's own, or the call's arguments as JSON. A request that is not GraphQL gives false.
 */
export function graphQlMayWrite({ url, body }: { url: string; body?: string | null | undefined }): boolean {
  const { pathname, searchParams } = new URL(url, "http://localhost");
  const isEndpoint = ENDPOINT.test(pathname);
  const inUrl: Fields = [...searchParams];
  const inBody = operationsIn(body ?? "", isEndpoint);
  const hasDocument = (fields: Fields) => valuesOf(fields, "query").length > 0;
  if (isEndpoint && !hasDocument(inUrl) && !inBody.every(hasDocument)) return true;
  const names = valuesOf(inUrl, "operationName");
  return [inUrl, ...inBody].some((fields) => mayWrite(fields, names, isEndpoint));
}

/** A batch has several. */
function operationsIn(body: string, isEndpoint: boolean): Fields[] {
  if (/^\s*(\{\s*\})?\s*$/.test(body)) return [];
  const json = readSpans(withoutBom(body));
  if (json) {
    return (json.kind === "array" ? json.children : [json]).map(({ children }) =>
      children.flatMap((field): Fields => {
        if (field.kind === "null") return [];
        return [[field.name ?? "", stringOf(field) ?? (field.name === "query" ? undefined : field.source)]];
      }),
    );
  }
  const form: Fields = [...new URLSearchParams(body)];
  if (valuesOf(form, "query").length > 0) return [form];
  // With the type application/graphql, the body is the document.
  return isEndpoint || looksLikeMutation(body) ? [[["query", body]]] : [form];
}

function mayWrite(fields: Fields, namesInUrl: (string | undefined)[], isEndpoint: boolean): boolean {
  const has = (name: string) => valuesOf(fields, name).length > 0;
  const documents = valuesOf(fields, "query");
  const isGraphQl = isEndpoint || PROTOCOL_FIELDS.some(has);
  if (documents.length === 0) {
    const isPersisted = valuesOf(fields, "extensions").some((text) => text?.includes("persistedQuery"));
    return isPersisted || ((isEndpoint || has("operationName")) && STORED_DOCUMENT_FIELDS.some(has));
  }
  const own = valuesOf(fields, "operationName");
  const names = own.length > 0 ? [...own, ...namesInUrl] : [];
  return documents.some((text = "") => writes(text, names) ?? (isGraphQl || looksLikeMutation(text)));
}

/** Nothing for text that is no document with an operation. Unless each of `names` picks one, all of them count. */
function writes(document: string, names: (string | undefined)[]): boolean | undefined {
  const all = graphQlOperations(withoutBom(document));
  if (!all) return undefined;
  const named = names.map((wanted) => all.filter(({ name }) => name !== undefined && name === wanted));
  const chosen = named.length > 0 && named.every(({ length }) => length > 0) ? named.flat() : all;
  return chosen.some(({ isQuery }) => !isQuery);
}

/** Search APIs have a `query` too. Only text with these in it could be a mutation to a more lenient parser. */
function looksLikeMutation(text: string): boolean {
  return /\bmutation\b/i.test(text) && text.includes("{");
}

function valuesOf(fields: Fields, wanted: string): (string | undefined)[] {
  return fields.filter(([name, value]) => name === wanted && value !== "").map(([, value]) => value);
}
