import { createMocks, lint, readToolDefinitions, starterSet } from "toolmock";
import { serveMocks } from "toolmock/node";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { readData } from "../support/data.js";

let json;
const stripe = (context) =>
  (json ??= JSON.stringify(parse(readData(context, "stripe/spec3.yaml"), { uniqueKeys: false })));

test("Stripe's starter set lints clean, and serves the forms that its SDK sends", async (context) => {
  const tools = stripe(context);
  const set = starterSet(tools);
  const operations = Object.values(JSON.parse(tools).paths).flatMap(Object.values);
  expect(Object.keys(set.tools)).toEqual(operations.map(({ operationId }) => operationId));
  expect(lint(set, { tools })).toEqual([]);

  const mocks = createMocks(set, { tools });
  const { url, close } = await serveMocks(mocks);
  const post = (form) =>
    fetch(`${url}/v1/subscriptions`, { method: "POST", body: new URLSearchParams(form) });
  const form = "customer=cus_1&items[0][price]=p&items[0][quantity]=2&metadata[order]=7&trial_end=1900000000";
  expect(await (await post(form)).json()).toMatchObject({ object: "subscription" });
  await fetch(`${url}/v1/charges?created[gte]=5&expand[0]=data.customer`);
  mocks.verify();
  expect(mocks.calls.map(({ args }) => args)).toEqual([
    {
      customer: "cus_1",
      items: [{ price: "p", quantity: 2 }],
      metadata: { order: "7" },
      trial_end: 1_900_000_000,
    },
    { created: { gte: 5 }, expand: ["data.customer"] },
  ]);
  const refused = await post("customer=fail&items[0][quantity]=two");
  expect(await refused.json()).toMatchObject({ error: { type: "api_error" } });
  expect(mocks.calls[2].schema.errors).toEqual([expect.stringContaining("/items/0/quantity")]);
  await close();
}, 180_000);

test("one of Stripe's tools stands on its own", (context) => {
  const tools = readToolDefinitions(stripe(context)).filter(({ name }) => name === "GetChargesCharge");
  const set = starterSet(tools);
  set.tools.GetChargesCharge.otherwise.json.billing_details.address.city = 7;
  expect(lint(set, { tools: JSON.stringify(tools) })).toMatchObject([
    { code: "response-schema", pointer: expect.stringContaining("billing_details/address") },
  ]);
}, 180_000);

test("all of Stripe's tools can be given as a list", (context) => {
  const tools = readToolDefinitions(stripe(context));
  const set = { name: "Set", tools: { GetChargesCharge: { otherwise: { json: {} } } } };
  expect(lint(set, { tools }).map(({ code }) => code)).toContain("response-schema");
}, 180_000);

test("with records, a customer is created, updated, listed and deleted", (context) => {
  const tools = stripe(context);
  const set = starterSet(tools, { records: true });
  expect(lint(set, { tools })).toEqual([]);
  const mocks = createMocks(set, { tools });
  const send = (method, path, form) =>
    JSON.parse(
      mocks.callRequest({ method, url: `/v1/customers${path}`, body: form && new URLSearchParams(form) })
        .response.body,
    );

  const { id } = send("POST", "", "email=ana@example.com&metadata[plan]=free");
  const customer = send("POST", `/${id}`, "name=Ana");
  expect(customer).toMatchObject({ id, object: "customer", name: "Ana", metadata: { plan: "free" } });
  expect(send("GET", "?email=ana@example.com")).toMatchObject({ data: [customer], has_more: false });
  expect(send("DELETE", `/${id}`)).toEqual({ id, object: "customer", deleted: true });
  expect(send("GET", `/${id}`)).toHaveProperty("error");
  mocks.verify();
}, 180_000);
