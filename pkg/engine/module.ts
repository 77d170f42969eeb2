import * as bindings from "./generated/wasm/toolmock.js";

export type Bindings = typeof bindings;

let compile: (() => WebAssembly.Module) | undefined;
let instanceMemory: WebAssembly.Memory | undefined;

/** Each runtime's entry says where the wasm comes from. It is not compiled until it is needed. */
export function provideModule(source: () => WebAssembly.Module): void {
  compile ??= source;
}

export function memory(): WebAssembly.Memory {
  if (instanceMemory) return instanceMemory;
  if (!compile) throw new Error("toolmock/slim has no engine yet. Call useWasm(bytesOrModule) first.");
  instanceMemory = bindings.initSync({ module: compile() }).memory;
  return instanceMemory;
}

export function wasm(): Bindings {
  memory();
  return bindings;
}
