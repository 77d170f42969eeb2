// The state machine behind Save, on a store that is slow, fails, hangs and is changed by someone else.

import { afterEach, beforeEach, expect, test, vi } from "vitest";
import "../../pkg/entries/index.ts";
import { Saving } from "../../www/library/store/saving.ts";
import { Store } from "../../www/library/store/store.ts";

beforeEach(() => vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] }));
afterEach(() => vi.useRealTimers());

const pass = (ms) => vi.advanceTimersByTimeAsync(ms);
const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function seeded(seed) {
  let state = seed * 2654435761;
  const below = (limit) =>
    Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * limit);
  return { below, pick: (choices) => choices[below(choices.length)] };
}

/** `plan()` says how each request goes: how long it takes to arrive and to be answered, and where it fails. */
function unreliableStorage(plan, revisionOf) {
  const files = new Map();
  const storage = {
    files,
    /** Every text that a write of the user's replaced. */
    replaced: [],
    put: (path, text) => files.set(path, { path, text, revision: revisionOf(text), updated: 0 }).get(path),
    list: () => send("list", () => [...files.values()]),
    write: (path, text, revision) =>
      send("write", () => {
        if ((files.get(path)?.revision ?? null) !== revision) return "conflict";
        storage.replaced.push(files.get(path)?.text);
        return storage.put(path, text);
      }),
  };
  async function send(kind, act) {
    const { there = 0, back = 0, fails } = plan(kind);
    await wait(there);
    if (fails === "before") throw new Error("Not sent.");
    const result = act();
    if (fails === "silently") await new Promise(() => {});
    await wait(back);
    if (fails === "after") throw new Error("No answer.");
    return result;
  }
  return storage;
}

async function opened(plan, { isNew = false, byContent = false } = {}) {
  let [count, isCalm] = [0, true];
  const storage = unreliableStorage(
    (kind) => (isCalm ? {} : plan(kind)),
    (text) => (byContent ? text : String(count++)),
  );
  const source = isNew ? "start" : storage.put("a.json", "start");
  const store = new Store(storage, () => {});
  await Promise.all([store.refresh(), pass(10)]);
  isCalm = false;
  const draft = new Saving(store, source);
  return {
    storage,
    store,
    draft,
    stored: () => storage.files.get("a.json")?.text,
    calm: () => (isCalm = true),
  };
}

test("a save during a slow write follows it, and Saved waits for both", async () => {
  const { draft, stored } = await opened(() => ({ there: 4000 }));
  draft.text = "one";
  draft.save("a.json");
  draft.text = "two";
  const second = draft.save("a.json");
  await pass(5000);
  expect([draft.status, stored()]).toEqual(["saving", "one"]);
  await pass(4000);
  expect([await second, draft.status, stored()]).toEqual([{ is: "written" }, "saved", "two"]);
});

test("an undo during the write is not Saved", async () => {
  const { draft } = await opened(() => ({ there: 4000 }));
  draft.text = "one";
  draft.save("a.json");
  draft.text = "start";
  expect([draft.status, draft.isDirty]).toEqual(["saving", true]);
  await pass(5000);
  expect([draft.status, draft.isDirty]).toEqual(["unsaved", true]);
});

test.each([false, true])(
  "a write that never answers is given up, and is no conflict later (new: %s)",
  async (isNew) => {
    const { draft, storage, stored, calm } = await opened(() => ({ fails: "silently" }), { isNew });
    draft.text = "one";
    const first = draft.save("a.json");
    await pass(21_000);
    expect((await first).error.message).toContain("has not answered in 20 seconds");
    calm();
    draft.text = "two";
    draft.save("a.json");
    await pass(100);
    expect([draft.status, stored(), storage.files.size]).toEqual(["saved", "two", 1]);
  },
);

