// The engine takes only JSON, so each function of a set stays here, and a number stands for it there.

import { isObject } from "../base/objects.js";
import type { ResponseFunction } from "./set-inputs.js";

/** A function's number is its position. */
export type Functions = ResponseFunction[];

/** The set with numbers in place of its functions, which are added to `functions`. The set itself is left as it is. */
export function setWithoutFunctions(set: unknown, functions: Functions): unknown {
  return changed(set, "tools", (tools) =>
    eachChanged(tools, (tool) =>
      changed(
        changed(tool, "cases", (cases) => eachChanged(cases, (one) => caseWithoutFunctions(one, functions))),
        "otherwise",
        (otherwise) => numbered(otherwise, functions),
      ),
    ),
  );
}

export function caseWithoutFunctions(one: unknown, functions: Functions): unknown {
  return changed(one, "respond", (respond) =>
    Array.isArray(respond)
      ? eachChanged(respond, (response) => numbered(response, functions))
      : numbered(respond, functions),
  );
}

function numbered(response: unknown, functions: Functions): unknown {
  if (typeof response !== "function") return response;
  return { $function: functions.push(response as ResponseFunction) - 1 };
}

/** Copies the object only if the member does change. */
function changed(object: unknown, name: string, change: (member: unknown) => unknown): unknown {
  if (!isObject(object)) return object;
  const member = change(object[name]);
  return Object.is(member, object[name]) ? object : { ...object, [name]: member };
}

function eachChanged(container: unknown, change: (item: unknown) => unknown): unknown {
  if (Array.isArray(container)) {
    const items = container.map(change);
    return items.every((item, index) => Object.is(item, container[index])) ? container : items;
  }
  if (!isObject(container)) return container;
  const members = Object.entries(container).map(([name, member]) => [name, change(member)] as const);
  return members.every(([name, member]) => Object.is(member, container[name]))
    ? container
    : Object.fromEntries(members);
}
