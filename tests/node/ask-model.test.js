import { expect, test } from "vitest";
import "../../pkg/entries/index.ts";
import { askModel } from "../../pkg/features/real/model.ts";
import { service } from "../support/services.js";

const message = { content: "Rain in Oslo until" };
const error = { message: "Provider disconnected" };

test.for([
  [{ choices: [{ finish_reason: "error", message }] }, "failed part of the way"],
  [{ choices: [{ error, message }] }, "Provider disconnected"],
  [{ error, choices: [{ message }] }, "Provider disconnected"],
  [{ choices: [{ finish_reason: "length", message }] }, "token limit"],
])("half an answer is not taken for a draft: %j", async ([body, cause]) => {
  const { url } = await service(() => ({ body }));
  await expect(askModel({ url, model: "m" }, "Draft it.")).rejects.toThrow(cause);
});
