import { closeDialog, dialog } from "../../ui/index.js";
import type { Workspace } from "../state/workspace.js";
import { toolPicker } from "./picker.js";

/** A new tool states its kind and request, so that the set also works where the definitions are not given. */
export function newToolJson(workspace: Workspace, name: string, route?: string): string {
  const { kind, request = route } = workspace.definitions.find((each) => each.name === name) ?? {};
  return JSON.stringify({ kind: kind === "function" ? undefined : kind, request, cases: [] });
}

export function openAddTool(workspace: Workspace): void {
  const place = (name: string) => workspace.root.get("tools").get(name);
  const picker = toolPicker(workspace, {
    byName: (name) => `Add “${name}” by name`,
    refusal: (name) => (place(name).exists ? "Already added" : undefined),
    pick(name, event) {
      closeDialog(event);
      const focus = `${place(name).get("cases").pointer}#add`;
      workspace.edit([place(name).set(newToolJson(workspace, name))], {
        show: { tool: name },
        focus,
        say: `${name} added`,
      });
    },
  });
  workspace.openDialog((onClose) => dialog({ title: "Add a tool", body: picker(), onClose }));
}
