import { ToolmockError } from "../../base/errors.js";
import { type CallLine, SIGNATURE, type StartLine, VERSION } from "./format.js";

/** The runs of a journal file, and the latest line of each call in the order that the calls were made. */
export function readLines(text: string, file: string): { starts: StartLine[]; calls: CallLine[] } {
  if (!text.startsWith(SIGNATURE)) {
    throw new ToolmockError(
      "bad-value",
      `${file} is not a toolmock journal. A server writes one with --journal.`,
    );
  }
  const starts: StartLine[] = [];
  const calls = new Map<string, CallLine>();
  const lines = text.split("\n");
  for (const [index, written] of lines.entries()) {
    const line = parse(written);
    const place = `${file}:${index + 1}`;
    if (line.toolmock && line.version !== VERSION) {
      const message = `${place}: the journal has version ${line.version}, and this toolmock reads ${VERSION}. Update toolmock.`;
      throw new ToolmockError("version", message);
    }
    if (isStart(line)) starts.push(line);
    else if (isCall(line)) calls.set(`${line.run} ${line.id}`, line);
    // A line may be unfinished where a run ends. Its call was not answered.
    else if (written.trim() !== "" && !(lines[index + 1]?.startsWith(SIGNATURE) ?? true)) {
      throw new ToolmockError("syntax", `${place}: this line is damaged, so a call may be missing.`);
    }
  }
  return { starts, calls: [...calls.values()] };
}

type Line = Partial<StartLine & CallLine>;

function parse(text: string): Line {
  try {
    return Object(JSON.parse(text));
  } catch {
    return {};
  }
}

const isText = (value: unknown) => typeof value === "string";

function isStart(line: Line): line is StartLine {
  const { cases, tools } = line;
  return (
    Array.isArray(cases) &&
    cases.every((listed) => [listed?.tool, listed?.set, listed?.id, listed?.when].every(isText)) &&
    Array.isArray(tools) &&
    tools.every((tool) => isText(tool?.name) && typeof tool.mayWrite === "boolean")
  );
}

function isCall(line: Line): line is CallLine {
  const { call, arguments: paths } = line;
  return (
    [call?.tool, call?.rawArgs, call?.via, call?.decision?.outcome].every(isText) &&
    [paths?.checked, paths?.unchecked].every((list) => Array.isArray(list) && list.every(isText))
  );
}
