import { InvalidArgumentError } from "commander";

/** Reads a flag's value as a whole number from `least` to what a timer can hold. */
export function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (/^\d{1,9}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to 999999999.`);
  };
}
