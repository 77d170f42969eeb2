import { lint } from "toolmock";
import { describe, expect, test } from "vitest";
import { chat, imported } from "./support.js";

const cleaned = (result, options) => imported(chat(["get", {}, result]), options).body("get");
// Put together here, so that no scanner takes this file for a leak.
const shaped = (prefix, length) => prefix + "A1b2".repeat(20).slice(0, length);

describe("names", () => {
  test.each(
    `Authorization proxy-authorization Cookie Set-Cookie auth token api_key apiKey APIKEY X-API-Key access_token accessToken
     refresh_token id_token developer_token page_access_token GITHUB_TOKEN client_secret secret password user[password]
     db.password password2 passwd passphrase private_key aws_secret_access_key Ocp-Apim-Subscription-Key credentials jwt`.split(
      /\s+/,
    ),
  )("%s is a credential's", (name) => {
    expect(cleaned({ [name]: "s3cr3t" })).toBe(JSON.stringify({ [name]: "REDACTED" }));
  });

  test.each(
    `max_tokens page_token nextPageToken NextToken continuation_token next_token tokens total_tokens token_type token_count
     author authority authorized keyword key keys monkey sort_key idempotency_key public_key secretary secret_name passenger
     password_policy fortune_cookie session_id signature compass`.split(/\s+/),
  )("%s is not", (name) => {
    const result = JSON.stringify({ [name]: "value-12345678" });
    expect(cleaned(result)).toBe(result);
  });

  test("the user adds names, patterns and values, and keeps names", () => {
    const result = { ssn: 123456789, Card: { id: "4111" }, note: "acct-77 and pw", token: "ETH" };
    const options = { redact: ["SSN", "card", /acct-\d+/], secrets: ["pw", undefined], keep: ["token"] };
    expect(JSON.parse(cleaned(result, options))).toEqual({
      ssn: 0,
      Card: { id: "REDACTED" },
      note: "REDACTED and REDACTED",
      token: "ETH",
    });
  });
});

describe("results", () => {
  test.each([
    ['{ "price": 1.50,\r\n  "token" : "§", "n": 9007199254740993, "s": "\\u00e9\\/" }'],
    ['{"token":"§","token":"§"}'],
    ['{"body":"{\\"caf\\u00e9\\": 1.0, \\"password\\": \\"§\\", \\"url\\": \\"http:\\/\\/x\\"}"}'],
    [JSON.stringify({ a: JSON.stringify({ b: JSON.stringify({ api_key: "§", n: 1 }) }) })],
    ['{"next":"https://api.example/v1?page_token=7&key=§&q=a#access_token=§"}'],
    ["https://api.example/login?to=https%3A%2F%2Fapp.example%2F%3Faccess_token%3D§%26a%3D1"],
    ["postgres://app:§@db.example/main"],
    ["GET / HTTP/1.1\r\nAuthorization: Bearer §\r\nX-Api-Key: §\r\nAccept: */*"],
    ['Failed: {"user": "ann", "password": "§"} (try again)'],
    ["{'client_secret': '§', 'max_tokens': 5}"],
    ['{"cut": "short", "api_key": "§'],
    ['{"n":1}\n{"credentials":{"k":"§"}}\n'],
    ['event: keys\ndata: {"api_keys":["§"]}\n\n'],
    ['\uFEFF{\n"credentials": {"k": "§"}\n}'],
    ["curl -s -u ann:§ https://api.example"],
    ["login --user ann --password § --verbose"],
    ["Authorization: ApiKey §"],
    ["DB_HOST=db\nDB_PASSWORD=§\n"],
    ["<login><user>ann</user><password>§</password></login>"],
    ['{"headers":[{"name":"Authorization","value":"§"},{"name":"Accept","value":"*/*"},["x-api-key","§"]]}'],
    ['{"credentials":{"username":"ann","pass":"§","expires_at":"soon"},"api_keys":["§"]}'],
  ])("only the credential changes in %s", (template) => {
    expect(cleaned(template.replaceAll("§", "s3cr3t"))).toBe(template.replaceAll("§", "REDACTED"));
  });

  test.each([
    shaped("sk-", 40),
    shaped("ghp_", 36),
    shaped("xoxb-", 30),
    shaped("AIza", 35),
    "-----BEGIN " + "PRIVATE KEY-----\nabc\n-----END PRIVATE KEY-----",
  ])("a value of a well-known form is removed under any name: %#", (value) => {
    expect(cleaned({ note: `use ${value} now` })).toBe('{"note":"use REDACTED now"}');
  });

  test.each([
    "export SHOP_KEY=§",
    "https://hooks.slack.com/services/T0/B0/§",
    "https://t.example/bot1234567:§/getMe",
  ])("a long key is known by its place in %s", (template) => {
    expect(cleaned(template.replace("§", shaped("", 35)))).toBe(template.replace("§", "REDACTED"));
  });

  test.each([
    "def connect(token=None, secret=False): pass",
    "Use --password to sign in. SORT_KEY=created_at PUBLIC_KEY=A1b2A1b2A1b2A1b2A1b2",
    "Invalid token: expired",
    "The password: must have 8 characters. Bearer bonds are risk-free-investment-products-2024.",
    "const token = await next(); if (token == null) return;",
    "https://example.com:8080/@ann?author=ann&keyword=token",
    '{"has_password":true,"token":null,"secret":"","secrets":3,"cost_per_token":0.002}',
    '["password","username"]',
  ])("nothing changes in %s", (result) => {
    const { body, removed } = imported(chat(["get", {}, result]));
    expect([body("get"), removed]).toEqual([result, []]);
  });

  test("a credential is removed wherever else it occurs, also before it was named", () => {
    const key = "k/9f8e7d6c5b";
    const { written, body } = imported(
      chat(
        ["get_key", {}, `Your key is ${key}.`],
        ["get", { api_key: key }, { [key]: `?k=${encodeURIComponent(key)}` }],
        ["close", { handle: key }, "bye"],
      ),
    );
    expect(written).not.toContain("9f8e7d6c5b");
    expect([body("get_key"), body("close", { handle: "another" })]).toEqual(["Your key is REDACTED.", "bye"]);
  });
});

