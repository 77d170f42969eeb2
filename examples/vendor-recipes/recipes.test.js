// The recipes of docs/recipes.md. Every client points at a loopback stand-in, which no request should reach.

import { Octokit } from "@octokit/rest";
import { WebClient } from "@slack/web-api";
import Stripe from "stripe";
import { createMocks } from "toolmock";
import { mockNetwork } from "toolmock/network";
import "toolmock/vitest";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { startStaging } from "../vendor-agent/stand-in.js";

const standIn = await startStaging();
const api = new URL(standIn.url);

afterAll(() => standIn.close());

function mocked(set) {
  const mocks = createMocks(set);
  const network = mockNetwork(mocks);
  onTestFinished(() => network.close());
  return mocks;
}

test("a retried refund is made once", async () => {
  const key = "{{$headers.idempotency-key}}";
  const mocks = mocked({
    name: "Stripe",
    records: {
      charges: { rows: [{ id: "ch_1", amount: 900 }] },
      refunds: { hidden: ["key"] },
    },
    tools: {
      refund: {
        request: "POST /v1/refunds",
        cases: [
          {
            find: { from: "refunds", where: { key: { is: key, matchCase: true } } },
            respond: { json: "{{$record}}" },
          },
          {
            find: { from: "charges", key: "{{charge}}" },
            create: { in: "refunds", key: "re_{{$n}}", row: { key, amount: "{{amount ?? $record.amount}}" } },
            respond: { json: "{{$created}}" },
          },
        ],
      },
    },
  });
  // The first attempt makes the refund, and then loses its reply.
  mocks.on("refund", {}, { times: 1 }).respond({ fault: "reset", applied: true });

  const stripe = new Stripe("made-up", { protocol: "http", host: api.hostname, port: api.port });
  const refund = await stripe.refunds.create({ charge: "ch_1" }, { idempotencyKey: "order-7" });

  expect(refund).toEqual({ id: "re_1", amount: 900 });
  expect(mocks.changes()).toHaveLength(1);
  expect(mocks).toHaveCalledToolTimes("refund", 2, { "$headers.idempotency-key": "order-7" });
  mocks.verify();
});

test("Octokit follows Link to the last page", async () => {
  const next = `${api.origin}/repos/{{owner}}/{{repo}}/issues?per_page={{per_page ?? 30}}&page={{$next}}`;
  const mocks = mocked({
    name: "GitHub",
    records: { issues: { key: "number", rows: [1, 2, 3, 4, 5].map((number) => ({ number })) } },
    tools: {
      list_issues: {
        request: "GET /repos/{owner}/{repo}/issues",
        cases: [
          {
            list: { from: "issues", limit: "{{per_page ?? 30}}", page: "{{page ?? 1}}" },
            respond: { json: "{{$records}}", headers: { link: `<${next}>; rel="next"` } },
          },
        ],
      },
    },
  });

  const github = new Octokit({ baseUrl: api.origin, auth: "made-up" });
  const issues = await github.paginate(github.issues.listForRepo, {
    owner: "shop",
    repo: "web",
    per_page: 2,
  });

  expect(issues.map(({ number }) => number)).toEqual([1, 2, 3, 4, 5]);
  expect(mocks).toHaveCalledToolTimes("list_issues", 3);
  mocks.verify();
});

test("Slack follows next_cursor to the last page", async () => {
  const mocks = mocked({
    name: "Slack",
    records: { channels: { rows: [{ id: "C1" }, { id: "C2" }, { id: "C3" }] } },
    tools: {
      list_channels: {
        request: "POST /api/conversations.list",
        cases: [
          {
            list: { from: "channels", limit: "{{limit ?? 100}}", after: "{{cursor}}" },
            respond: {
              json: {
                ok: true,
                channels: "{{$records}}",
                response_metadata: { next_cursor: '{{$next ?? ""}}' },
              },
            },
          },
        ],
      },
    },
  });

  const slack = new WebClient("made-up", { slackApiUrl: `${api.origin}/api/`, retryConfig: { retries: 0 } });
  const pages = [];
  for await (const page of slack.paginate("conversations.list", { limit: 2 })) pages.push(page.channels);

  expect(pages).toEqual([[{ id: "C1" }, { id: "C2" }], [{ id: "C3" }]]);
  mocks.verify();
});

test("Stripe pages while has_more is true", async () => {
  const mocks = mocked({
    name: "Stripe",
    records: { customers: { rows: [{ id: "cus_1" }, { id: "cus_2" }, { id: "cus_3" }] } },
    tools: {
      list_customers: {
        request: "GET /v1/customers",
        cases: [
          {
            list: { from: "customers", limit: "{{limit ?? 10}}", after: "{{starting_after}}" },
            respond: { json: { object: "list", data: "{{$records}}", has_more: "{{$more}}" } },
          },
        ],
      },
    },
  });

  const stripe = new Stripe("made-up", { protocol: "http", host: api.hostname, port: api.port });
  const customers = await stripe.customers.list({ limit: 2 }).autoPagingToArray({ limit: 100 });

  expect(customers.map(({ id }) => id)).toEqual(["cus_1", "cus_2", "cus_3"]);
  expect(mocks).toHaveCalledToolWith("list_customers", { $query: { starting_after: "cus_2" } });
  mocks.verify();
});

test("no request reached the stand-in", () => {
  expect(standIn.reached.connections).toBe(0);
});
