// Showing, importing and removing the agent's tool definitions.

import { html, nothing, type TemplateResult } from "lit";
import { readToolDefinitions } from "toolmock";
import { IMPORTED_TOOLS, plural } from "../../../pkg/entries/authoring.js";
import { messageOf } from "../../base/attempt.js";
import { button } from "../../editor/controls/buttons.js";
import { valueOf } from "../../editor/controls/fields.js";
import type { AgentTools } from "../../editor/state/agent-tools.js";
import { icon } from "../../ui/index.js";
import type { LibraryState } from "../state.js";
import type { Entry } from "../store/entry.js";
import { chooseFiles, readIncoming } from "./incoming.js";

async function storeTools(library: LibraryState, text: string, present: Entry | undefined): Promise<string> {
  const { length } = readToolDefinitions(text);
  if (length === 0) throw new Error("It defines no tools.");
  if ((await library.store.write(IMPORTED_TOOLS, text, present?.file.revision ?? null)) === "conflict") {
    await library.refresh();
    throw new Error(`${IMPORTED_TOOLS} was changed elsewhere, and was left as it is.`);
  }
  return `Imported the definitions of ${plural(length, "tool")}.`;
}

/** Imports tool definitions, and resolves to a sentence that tells the user the outcome. */
export async function importTools(library: LibraryState, text: string): Promise<string> {
  const present = library.catalog.get(IMPORTED_TOOLS);
  if (present?.file.text === text) return "These tool definitions are already in the library.";
  const mayReplace =
    !present ||
    (await library.prompts.ask({
      title: "Replace the imported tools?",
      body: html`<p>The library keeps one file of imported tool definitions. Your sets are not changed.</p>`,
      choices: [{ label: "Replace", value: true, look: "primary" }],
    }));
  return mayReplace ? storeTools(library, text, present) : "The tool definitions were not imported.";
}

const MOST_SHOWN = 200;

function toolList({ definitions }: AgentTools): TemplateResult {
  if (definitions.length === 0)
    return html`<p class="notice">
      ${icon("info")}No tools yet. You can still mock a tool by typing its name.
    </p>`;
  return html`<ul class="bare-list picks scrolls" tabindex="0" aria-label="Tools">
    ${definitions.slice(0, MOST_SHOWN).map(
      ({ name, description, kind, request, readOnly }) =>
        html`<li>
          <div>
            <span class="grow"
              ><code>${name}</code> <small class="clip">${description ?? request}</small></span
            >
            ${readOnly ? html`<span class="badge good">Read-only</span>` : nothing}
            <span class="badge">${kind === "function" ? "Function" : kind.toUpperCase()}</span>
          </div>
        </li>`,
    )}
    ${definitions.length > MOST_SHOWN ? html`<li><div>And ${definitions.length - MOST_SHOWN} more.</div></li>` : nothing}
  </ul>`;
}

export async function showAgentTools(library: LibraryState): Promise<void> {
  let pasted = "";
  let outcome: { tone: "good" | "bad"; message: string } | undefined;

  async function report(work: () => Promise<string | undefined>): Promise<void> {
    try {
      const message = await work();
      if (message !== undefined) outcome = { tone: "good", message };
    } catch (error) {
      outcome = { tone: "bad", message: messageOf(error) };
    }
    library.update();
  }
  const imported = () => library.catalog.get(IMPORTED_TOOLS);
  const fromPaste = () => storeTools(library, pasted, imported());
  async function fromFile(): Promise<string | undefined> {
    const [chosen] = await chooseFiles({ accept: ".json", multiple: false });
    const [file] = chosen ? await readIncoming(chosen) : [];
    if (file?.error) throw new Error(file.error);
    return file && storeTools(library, file.text, imported());
  }
  async function remove(entry: Entry | undefined): Promise<string | undefined> {
    if (!entry) return undefined;
    if ((await library.store.remove(entry.file)) === "conflict") {
      await library.refresh();
      throw new Error(`${entry.path} was changed elsewhere, and was left as it is.`);
    }
    return entry.path === IMPORTED_TOOLS ? "Removed the imported definitions." : `Removed ${entry.path}.`;
  }
  const unnamed = (): Entry[] =>
    library.catalog.toolFiles.filter(
      ({ path }) => !library.catalog.conversations.some(({ toolsPath }) => toolsPath === path),
    );
  const leftOver = (entry: Entry): TemplateResult =>
    html`<p class="row">
      <span class="grow">No conversation names the definitions in <code>${entry.path}</code>.</span>
      ${button("Remove", () => void report(() => remove(entry)), { look: "small", name: `Remove ${entry.path}` })}
    </p>`;

  await library.prompts.ask({
    title: "The agent's tools",
    dismiss: "Close",
    wide: true,
    body: () =>
      html`<p class="muted">
          With its definitions, the editor offers a tool's arguments and checks your cases against them.
        </p>
        ${toolList(library.agentTools)}
        ${library.agentTools.faults.map((fault) => html`<p class="notice bad lines">${icon("error")}${fault}</p>`)}
        ${unnamed().map(leftOver)}
        <label class="field">
          <span>Paste an OpenAI, Anthropic, Gemini or MCP tool list, or OpenAPI 3, as JSON</span>
          <textarea
            class="mono"
            rows="4"
            spellcheck="false"
            @input=${(event: Event) => (pasted = valueOf(event))}
          ></textarea>
        </label>
        <div class="row wrap">
          ${button(imported() ? "Replace with pasted" : "Import pasted", () => void report(fromPaste))}
          ${button(imported() ? "Replace from a file" : "Import a file", () => void report(fromFile), { icon: "upload" })}
          <span class="grow"></span>
          ${button("Remove imported", () => void report(() => remove(imported())), { look: "quiet", disabled: !imported() })}
        </div>
        <div role="status">
          ${outcome && html`<p class="notice lines ${outcome.tone}">${icon(outcome.tone === "good" ? "check" : "error")}${outcome.message}</p>`}
        </div>`,
  });
}
