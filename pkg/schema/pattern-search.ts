// Runs the patterns that the engine cannot: those with a look-around, a back-reference, a Unicode class or a modifier.
// It backtracks as `RegExp` does, but never tries one choice twice in the same state, and it counts its steps.
// Each single character or anchor is tested by `RegExp` itself, so classes mean exactly what they do in JavaScript.

/** A search may take this many steps, and some more for each character of its text. */
const BASE_STEPS = 1_000_000;
const STEPS_PER_CHARACTER = 1_000;
const MOST_STEPS = 5_000_000;
/** Limits the size of a pattern once its counted repetitions are written out. */
const MOST_NODES = 200_000;

const TOKEN =
  /\(\?(?:<?[=!]|<[^>]*>|[ims-]*:)|\[(?:\\.|[^\\\]])*\]|(?:[*+?]|\{\d+,?\d*\})\??|\\(?:[pPu]\{[^}]*\}|k<[^>]*>|u[dD][89abAB]..\\u[dD][c-fC-F]..|u....|x..|c.|[1-9]\d*|.)|./gsu;

interface State {
  at: number;
  /** Where each group starts and ends, by its number and name. It stays empty in a pattern with no back-reference. */
  groups: Readonly<Record<string, readonly [start: number, end?: number]>>;
}

/** A point in the pattern. A node either moves to `next`, or offers `choices` in the order to try them. */
type Node = { move: (state: State, search: Search) => State | undefined; next: Node } | { choices: Node[] };

const MATCH: Node = { choices: [] };

/** Makes the nodes of one piece of the pattern. Inside a look-behind, the text is read backwards. */
type Piece = (next: Node, isBackward: boolean) => Node;

class Search {
  readonly text: string;
  #stepsLeft: number;

  constructor(text: string) {
    this.text = text;
    this.#stepsLeft = Math.min(BASE_STEPS + STEPS_PER_CHARACTER * text.length, MOST_STEPS);
  }

  spend(steps: number): void {
    this.#stepsLeft -= steps;
    if (this.#stepsLeft < 0) throw new RangeError("it takes too long on this text");
  }

  /** The state at the end of the first way from `start` to a match. */
  run(start: Node, first: State): State | undefined {
    const tried = new Map<Node, Set<number | string>>();
    const pending: [Node, State][] = [[start, first]];
    for (let way = pending.pop(); way; way = pending.pop()) {
      const [node, state] = way;
      if (node === MATCH) return state;
      this.spend(1);
      if ("move" in node) {
        const moved = node.move(state, this);
        if (moved) pending.push([node.next, moved]);
        continue;
      }
      const key = state.groups === first.groups ? state.at : JSON.stringify(state);
      if (typeof key === "string") this.spend(key.length / 4);
      const states = tried.get(node) ?? new Set();
      if (states.has(key)) continue;
      tried.set(node, states.add(key));
      for (const choice of node.choices.toReversed()) pending.push([choice, state]);
    }
    return undefined;
  }
}

/** Reads a pattern that is valid in Unicode mode. */
class Reader {
  readonly #tokens: string[];
  #position = 0;
  readonly #hasReferences: boolean;
  /** The number of each group so far, and its name if it has one. */
  readonly #groups: string[][] = [];
  #nodes = 0;

  constructor(source: string) {
    this.#tokens = source.match(TOKEN) ?? [];
    this.#hasReferences = this.#tokens.some((token) => /^\\[k1-9]/.test(token));
  }

  /** Reads up to the `)` that ends the current group, or to the end. */
  alternatives(flags: string): Piece {
    const branches: Piece[][] = [[]];
    for (let token = this.#take(); token !== undefined && token !== ")"; token = this.#take()) {
      if (token === "|") branches.push([]);
      else branches.at(-1)!.push(this.#term(token, flags));
    }
    return (next, isBackward) => {
      const choices = branches.map((pieces) =>
        (isBackward ? pieces : pieces.toReversed()).reduce((rest, piece) => piece(rest, isBackward), next),
      );
      return choices.length === 1 ? choices[0]! : { choices };
    };
  }

  #take(): string | undefined {
    return this.#tokens[this.#position++];
  }

