// Every line that the package prints goes through here, so that users' text cannot steer a terminal.

import { printable } from "./wording.js";

/** Escapes every control character except line ends and tabs. JSON text keeps its meaning. */
export function forTerminal(text: string): string {
  return text.replaceAll(/(?:[^\r\n\t]|\r(?!\n)){1,4096}/gu, printable);
}

/** Prints a line to standard output. */
export function print(text: string): void {
  console.log(forTerminal(text));
}

/** Prints a line to standard error. */
export function printNote(text: string): void {
  console.error(forTerminal(text));
}
