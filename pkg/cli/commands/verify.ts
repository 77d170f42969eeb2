import type { Command } from "commander";
import { ToolmockError } from "../../base/errors.js";
import { print } from "../../base/terminal.js";
import { plural } from "../../base/wording.js";
import type { VerifyOptions } from "../../features/verify/types.js";
import { loadJournal } from "../../node/journal-file/load.js";
import { EXIT } from "../exit.js";

export function addVerify(program: Command): void {
  program
    .command("verify")
    .description("check a server's journal file, as mocks.verify() does")
    .argument("<journal>", "the file given to --journal")
    .option("--allow-no-calls", "pass although no call was made")
    .option("--allow-blocked [tools...]", "accept calls that no case took, of these tools or of any")
    .option(
      "--allow-rejected [tools...]",
      "accept calls whose arguments were refused, of these tools or of any",
    )
    .option("--require-cases-used", "fail for each case that answered no call")
    .option("--all-runs", "also count the calls from before the server last started")
    .action(verify);
}

interface Flags extends VerifyOptions {
  allRuns?: boolean;
  allowBlocked?: true | string[];
  allowRejected?: true | string[];
}

function verify(
  file: string,
  { allowBlocked: blocked, allowRejected: rejected, allRuns, ...options }: Flags,
): void {
  const journal = loadJournal(file, { allRuns });
  try {
    journal.verify({ ...options, allow: { blocked, rejected } });
    print(`${plural(journal.calls.length, "call")}, and no problems.`);
  } catch (error) {
    if (!(error instanceof ToolmockError)) throw error;
    print(error.message);
    process.exitCode = EXIT.no;
  }
}
