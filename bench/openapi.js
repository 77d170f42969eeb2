// An OpenAPI document at ten times its size. Each operation takes and gives one link of an allOf chain.

import { createMocks, readToolDefinitions } from "toolmock";
import { duration, race } from "./support/measure.js";
import { indexes } from "./support/workload.js";

/** @param {number} length */
function chained(length) {
  const link = (/** @type {number} */ index) => ({ $ref: `#/components/schemas/S${index}` });
  const schemas = indexes(length).map((index) => [
    `S${index}`,
    { allOf: index > 0 ? [link(index - 1)] : [{}], properties: { [`f${index}`]: { type: "integer" } } },
  ]);
  const paths = indexes(length).map((index) => {
    const body = { content: { "application/json": { schema: link(index) } } };
    return [`/t${index}`, { post: { requestBody: body, responses: { 200: body } } }];
  });
  const components = { schemas: Object.fromEntries(schemas) };
  return JSON.stringify({ openapi: "3.1.0", paths: Object.fromEntries(paths), components });
}

export default async function openApi() {
  console.log("\nOpenAPI, from 2,000 operations and links to 20,000");
  const [short, long] = [chained(2000), chained(20_000)];
  const load = (/** @type {string} */ tools) => createMocks([], { tools }).dispose();
  for (const [name, work] of Object.entries({ load, readToolDefinitions })) {
    const { small, large } = race({ small: () => work(short), large: () => work(long) }, 3);
    console.log(
      `  ${name.padEnd(24)}${duration(small)} -> ${duration(large)}  ${(large / small).toFixed(1)}×`,
    );
  }
}