  /** An atom, with its quantifier if it has one. */
  #term(token: string, flags: string): Piece {
    const groupsBefore = this.#groups.length;
    const atom = this.#atom(token, flags);
    const inner = this.#groups.slice(groupsBefore).flat();
    const once: Piece = (next, isBackward) => {
      if (++this.#nodes > MOST_NODES) throw new RangeError("it is too large");
      const start = atom(next, isBackward);
      return inner.length > 0 ? { move: (state) => withoutGroups(state, inner), next: start } : start;
    };
    const quantifier = /^(?:([*+?])|\{(\d+)(,?)(\d*)\})(\??)$/.exec(this.#tokens[this.#position] ?? "");
    if (!quantifier) return once;
    this.#position++;
    const [, sign, from, comma, to, lazy] = quantifier;
    if (sign) return repeated(once, sign === "+" ? 1 : 0, sign === "?" ? 1 : Infinity, lazy === "?");
    return repeated(once, Number(from), comma ? Number(to || Infinity) : Number(from), lazy === "?");
  }

  #atom(token: string, flags: string): Piece {
    if (/^\\[k1-9]/.test(token)) return backReference(token.replace(/^\\(k<)?|>$/g, ""), flags);
    if (!token.startsWith("(")) return single(token, flags);
    if (/^\(\?<?[=!]/.test(token)) return lookAround(token, this.alternatives(flags));
    if (token.endsWith(":")) {
      const [added, removed = ""] = token.slice(2, -1).split("-");
      const kept = [...new Set(flags + added)].filter((flag) => !removed.includes(flag));
      return this.alternatives(kept.join(""));
    }
    if (!this.#hasReferences) return this.alternatives(flags);
    const names = [String(this.#groups.length + 1), ...(token === "(" ? [] : [token.slice(3, -1)])];
    this.#groups.push(names);
    return captured(names, this.alternatives(flags));
  }
}

/** One character, class or anchor. */
function single(token: string, flags: string): Piece {
  const ahead = new RegExp(token, `uy${flags}`);
  const behind = new RegExp(`(?<=(${token}))`, `uy${flags}`);
  return (next, isBackward) => ({
    move({ at, groups }, { text }) {
      ahead.lastIndex = behind.lastIndex = at;
      if (!isBackward) return ahead.test(text) ? { at: ahead.lastIndex, groups } : undefined;
      const found = behind.exec(text);
      return found ? { at: at - found[1]!.length, groups } : undefined;
    },
    next,
  });
}

function repeated(once: Piece, least: number, most: number, isLazy: boolean): Piece {
  return (next, isBackward) => {
    const orStop = (again: Node) => (isLazy ? [next, again] : [again, next]);
    let start = next;
    if (most === Infinity) {
      const loop = { choices: [next] };
      loop.choices = orStop(once(loop, isBackward));
      start = loop;
    } else {
      for (let count = least; count < most; count++) start = { choices: orStop(once(start, isBackward)) };
    }
    for (let count = 0; count < least; count++) start = once(start, isBackward);
    return start;
  };
}

function lookAround(opening: string, inside: Piece): Piece {
  return (next) => {
    const start = inside(MATCH, opening.includes("<"));
    function move(state: State, search: Search): State | undefined {
      const found = search.run(start, state);
      if (opening.endsWith("!")) return found ? undefined : state;
      return found && { at: state.at, groups: found.groups };
    }
    return { move, next };
  };
}

function captured(names: readonly string[], inside: Piece): Piece {
  function mark({ at, groups }: State): State {
    const [start] = groups[names[0]!] ?? [];
    const span: State["groups"][string] =
      start === undefined ? [at] : [Math.min(start, at), Math.max(start, at)];
    return { at, groups: { ...groups, ...Object.fromEntries(names.map((name) => [name, span])) } };
  }
  return (next, isBackward) => ({ move: mark, next: inside({ move: mark, next }, isBackward) });
}

/** As in JavaScript, each round of a repetition forgets what the groups inside it captured before. */
function withoutGroups({ at, groups }: State, names: readonly string[]): State {
  return { at, groups: Object.fromEntries(Object.entries(groups).filter(([name]) => !names.includes(name))) };
}

function backReference(name: string, flags: string): Piece {
  const fold = (text: string) => (flags.includes("i") ? text.toLowerCase() : text);
  return (next, isBackward) => ({
    move({ at, groups }, search) {
      const [start = 0, end = start] = Object.hasOwn(groups, name) ? groups[name]! : [];
      const to = isBackward ? at - (end - start) : at + (end - start);
      search.spend(end - start);
      const here = isBackward ? search.text.substring(to, at) : search.text.substring(at, to);
      return fold(here) === fold(search.text.slice(start, end)) ? { at: to, groups } : undefined;
    },
    next,
  });
}

/**
 * Makes a test of whether the pattern is found in a text. Making the test and running it both throw a `RangeError`
 * rather than take long. Its message completes the phrase "The pattern cannot be checked, because".
 */
export function patternSearch(source: string): (text: string) => boolean {
  const start = new Reader(`[^]*?(?:${source})`).alternatives("")(MATCH, false);
  return (text) => new Search(text).run(start, { at: 0, groups: {} }) !== undefined;
}
