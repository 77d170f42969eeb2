import type { ResponseContext } from "../../engine/functions.js";
import type { ArgumentTest, MockResponse, WhenEntry, WhenInput } from "../../engine/generated/types.js";
import type { MockCase } from "../../engine/mock-set.js";
import type { ToolType } from "../../engine/tool-types.js";

/** Such as "GET https://shop.example/orders/{id}". */
export type Route = `${"GET" | "HEAD" | "POST" | "PUT" | "PATCH" | "DELETE" | "OPTIONS"} ${string}`;

/** The fields of a case that `on` takes beside its conditions and its answer. */
export type StubFields = Omit<MockCase, "when" | "respond">;

/** A case's `when`. Where the arguments' type is known, each path must start at one of them. */
export type StubWhen<Args> = unknown extends Args
  ? WhenInput
  : { readonly [Path in PathIn<Args>]?: ArgumentTest } | readonly (WhenEntry & EntryOn<PathIn<Args>>)[];

type PathIn<Args> = Args extends unknown
  ? (keyof Args & string) | `${keyof Args & string}${"." | "["}${string}` | `$${string}`
  : never;

interface EntryOn<Path> {
  arg?: Path;
  anyOf?: readonly EntryOn<Path>[];
  allOf?: readonly EntryOn<Path>[];
  not?: EntryOn<Path>;
  [other: string]: unknown;
}

/** A stub that waits for its answer. Several answers are a sequence, whose last repeats. */
export interface Stub<Tool extends ToolType = ToolType, Owner = unknown> {
  /** Answers with values: text as `text`, and all else as `json`. */
  reply(...values: Answer<Tool["args"], ValueOf<Tool["result"]>>[]): Owner;
  /** Answers with whole responses, which may have a status, a delay or a fault. */
  respond(...responses: Answer<Tool["args"], MockResponse>[]): Owner;
}

type Answer<Args, Value> =
  | Exclude<Value, void>
  | ((args: ArgumentsOf<Args>, context: ResponseContext) => Value | Promise<Value>);

// oxlint-disable-next-line typescript/no-explicit-any -- with unknown, every function would have to declare its arguments
type ArgumentsOf<Args> = unknown extends Args ? any : Args;

/**
 * Any value. This is not `unknown`, which would absorb the function type beside it in a union and leave the function's
 * parameters untyped.
 */
type ValueOf<Result> = unknown extends Result ? {} | null | void : Result;
