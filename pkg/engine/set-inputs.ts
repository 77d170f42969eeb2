// Sets as programs write them. `MockSet` and its parts keep the narrower shapes that programs read.

import type {
  MockCase,
  MockResponse,
  MockSet,
  MockTable,
  MockTool,
  StateValue,
  Templating,
  WhenInput,
} from "./generated/types.js";
import type { Records, Row } from "./records.js";

/** `T` with some fields replaced, and with `undefined` allowed in each that is optional. */
type Widened<T, Fields> = Fields & {
  [Name in keyof T as Exclude<Name, keyof Fields>]: T[Name] | (undefined extends T[Name] ? undefined : never);
};

export type MockResponseInput = Widened<
  MockResponse,
  {
    /** Whether placeholders in the body are filled. "all" also fills header values and MCP content. */
    template?: Templating | undefined;
    /** HTTP response headers. A list of values gives a header several lines. */
    headers?: Readonly<Record<string, string | readonly string[]>> | undefined;
  }
>;

/** What a function has besides the call's arguments. */
export interface ResponseContext {
  /** Its writes are made when the function returns, all or none. */
  records: Records;
  /** The row of its case's `find`. */
  record: Row | undefined;
  state: Readonly<Record<string, StateValue>>;
  /** For a call over HTTP. The names of headers are in lower case. */
  request:
    | { method: string; url: string; headers: Readonly<Record<string, string>>; body: string }
    | undefined;
  signal: AbortSignal;
}

/** Computes a response. What it returns is never filled in as a template. */
// oxlint-disable-next-line typescript/no-explicit-any -- Without tool types, a function may declare any arguments.
export type ResponseFunction<Args = any> = (
  args: Args,
  context: ResponseContext,
) => MockResponseInput | Promise<MockResponseInput>;

type Respond = MockResponseInput | ResponseFunction;

export type MockCaseInput = Widened<
  MockCase,
  {
    /** All must hold. Arguments without a condition are free. */
    when?: WhenInput | undefined;
    /** The response, or a function that gives it. A list gives one to each call, and its last repeats. */
    respond: Respond | readonly Respond[];
  }
>;

export type MockToolInput = Widened<
  MockTool,
  {
    /** Tried in order. The first that holds answers. */
    cases?: readonly MockCaseInput[] | undefined;
    /** Answers when no case does. "keepLooking", the default, moves on to the next set. */
    otherwise?: "keepLooking" | Respond | undefined;
  }
>;

type Rows = readonly object[] | Readonly<Record<string, object>>;

export type MockSetInput = Widened<
  MockSet,
  {
    /** The mocked tools, by their exact names. */
    tools?: Readonly<Record<string, MockToolInput>> | undefined;
    /** Tables that the tools read and change, by name. */
    records?: Readonly<Record<string, Widened<MockTable, { rows?: Rows | undefined }>>> | undefined;
  }
>;

export type TableInput = Widened<
  MockTable,
  {
    /** A list of rows or an object of rows by key: as values, as JSON text, or as a file's bytes. */
    rows?: Rows | string | Uint8Array | undefined;
  }
>;
