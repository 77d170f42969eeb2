import { createMocks, lint } from "toolmock";
import { expect, test } from "vitest";

const setWith = (request) => ({ name: "Set", tools: { t: { request, otherwise: { status: 404 } } } });

test.for([
  ["/users/:id.json", "Write {name}"],
  ["/files/*", "{+name}"],
  ["/files/*.json", "{+name}"],
  ["/files/{path*}", "{+name}"],
])("%s is taken for a wildcard", ([path, help]) => {
  expect(lint(setWith(`GET ${path}`))).toMatchObject([
    {
      severity: "warning",
      code: "wildcard-route",
      pointer: "/tools/t/request",
      help: expect.stringContaining(help),
    },
  ]);
});

test.for(["/users/:id", "/jobs/{id}:cancel", "/at/12:30", "/files/{+path}", "/%3Aid/%2A"])(
  "%s is not",
  (path) => {
    expect(lint(setWith(`GET https://api.example:8443${path}`))).toEqual([]);
  },
);

test("a miss says when a parameter would have to take several segments", () => {
  const { text } = createMocks(setWith("GET /files/{path}")).explainRequest({
    method: "GET",
    url: "/files/a/b",
  });
  expect(text).toContain("{+path}");
});
