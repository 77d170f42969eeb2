import { closeDialog } from "../../ui/index.js";
import { newToolJson } from "../state/tool-facts.js";
import type { Workspace } from "../state/workspace.js";
import { toolPicker } from "./picker.js";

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
  workspace.openDialog(() => ({ title: "Add a tool", body: picker() }));
}
