import type { Diagnostic } from "toolmock";
import type { Place } from "./place.js";

/** The code of an error that is only about something not yet filled in. */
export const UNFINISHED = "unfinished";

/** The engine's diagnostics, indexed by JSON Pointer. */
export class Findings {
  readonly all: readonly Diagnostic[];
  readonly #within = new Map<string, Diagnostic[]>();
  readonly #shown = new Set<Diagnostic>();

  constructor(all: readonly Diagnostic[]) {
    this.all = all;
    for (const finding of all.filter(({ setIndex }) => setIndex >= 0)) {
      const segments = finding.pointer.split("/");
      for (let length = 1; length <= segments.length; length++) {
        const pointer = segments.slice(0, length).join("/");
        const list = this.#within.get(pointer) ?? [];
        list.push(finding);
        this.#within.set(pointer, list);
      }
    }
  }

  /** The findings at this place or inside it. */
  within({ pointer }: Pick<Place, "pointer">): readonly Diagnostic[] {
    return this.#within.get(pointer) ?? [];
  }

  hasError(place: Place): boolean {
    return this.within(place).some(isMistake);
  }

  /**
   * Returns the findings within `place` that this render has not shown yet, and marks them as shown. A control takes
   * its findings before the section around it does, so each finding appears once, close to its cause.
   */
  take(place: Pick<Place, "pointer">, wanted: (finding: Diagnostic) => boolean = () => true): Diagnostic[] {
    const fresh = this.within(place).filter((finding) => !this.#shown.has(finding) && wanted(finding));
    for (const finding of fresh) this.#shown.add(finding);
    return fresh;
  }

  startRender(): void {
    this.#shown.clear();
  }
}

export function isError({ severity }: Diagnostic): boolean {
  return severity === "error";
}

export function isMistake(finding: Diagnostic): boolean {
  return isError(finding) && finding.code !== UNFINISHED;
}

export function isProblem({ severity }: Diagnostic): boolean {
  return severity !== "info";
}
