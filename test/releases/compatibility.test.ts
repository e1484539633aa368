import { expect, it } from "vitest";
import { documentBreaks } from "./compatibility.ts";
import { readRecorded } from "./files.ts";

const bodyOf = (operation) => operation.post.requestBody.content["application/json"].schema;
const replyOf = (operation) => operation.post.responses[200].content["application/json"].schema;
it.each([
  ["post /grader: is gone", (paths) => delete paths["/grader"]],
  ["post /step body: needs request_id", (paths) => bodyOf(paths["/step"]).required.push("request_id")],
  ["post /reset body.split: refuses test", (paths) => bodyOf(paths["/reset"]).properties.split.enum.pop()],
  ["post /groups body.size: maximum", (paths) => bodyOf(paths["/groups"]).properties.size.maximum--],
  ["post /grade reply.score: is gone", (paths) => delete replyOf(paths["/grade"]).properties.score],
])("a release would be broken by this: %s", (fault, spoil) => {
  const released = JSON.parse(readRecorded("0.1.0", "openapi.json"))["/envs/bug-triage/openapi.json"];
  const spoiled = structuredClone(released);
  spoil(spoiled.paths);
  expect(documentBreaks(released, spoiled)).toEqual([fault]);
});
