import type { Session } from "../core/session.js";

/** A tool's definition decides. Without one, only a GET or HEAD route shows that it just reads. */
export function mayWrite(session: Session, tool: string): boolean {
  const definition = session.definition(tool);
  return definition ? !definition.readOnly : !/^(GET|HEAD) /.test(session.engine.tool(tool)?.request ?? "");
}
