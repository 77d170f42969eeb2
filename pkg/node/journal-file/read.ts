import { closeSync, openSync, readSync } from "node:fs";
import { StringDecoder } from "node:string_decoder";
import { ToolmockError } from "../../base/errors.js";
import { readError } from "../read-file.js";
import { type CallLine, SIGNATURE, type StartLine, VERSION } from "./format.js";

/** A line that a run left unfinished. */
export interface CutLine {
  cutAt: string;
}

const CHUNK_BYTES = 2 ** 20;

/** A file's lines, read a piece at a time. It is synchronous, as `loadJournal` is. */
export function* linesOf(file: string): Generator<string> {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, "r");
    const [chunk, decoder] = [Buffer.alloc(CHUNK_BYTES), new StringDecoder()];
    let open = "";
    for (let size; (size = readSync(descriptor, chunk)) > 0;) {
      const lines = decoder.write(chunk.subarray(0, size)).split("\n");
      lines[0] = open + lines[0];
      open = lines.pop()!;
      yield* lines;
    }
    yield open + decoder.end();
  } catch (cause) {
    throw readError(file, cause);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** Whether a file's first line is a journal's. */
export function opensJournal(line: string): boolean {
  return line.trimStart().startsWith(SIGNATURE);
}

/** What each line of a journal file says. */
export function* readJournal(
  lines: Iterable<string>,
  file: string,
): Generator<StartLine | CallLine | CutLine> {
  let number = 0;
  let broken: string | undefined;
  for (const written of lines) {
    const place = `${file}:${++number}`;
    if (number === 1 && !opensJournal(written)) {
      throw new ToolmockError(
        "bad-value",
        `${file} is not a toolmock journal. A server writes one with --journal.`,
      );
    }
    if (broken !== undefined) {
      // Only where a run ends can a line have been left unfinished.
      if (!opensJournal(written))
        throw new ToolmockError("syntax", `${broken}: this line is damaged, so a call may be missing.`);
      yield { cutAt: broken };
      broken = undefined;
    }
    const line = parse(written.trim());
    if (line.toolmock && line.version !== VERSION) {
      const message = `${place}: the journal has version ${line.version}, and this toolmock reads ${VERSION}. Update toolmock.`;
      throw new ToolmockError("version", message);
    }
    if (isStart(line) || isCall(line)) yield line;
    else if (written.trim() !== "") broken = place;
  }
  if (broken !== undefined) yield { cutAt: broken };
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

function areChanges(changes: unknown): boolean {
  return (
    Array.isArray(changes) &&
    changes.every(
      (one) => [one?.table, one?.key].every(isText) && /^(created|updated|deleted)$/.test(one.change),
    )
  );
}

function isCall(line: Line): line is CallLine {
  const { call, arguments: paths } = line;
  return (
    [call?.tool, call?.rawArgs, call?.via, call?.decision?.outcome].every(isText) &&
    areChanges(call?.decision?.changes ?? []) &&
    [paths?.checked, paths?.unchecked].every((list) => Array.isArray(list) && list.every(isText))
  );
}
