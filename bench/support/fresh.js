import { execFileSync } from "node:child_process";

/**
 * Runs a module's source in a new Node process at the project's root, and gives what it prints.
 * @param {string} source
 */
export const inNewProcess = (source) =>
  execFileSync(process.execPath, ["--input-type=module", "--eval", source], {
    cwd: new URL("../..", import.meta.url),
    encoding: "utf8",
  });

/** The package does not expose its wasm memory, so this catches it as the engine starts. */
export function memoryOfNextInstance() {
  const { Instance } = WebAssembly;
  /** @type {WebAssembly.Memory} */
  let memory;
  WebAssembly.Instance = class extends Instance {
    /** @param {ConstructorParameters<typeof Instance>} args */
    constructor(...args) {
      super(...args);
      memory = /** @type {WebAssembly.Memory} */ (this.exports["memory"]);
      WebAssembly.Instance = Instance;
    }
  };
  return () => memory;
}
