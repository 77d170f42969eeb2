// Mastra is too large to install for one class. The tests of the newest releases run against the real one.
declare module "@mastra/core/agent" {
  export const Agent: { prototype: object };
}
