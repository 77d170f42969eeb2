// The page of `toolmock edit`. Files, keys and real calls all stay with the server.

import { html, LitElement, type TemplateResult } from "lit";
import "toolmock"; // Gives the engine its wasm.
import type { LibraryStorage, Project, Refusal } from "../../pkg/entries/authoring.js";
import type { EditorHost } from "../base/host.js";
import type { ToolmockLibrary } from "../library/index.js";
import { followBackButton } from "../page/back-button.js";
import { applyTheme, pageStyles, topBar } from "../page/page.js";
import { baseStyles, define } from "../ui/index.js";
import "../library/index.js";

const token = new URLSearchParams(location.search).get("token");

async function ask<Result>(action: string, fields: object = {}, signal?: AbortSignal): Promise<Result> {
  const request = {
    method: "POST",
    headers: { authorization: `Bearer ${token}` },
    body: JSON.stringify(fields),
    signal,
  };
  const response = await fetch(`api/${action}`, request).catch((error: unknown) => {
    throw signal?.aborted ? error : new Error("toolmock edit does not answer. It may have been stopped.");
  });
  if (response.ok) return response.json();
  if (response.headers.get("content-type") !== "application/json") throw new Error(await response.text());
  const { message, isFull } = (await response.json()) as Refusal;
  throw Object.assign(new Error(message), isFull && { name: "QuotaExceededError" });
}

const storage: LibraryStorage = {
  list: () => ask("list"),
  write: (path, text, revision) => ask("write", { path, text, revision }),
  remove: (path, revision) => ask("remove", { path, revision }),
};

function hostFor({ canSuggest }: Project): EditorHost {
  return {
    suggest: canSuggest ? ({ prompt, signal }) => ask("suggest", { prompt }, signal) : undefined,
    realResponse: ({ signal, ...call }) => ask("real-response", call, signal),
    fetchSample: ({ signal, ...call }) => ask("sample", call, signal),
  };
}

// If the server is gone, the library says so when it asks for its files.
const project = await ask<Project>("project").catch(() => undefined);
const host = project && hostFor(project);

class EditPage extends LitElement {
  static override styles = [baseStyles, pageStyles];

  override render(): TemplateResult {
    return html`${topBar(project?.folder ?? "", "", () => this.requestUpdate())}
      <main>
        <toolmock-library .storage=${storage} .tools=${project?.tools} .host=${host}></toolmock-library>
      </main>`;
  }

  override firstUpdated(): void {
    followBackButton(this.renderRoot.querySelector("main > *") as ToolmockLibrary);
  }
}

applyTheme();
define("toolmock-edit-page", EditPage);
