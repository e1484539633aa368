import { expect, it } from "vitest";
import { percent } from "../../src/console/format.ts";
import { stakesOf } from "../../src/console/views/calibration-stakes.ts";
import { distinct } from "../../src/console/views/edges.ts";
import { drawingOf, shortName } from "../../src/console/views/graph-layout.ts";
import { sum } from "../../src/core/numbers.ts";
import { Random } from "../../src/core/random.ts";
import { RULE_SETS } from "../../src/environments/calibration/rules.ts";

it.each(["strict", "reference"])("the slider promises what %s rules pay, at every confidence", (rules) => {
  for (let confidence = 0; confidence <= 100; confidence++) {
    const paid = (accuracy) =>
      expect.closeTo(sum(Object.values(RULE_SETS[rules].pay(accuracy, confidence).parts)), 9);
    expect(stakesOf(rules, confidence)).toEqual({ right: paid(1), wrong: paid(0) });
  }
});

/** Points along a path of M, L, H and C commands. */
function pointsOn(path) {
  const points = [];
  const shares = Array.from({ length: 21 }, (_, index) => index / 20);
  for (const [, command, text] of path.matchAll(/([MLHC])([^MLHC]+)/g)) {
    const given = text.split(" ").map(Number);
    const from = points.at(-1) ?? given;
    const to = command === "H" ? [given[0], from[1]] : given.slice(-2);
    const [a, b] = command === "C" ? [given.slice(0, 2), given.slice(2, 4)] : [from, to];
    const at = (t, axis) =>
      (1 - t) ** 3 * from[axis] +
      3 * t * (1 - t) ** 2 * a[axis] +
      3 * t * t * (1 - t) * b[axis] +
      t ** 3 * to[axis];
    points.push(...shares.map((t) => [at(t, 0), at(t, 1)]));
  }
  return points;
}

const isWithin = ([x, y], box, slack) =>
  Math.abs(x - box.x) < box.width / 2 + slack && Math.abs(y - box.y) < box.height / 2 + slack;

it("draws each edge from its source to its target through its own label, and behind no node or other label", () => {
  const ids = [
    "constructor",
    "__proto__",
    "a",
    "user_32",
    "post_9",
    "x".repeat(60),
    "org_a_long_name",
    "b",
    "c",
    "d",
  ];
  for (let seed = 0; seed < 60; seed++) {
    const random = new Random("graph", seed);
    const pick = (list) => list[random.int(0, list.length - 1)];
    const edges = distinct(
      Array.from({ length: 1 + (seed % 14) }, () => ({
        src: pick(ids),
        rel: pick(["knows", "authored_post"]),
        dst: pick(ids),
      })),
    );
    const { nodes, edges: drawn } = drawingOf(["root"], edges);
    for (const [index, { path, label }] of drawn.entries()) {
      const points = pointsOn(path);
      const others = [
        ...nodes.values(),
        ...drawn.map((other) => other.label).filter((other) => other !== label),
      ];
      const { src, dst } = edges[index];
      expect(
        {
          begins: isWithin(points[0], nodes.get(src), 0.5),
          ends: isWithin(points.at(-1), nodes.get(dst), 0.5),
          labelled: points.some((point) => isWithin(point, label, 0.5)),
          behind: others.filter((box) => points.some((point) => isWithin(point, box, -0.5))),
        },
        `seed ${seed}: ${src} to ${dst}`,
      ).toEqual({ begins: true, ends: true, labelled: true, behind: [] });
    }
  }
});

it("keeps the end of a long name", () => {
  expect(shortName(`${"organisation_".repeat(4)}17`)).toMatch(/^organisation_.*….*_17$/);
});

it("rounds no share to none or to all", () => {
  expect([0, 0.0001, 0.9999, 1, null].map(percent)).toEqual(["0.0%", "<0.1%", ">99.9%", "100.0%", "–"]);
});