test("after a conflict nothing is Saved, even while the store cannot be listed", async () => {
  const { draft, storage } = await opened((kind) => (kind === "list" ? { fails: "before" } : {}));
  storage.put("a.json", "theirs");
  draft.text = "mine";
  const outcome = draft.save("a.json");
  await pass(100);
  draft.text = "start";
  expect([await outcome, draft.status]).toEqual([{ is: "conflict" }, "changed"]);
});

test("over 300 seeded runs no keystroke is lost, nothing of theirs is replaced, and Saved is true", async () => {
  const seen = new Set();
  for (let seed = 1; seed <= 300; seed++) {
    const { below, pick } = seeded(seed);
    const delay = () => pick([0, 0, 50, 50, 4000, 4000, 25_000]);
    const plan = () => ({
      there: delay(),
      back: delay(),
      fails: pick([...Array(7), "before", "after", "silently"]),
    });
    const { draft, store, storage, calm } = await opened(plan, { isNew: seed % 4 === 0 });
    const typed = [draft.text];
    const held = () => storage.files.get(draft.base?.path)?.text;
    for (let step = 0; step < 40; step++) {
      const action = pick([
        "type",
        "type",
        "undo",
        "save",
        "save",
        "list",
        "wait",
        "wait",
        "wait",
        seed % 3 || "rival",
      ]);
      if (action === "type") typed.push((draft.text = `mine ${step}`));
      if (action === "undo" && typed.length > 1) typed.push((draft.text = typed.at(-2)));
      if (action === "save") draft.save("a.json");
      if (action === "list") store.refresh().catch(() => {});
      if (action === "rival" && draft.base && below(3) === 0) storage.put(draft.base.path, `theirs ${step}`);
      await pass(action === "wait" ? pick([60, 4100, 21_000]) : 1);

      const place = `seed ${seed}, step ${step}`;
      seen.add(draft.status);
      expect(draft.text, place).toBe(typed.at(-1));
      // Nobody can know of a rival's change before asking the store.
      if (held()?.startsWith("theirs")) continue;
      const isCalledSafe = draft.status === "saved" || (draft.base !== undefined && !draft.isDirty);
      expect(isCalledSafe && held() !== draft.text, place).toBe(false);
    }
    calm();
    await pass(200_000);
    const outcome = draft.save("a.json");
    await pass(100);
    const isTheirs = held()?.startsWith("theirs");
    expect([(await outcome).is, draft.status], `seed ${seed}`).toEqual(
      isTheirs ? ["conflict", "changed"] : ["written", "saved"],
    );
    expect(isTheirs || held() === typed.at(-1), `seed ${seed}`).toBe(true);
    expect(storage.replaced.join(), `seed ${seed}`).not.toContain("theirs");
  }
  expect([...seen].toSorted()).toEqual(["changed", "saved", "saving", "unsaved"]);
});

test("where a revision is a hash of the text, a write that lands very late is noticed", async () => {
  const { draft, calm, stored } = await opened(() => ({ there: 30_000 }), { byContent: true });
  draft.text = "one";
  draft.save("a.json");
  await pass(21_000);
  calm();
  draft.text = "start";
  draft.save("a.json");
  await pass(10_000);
  expect([stored(), draft.status]).toEqual(["one", "changed"]);
});

test.each([
  ["answers", async () => []],
  ["fails", () => Promise.reject(new Error("Down."))],
])(
  "a storage that is made anew by each of its own listings, and %s, is listed only twice",
  async (_, answer) => {
    let listings = 0;
    const inline = () => ({
      list() {
        listings++;
        setTimeout(() => store.use(inline()), 5);
        return answer();
      },
    });
    const first = inline();
    const store = new Store(first, () => {});
    store.use(first);
    await pass(5000);
    expect(listings).toBe(2);
  },
);

test("going over to a storage that fails leaves nothing of the old one", async () => {
  const { store, draft } = await opened(() => ({}));
  await store.use({ list: () => Promise.reject({ message: "Signed out." }) });
  expect([store.catalog.all, store.failure, draft.status]).toEqual([[], "Signed out.", "unsaved"]);
});
