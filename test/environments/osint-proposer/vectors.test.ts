import { expect, test } from "vitest";
import { toEdge } from "../../../src/environments/osint/graph.ts";
import { endOf } from "../../../src/environments/osint/paths.ts";
import { QUESTION_TEMPLATE, questionFor } from "../../../src/environments/osint/question.ts";
import * as selfplay from "../../../src/environments/osint-proposer/selfplay.ts";
import { textSignal } from "../../../src/environments/osint-proposer/swarm.ts";
import vectors from "../../fixtures/osint.json";
import { casesOf, inline, rounded } from "../osint/playing.ts";
import { batch, begin } from "./proposing.ts";

const { graph } = selfplay.worldOf(inline);
const triples = (edges) => edges.map(({ src, rel, dst }) => [src, rel, dst]);
const minimal = casesOf("generator")[0].expect;
const onlyPath = [toEdge(["user_2", "works_at", "org_kiln"])];

const MENDED = {
  // "inf" threw. It holds no number, so the default stands, as for other garbage.
  "infinite integer": {
    ...minimal,
    reward: 0.7323529411764707,
    text_signal: 0.25,
    parsed: {
      ...minimal.parsed,
      orchestrator: { spawn_count: 0, finished_subtasks: 1, critical_steps: 2, breadth: 2, depth: 1 },
    },
  },
  // Nodes that are no list threw. They are no nodes.
  "nodes not a list": minimal,
};
// A limit of no extra edges added one.
const MENDED_SUBGRAPH = {
  "zero extras, first edge touches": {
    nodes: ["org_kiln", "user_2"],
    edges: onlyPath,
    path: onlyPath,
    answer: "org_kiln",
  },
};

test("the question's wording is the vectors'", () => {
  expect(QUESTION_TEMPLATE).toBe(vectors.question_template);
});

test.each(casesOf("decode"))("decode: $name", (vector) => {
  const text = selfplay.decodeCompletion(vector.completion);
  expect({ text, answer: selfplay.extractAnswer(text) }).toEqual(vector.expect);
});

test.each(casesOf("path"))("path: $name", (vector) => {
  const path = vector.path.map(toEdge);
  expect({
    question: questionFor(path),
    answer: endOf(path),
    tool_trace: selfplay.toolTrace(graph, path),
    subgraph: selfplay.canonicalSubgraph(graph, path, vector.max_extra_edges),
  }).toEqual({ ...vector.expect, subgraph: MENDED_SUBGRAPH[vector.name] ?? vector.expect.subgraph });
});

test.each(casesOf("generator"))(
  "generator: $name",
  ({ name, completion, seen, judge_answer, expect: recorded }) => {
    const item = { graph: vectors.graph, seen_questions: seen };
    const { reward, observation, info } = begin({ item, rules: "reference" }).step({
      text: completion,
      judge_answer,
    });
    const proposal = selfplay.parseProposal(completion);
    const parsed = {
      ...proposal,
      supporting_edges: triples(proposal.supporting_edges),
      tool_names: proposal.tool_trace.map(({ tool_name }) => tool_name),
      tool_outputs_nonempty: proposal.tool_trace.map(({ output }) => Object.keys(output).length > 0),
      canonical_nodes: proposal.canonical_graph.nodes,
      canonical_edge_count: proposal.canonical_graph.edges.length,
    };
    const validation = {
      ...observation.validation,
      replayed_edges: triples(observation.validation.replayed_edges),
    };
    const found = { reward, text_signal: textSignal(completion), parsed, validation, ...info };
    expect(rounded(found)).toMatchObject(rounded(MENDED[name] ?? recorded));
  },
);

test.each(casesOf("batch"))("batch: $name", (vector) => {
  const stats = batch({ item: { graph: vectors.graph }, rules: "reference" }, vector.completions);
  expect(rounded(stats)).toMatchObject(rounded(vector.expect));
});

test.each(casesOf("answerer"))("answerer: $name", ({ completion, difficulty, expect: { reward } }) => {
  expect(
    begin({ item: { ...inline, difficulty }, rules: "reference" }).step({ text: completion }).reward,
  ).toBeCloseTo(reward, 9);
});
