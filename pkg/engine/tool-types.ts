// The types of an agent's tools, read by their shape, so that no framework is imported.

/** What one tool is sent, and what it gives back. */
export interface ToolType {
  args: unknown;
  result: unknown;
}

/** Tools of which nothing is known: any name, any arguments, any result. */
export type AnyTools = Record<string, ToolType>;

/**
 * The type argument of a plain `Mocks`. It must be `any`, so that mocks with typed tools can be passed where a plain
 * `Mocks` is asked for.
 */
// oxlint-disable-next-line typescript/no-explicit-any
export type Untyped = any;

/** The type argument of the mocks for a `tools` option. An option whose type tells nothing gives a plain `Mocks`. */
export type ToolsOf<Option> = AnyTools extends ToolTypes<Option> ? Untyped : ToolTypes<Option>;

export type ToolName<Tools> = keyof Tools & string;

/** The names that the type spells out, which for `AnyTools` are none. */
export type TypedToolName<Tools> = ToolName<{
  [Name in keyof Tools as string extends Name ? never : Name]: true;
}>;

export type ToolNamed<Tools extends AnyTools, Name> = unknown extends Tools
  ? ToolType
  : Name extends keyof Tools
    ? Tools[Name]
    : ToolType;

/** What `mocks.fn` gives for the tool. */
export type ToolFunction<Tool extends ToolType> = {} extends Tool["args"]
  ? (args?: Tool["args"], ...context: unknown[]) => Promise<Tool["result"]>
  : (args: Tool["args"], ...context: unknown[]) => Promise<Tool["result"]>;

/**
 * From the type of the `tools` option, each tool's `{ args, result }` by its name. What the type does not tell is
 * `unknown`, and if it does not tell every name, any name is allowed.
 */
export type ToolTypes<Tools> = unknown extends Tools
  ? AnyTools
  : [Tools] extends [readonly (infer Tool)[]]
    ? Listed<Tool>
    : [Tools] extends [object]
      ? Keyed<Tools>
      : AnyTools;

/**
 * AI SDK and Mastra tools. Both declare `execute`, which sets them apart from a document of definitions.
 * The AI SDK keeps only the type of the parsed arguments, as `_type`.
 */
type Keyed<Tools> = [keyof Tools] extends [never]
  ? AnyTools
  : false extends DeclaresExecute<Tools[keyof Tools]>
    ? AnyTools
    : {
        -readonly [Name in keyof Tools & string]: {
          args: Known<
            SchemaInput<
              Member<Tools[Name], "inputSchema">,
              Member<Member<Tools[Name], "inputSchema">, "_type">
            >
          >;
          result: Known<KeyedResult<Tools[Name]>>;
        };
      };

type DeclaresExecute<Tool> = Tool extends unknown ? ("execute" extends keyof Tool ? true : false) : never;

/** Mastra's `execute` adds its own validation errors to the result, so the schema tells it better. */
type KeyedResult<Tool> = "suspendSchema" extends keyof Tool
  ? SchemaInput<Member<Tool, "outputSchema">, unknown>
  : LastYielded<Awaited<Returned<Member<Tool, "execute">>>>;

/** LangChain tools. The type of an OpenAI Agents tool does not keep its name. */
type Listed<Tool> = [Tool] extends [never]
  ? AnyTools
  : {
      [Each in Tool as string extends NameOf<Each> ? never : NameOf<Each>]: {
        args: Known<TextAsInput<SchemaInput<Member<Each, "schema">, unknown>>>;
        result: Known<ListedResult<Awaited<Returned<Member<Each, "func">>>>>;
      };
    } & (string extends NameOf<Tool> ? AnyTools : unknown);

type NameOf<Tool> = Tool extends { name: infer Name extends string; invoke: unknown } ? Name : string;

type TextAsInput<Input> = [Input] extends [string] ? { input: Input } : Input;

/**
 * LangChain's content-and-artifact pair, message and Command are scripted in another form than the tool returns, so
 * their result is `unknown`. Any list may be such a pair.
 */
type ListedResult<Result> =
  Exclude<Result, AsyncIterable<unknown>> extends infer Value
    ? [Extract<Value, readonly unknown[] | { lc_direct_tool_output: boolean }>] extends [never]
      ? Value
      : unknown
    : never;

/** The schema's input type, before defaults and transforms, where the tool's type keeps its schema. */
type SchemaInput<Schema, Otherwise> = [Schema] extends [
  { "~standard": { types?: { input: infer Input } | undefined } },
]
  ? Input
  : Otherwise;

type Member<Tool, Key extends string> = Tool extends unknown
  ? Key extends keyof Tool
    ? NonNullable<Tool[Key]>
    : never
  : never;
type Returned<Callable> = Callable extends (...parameters: never[]) => infer Result ? Result : never;
type LastYielded<Result> = Result extends AsyncIterable<infer Part> ? Part : Result;

/** `never` and `any` both mean that the framework's type did not tell. */
type Known<Type> = [Type] extends [never] ? unknown : unknown extends Type ? unknown : Type;