describe("arguments", () => {
  test.each([
    ['{"q":"a","api_key":"§"}'],
    ['{"q":"a","auth":{"type":"basic","pass":"§"},"list":[{"x.y":{"token":"§"}}]}'],
    ['{"q":"a","url":"https://api.example/(v1)?token=§&page=2"}'],
    ['{"q":"a","body":"{\\"password\\":\\"§ §\\"}"}'],
    ['{"q":"a","a.b":{"token":"§"}}'],
    ['{"q":"a","":{"token":"§"}}'],
    ['{"q":"a","password":§}', "123456", "654321"],
    ['{"q":"a","password":"§", oops'],
  ])(
    "%s still matches, with that credential or another",
    (template, secret = "s3cr3t", other = "changed") => {
      const { written, body } = imported(chat(["get", template.replaceAll("§", secret), "ok"]));
      expect(written).not.toContain(secret);
      expect([secret, other].map((value) => body("get", template.replaceAll("§", value)))).toEqual([
        "ok",
        "ok",
      ]);
      expect(body("get", template.replaceAll("§", secret).replace('"a"', '"b"'))).toBeUndefined();
    },
  );

  test("calls that differ beside the credential stay apart, and every case can be reached", () => {
    const calls = [
      { q: 1, token: "t" },
      { q: 1 },
      { url: "/a?token=t" },
      { url: "/a?token=t&page=2" },
      { url: "/b?token=t" },
    ];
    const { body, set } = imported(chat(...calls.map((args, index) => ["get", args, `r${index}`])));
    expect(calls.map((args) => body("get", args))).toEqual(["r0", "r1", "r2", "r3", "r4"]);
    expect(lint(set).filter(({ severity }) => severity !== "info")).toEqual([]);
  });

  test("calls that differ only in the credential replay in turn, with a warning", () => {
    const { body, warnings } = imported(
      chat(["login", { password: "wrong" }, "denied"], ["login", { password: "right" }, "welcome"]),
    );
    expect([body("login"), body("login")]).toEqual(["denied", "welcome"]);
    expect(warnings).toEqual([expect.stringContaining("differ only in a credential")]);
  });
});

test("a JWT becomes an unsigned one that has not expired", () => {
  const { note } = JSON.parse(cleaned({ note: `${shaped("eyJ", 12)}.${shaped("eyJ", 12)}.c2ln` }));
  const [header, claims, signature] = note.split(".");
  const read = (part) => JSON.parse(Buffer.from(part, "base64url"));
  expect([read(header).alg, read(claims).exp, signature]).toEqual(["none", 4102444800, "REDACTED"]);
});

test("a short plain value under token is matched, and anything else there is removed", () => {
  const prices = ["ETH", "wrappedBitcoin", "usd-coin"].map((token) => ["get_price", { token }, token]);
  const { body } = imported(chat(...prices));
  expect(["usd-coin", "ETH", "DOGE"].map((token) => body("get_price", { token }))).toEqual([
    "usd-coin",
    "ETH",
    undefined,
  ]);
  for (const token of ["s3cr3t", "123456", "my-token", "aBcDeFgH", "qwertyuiopasdfgh"])
    expect(cleaned({ token })).toBe('{"token":"REDACTED"}');
});

test("reads that differ only in a credential and got different results are left out", () => {
  const { body, warnings } = imported(
    chat(["get_me", { api_key: "ann-1" }, "Ann"], ["get_me", { api_key: "bo-2" }, "Bo"]),
  );
  expect([body("get_me"), warnings[0]]).toEqual([undefined, expect.stringContaining("left out 2 calls")]);
});

test.each([
  ["get_secret", "§"],
  ["getAccessToken", '"§"'],
  ["create_api_key", '{"id":"k1","key":"§"}'],
  ["sign_in", '{"user":{"name":"Ann"},"session_id":"§"}'],
  ["get_parameter", '{"Parameter":{"Type":"SecureString","Value":"§"}}'],
  ["reset_password", "Sent"],
  ["count_tokens", "12345678"],
  ["get_token", "Ethereum"],
])("%s keeps all of %s but a credential", (tool, template) => {
  const { body } = imported(chat([tool, {}, template.replace("§", shaped("", 24))]));
  expect(body(tool)).toBe(template.replace("§", "REDACTED"));
});

test("removals are listed by place, without their values", () => {
  const { removed } = imported(
    chat(["get", { auth: { token: "a" } }, { users: [{ password: "b" }, { password: "c" }] }]),
  );
  expect(removed).toEqual([
    { tool: "get", part: "arguments", path: "auth.token", count: 1 },
    { tool: "get", part: "result", path: "users[*].password", count: 2 },
  ]);
});
