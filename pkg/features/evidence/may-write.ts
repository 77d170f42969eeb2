import type { Session } from "../../session/session.js";

/** A tool's definition decides. Without one, only a GET or HEAD route shows that it just reads. */
export function mayWrite(session: Session, tool: string): boolean {
  const definition = session.definition(tool);
  return definition ? !definition.readOnly : !/^(GET|HEAD) /.test(session.engine.tool(tool)?.request ?? "");
}

/**
 * Another tool on the same route that may write, as in GraphQL. A request that no case takes goes to the first
 * tool of its route, so a write can arrive under the name of one that reads.
 */
export function writerOnRouteOf(session: Session, tool: string): string | undefined {
  const shape = (request: string | undefined) => request?.replace(/\{[^}]*\}/g, "{}");
  const route = shape(session.engine.tool(tool)?.request);
  if (route === undefined) return undefined;
  return session.engine
    .tools()
    .find(({ name, request }) => name !== tool && shape(request) === route && mayWrite(session, name))?.name;
}
