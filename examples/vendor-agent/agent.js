// A support agent whose tools use four vendors' own clients. It knows nothing of toolmock.

import { DynamoDBClient, PutItemCommand } from "@aws-sdk/client-dynamodb";
import { Octokit } from "@octokit/rest";
import { WebClient } from "@slack/web-api";
import Stripe from "stripe";

// The clients are made at import, as in most programs. The keys are made up.
const staging = new URL(process.env.STAGING_URL);
const stripe = new Stripe("made-up", { protocol: "http", host: staging.hostname, port: staging.port });
const github = new Octokit({ baseUrl: staging.origin, auth: "made-up" });
const slack = new WebClient("made-up", {
  slackApiUrl: `${staging.origin}/api/`,
  retryConfig: { retries: 0 },
});
const dynamo = new DynamoDBClient({
  endpoint: staging.origin,
  region: "eu-north-1",
  credentials: { accessKeyId: "made-up", secretAccessKey: "made-up" },
});

const tools = {
  refund: ({ charge }) => stripe.refunds.create({ charge }),
  open_issue: ({ title }) => github.issues.create({ owner: "shop", repo: "support", title }),
  notify: ({ text }) => slack.chat.postMessage({ channel: "support", text }),
  audit: ({ note }) => dynamo.send(new PutItemCommand({ TableName: "audit", Item: { note: { S: note } } })),
};

/** Makes the tool calls that a model chose. Like most frameworks, it hands a tool's error back as a result. */
export async function runTools(calls) {
  const results = [];
  for (const [name, args] of calls) results.push(await tools[name](args).catch((error) => ({ error })));
  return results;
}
