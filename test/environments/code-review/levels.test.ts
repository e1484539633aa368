import { compileFunction } from "node:vm";
import { describe, expect, it } from "vitest";
import { BUSINESSES } from "../../../data/code-review/businesses.ts";
import { VOCABULARY } from "../../../data/code-review/vocabulary.ts";
import { SPLITS } from "../../../src/core/environment.ts";
import { times } from "../../../src/core/generating.ts";
import { digest } from "../../../src/core/json.ts";
import { sum } from "../../../src/core/numbers.ts";
import { startEpisode } from "../../../src/core/play.ts";
import { Random } from "../../../src/core/random.ts";
import { planLocally } from "../../../src/core/reset.ts";
import { codeReview } from "../../../src/environments/code-review/index.ts";
import { parseStructure } from "../../../src/environments/code-review/structure.ts";
import {
  amountsOf,
  failingFields,
  linesUnderReview,
  load,
  readSpecification,
  reviewByRunning,
  unlike,
} from "./execution.ts";

const LEVELS = times(10, (index) => index + 1);
const SUBMIT = { action_type: "submit_review" };

const itemAt = (level, seed, split = "train") => planLocally(codeReview, { level, seed, split }).item;
const episodesAt = (level, count) =>
  times(count, (seed) => startEpisode(codeReview, { level, seed, split: SPLITS[seed % 3] }));
const promptOf = ({ plan }, { observation, step }) => codeReview.render(observation, { ...plan, step });
const placeOf = ({ filename, line_number }) => ({ filename, line_number });
const isFaulty = (line, item) =>
  item.ground_truth_issues.some(
    (fault) => fault.filename === line.filename && fault.line_number === line.line_number,
  );
const mean = (values) => sum(values) / values.length;

function reviewed(episode, flags) {
  for (const flag of [...flags, SUBMIT]) if (!episode.frame.done) episode.step(flag);
  return episode.verdict();
}

function mended(files, faults) {
  const lines = Object.fromEntries(Object.entries(files).map(([name, source]) => [name, source.split("\n")]));
  for (const { filename, line_number, fix_suggestion } of faults)
    lines[filename][line_number - 1] = fix_suggestion;
  return Object.fromEntries(Object.entries(lines).map(([name, text]) => [name, text.join("\n")]));
}

describe.each(LEVELS)("level %i", (level) => {
  it("is passed, with every severity right, by running the files that the agent is shown", () => {
    for (const episode of episodesAt(level, level < 5 ? 12 : 3)) {
      const verdict = reviewed(episode, reviewByRunning(episode.frame.observation.code_files));
      expect(verdict, episode.plan.item_id).toMatchObject({ score: 1, passed: true });
    }
  });

  it("meets its specification once mended, and each fault alone breaks its own field", () => {
    for (const { code_files, ground_truth_issues: faults } of times(level < 5 ? 4 : 1, (seed) =>
      itemAt(level, seed, "test"),
    )) {
      const lines = linesUnderReview(code_files);
      const specified = readSpecification(code_files["SPEC.md"]).fields;
      expect(specified.map(({ name }) => name).sort()).toEqual(lines.map(({ name }) => name).sort());
      expect(failingFields(mended(code_files, faults)).size).toBe(0);
      for (const fault of faults) {
        const { name } = lines.find((line) => isFaulty(line, { ground_truth_issues: [fault] }));
        const others = faults.filter((other) => other !== fault);
        expect([...failingFields(mended(code_files, others))]).toEqual([[name, fault.severity]]);
      }
    }
  });

  it("has valid items of modest size, which the oracle passes and the heuristic does not", () => {
    for (const episode of episodesAt(level, 3)) {
      const { item } = episode.plan;
      expect(codeReview.schemas.item.parse(item)).toEqual(item);
      expect(item.structure.total_lines / item.ground_truth_issues.length).toBeGreaterThanOrEqual(25);
      expect(promptOf(episode, episode.frame).length).toBeLessThan(level === 1 ? 4500 : 32_000);
      expect(episode.fork().play("oracle").verdict()).toMatchObject({ score: 1, passed: true });
      expect(episode.play("heuristic").verdict().passed).toBe(false);
    }
    const item = itemAt(level, 0);
    expect(item.structure).toEqual(parseStructure(item));
  });
});

describe("the grade at a level", () => {
  const start = () => startEpisode(codeReview, { level: 7, seed: 1 });
  const { item } = start().plan;
  const right = item.ground_truth_issues.map((fault) => ({ ...placeOf(fault), severity: fault.severity }));
  const clean = linesUnderReview(item.code_files)
    .filter((line) => !isFaulty(line, item))
    .map(placeOf);

  it("pays in part, but does not pass, for a missed fault or a false flag", () => {
    for (const flags of [right.slice(1), [...right, clean[0]]]) {
      const { score, passed } = reviewed(start(), flags);
      expect(score).toBeCloseTo(1 - 1 / right.length, 3);
      expect(passed).toBe(false);
    }
  });

  it("passes any type and a neighbouring line, and takes wrong severities off the score alone", () => {
    const flags = right.map((flag) => ({
      ...flag,
      line_number: flag.line_number - 1,
      issue_type: "security",
      severity: flag.severity === "low" ? "high" : "low",
    }));
    const { score, passed } = reviewed(start(), flags);
    expect(passed).toBe(true);
    expect(score).toBeLessThan(0.91);
  });

  it.each([undefined, "spec-review", "bug-detection"])(
    "is the same, with the same prompt, for the item sent back inline with the task %s",
    (task_id) => {
      const replay = () => startEpisode(codeReview, { item: JSON.parse(JSON.stringify(item)), task_id });
      const [first, again] = [start(), replay()];
      expect(promptOf(again, again.frame)).toBe(promptOf(first, first.frame));
      for (const flags of [right, right.slice(1), [...right, ...clean.slice(0, 2)]]) {
        const { score, passed } = reviewed(start(), flags);
        expect(reviewed(replay(), flags)).toMatchObject({ score, passed });
      }
    },
  );

  it("takes any type, as its prompt says, even where an inline fault has one", () => {
    const typed = item.ground_truth_issues.map((fault) => ({ ...fault, issue_type: "security" }));
    const episode = startEpisode(codeReview, { item: { ...item, ground_truth_issues: typed } });
    expect(reviewed(episode, right)).toMatchObject({ score: 1, passed: true });
  });

  it("refuses reference rules for an inline item too", () => {
    expect(() => startEpisode(codeReview, { item, rules: "reference" })).toThrow("under strict rules");
  });

  it("refuses an item with no fault, which no review could pass", () => {
    expect(() => startEpisode(codeReview, { item: { ...item, ground_truth_issues: [] } })).toThrow(
      "needs a fault",
    );
  });

  it.each([1, 5, 10])(
    "pays little at level %i for flagging every line under review, or one of them",
    (level) => {
      const episodes = episodesAt(level, 60);
      for (const count of [Infinity, 1]) {
        const scores = episodes.map((episode) => {
          const lines = linesUnderReview(episode.plan.item.code_files);
          return reviewed(episode.fork(), lines.slice(0, count).map(placeOf)).score;
        });
        expect(mean(scores)).toBeLessThan(count === 1 ? 0.25 : 0.02);
      }
    },
  );
});

describe("generated programs", () => {
  it("have every kind of fault, and lines under review at least three apart", () => {
    const kinds = times(300, (seed) => itemAt(5, seed)).flatMap((item) =>
      item.ground_truth_issues.map(({ description }) => description.split(":")[0]),
    );
    for (const kind of ["Aliasing", "Order", "State", "Units", "Missing check"])
      expect(kinds.filter((other) => other === kind).length / kinds.length, kind).toBeGreaterThan(0.05);
    const gaps = times(50, (seed) => linesUnderReview(itemAt(1, seed).code_files)).flatMap((lines) =>
      lines.slice(1).map((line, index) => line.line_number - lines[index].line_number),
    );
    expect(Math.min(...gaps)).toBe(3);
  });

  /** The words of a line and of its requirement, its right-hand side whole, and its position. */
  function examplesOf(item) {
    const requirements = item.code_files["SPEC.md"].split("\n");
    return linesUnderReview(item.code_files).map((line, index) => {
      const requirement = requirements.find((text) => text.startsWith(`- \`${line.name}\``));
      const words = new Set(`${line.text} ${requirement}`.match(/\w+|[*/?]/g));
      const cues = [
        ...words,
        `line ${line.text.split(" = ")[1]}`,
        `place ${index}`,
        `length ${line.text.length >> 3}`,
      ];
      return { ...placeOf(line), cues, isFaulty: isFaulty(line, item) };
    });
  }

  it("give a learner of words, whole lines, positions and lengths no way to tell faulty lines from right ones", {
    tags: "scale",
  }, () => {
    const items = times(2300, (seed) => itemAt(5, seed));
    const training = items.slice(0, 2000).flatMap(examplesOf);
    const base = mean(training.map((example) => Number(example.isFaulty)));
    const counts = new Map();
    for (const example of training) {
      for (const cue of example.cues) {
        const [faulty, seen] = counts.get(cue) ?? [0, 0];
        counts.set(cue, [faulty + Number(example.isFaulty), seen + 1]);
      }
    }
    const lift = ([faulty, seen] = [0, 0]) => Math.log((faulty + 10 * base) / (seen + 10) / base);
    const suspicion = ({ cues }) => sum(cues.map((cue) => lift(counts.get(cue))));
    const likeliest = items
      .slice(2000)
      .map((item) => examplesOf(item).sort((a, b) => suspicion(b) - suspicion(a))[0]);
    expect(mean(likeliest.map((example) => Number(example.isFaulty)))).toBeLessThan(base + 0.1);
  });

  it("are all distinct among 1,000 of level 3", { tags: "scale" }, () => {
    expect(new Set(times(1000, (seed) => codeReview.source(itemAt(3, seed, "test")))).size).toBe(1000);
  });

  it("share no name or phrase between splits", () => {
    for (const part of Object.keys(VOCABULARY.train)) {
      const all = SPLITS.flatMap((split) =>
        part === "cursor" ? VOCABULARY[split].cursor : Object.values(VOCABULARY[split][part]),
      );
      expect(new Set(all).size, part).toBe(all.length);
    }
    const names = SPLITS.flatMap((split) => BUSINESSES[split]).flatMap(({ records, amounts }) => [
      ...records,
      ...amounts,
    ]);
    expect(new Set(names).size).toBe(names.length);
  });

  /** How many statements run, and the share of them whose omission changes the report. */
  function workIn({ code_files }, random) {
    const statement = /^( +)((?:job\.|row|\[).*;)$/gm;
    const files = Object.fromEntries(
      Object.entries(code_files).map(([name, source]) => [
        name,
        source.replace(statement, "$1if (runs()) $2"),
      ]),
    );
    let [count, omitted] = [0, -1];
    const run = load({ ...files, "index.js": code_files["index.js"] }, { runs: () => count++ !== omitted });
    const amounts = amountsOf(readSpecification(code_files["SPEC.md"]), unlike);
    const report = () =>
      JSON.stringify(run(amounts).report, (_, value) =>
        typeof value === "number" ? value.toPrecision(9) : value,
      );
    const whole = report();
    const statements = count;
    const changes = times(40, () => {
      [count, omitted] = [0, random.int(0, statements - 1)];
      return Number(report() !== whole);
    });
    return { statements, needed: mean(changes) };
  }

  it("take half as many steps again at each level or more, and at level 10 over 15,000 that cannot be skipped", {
    tags: "scale",
  }, () => {
    const random = new Random("omissions");
    const work = LEVELS.map((level) =>
      times(level < 7 ? 10 : 3, (seed) => workIn(itemAt(level, seed), random)),
    );
    const needed = work.map((all) => mean(all.map(({ statements, needed }) => statements * needed)));
    for (const level of LEVELS.slice(1)) expect(needed[level - 1] / needed[level - 2]).toBeGreaterThan(1.5);
    expect(needed[0]).toBeLessThan(6);
    expect(needed[9]).toBeGreaterThan(15_000);
  });
});

describe("programs with loops", () => {
  const { counter, backlog, module, turn } = VOCABULARY.test.loopState;
  const filesAt = (level, count) => times(count, (seed) => itemAt(level, seed, "test").code_files);

  it("never come back to a carried state, and keep their numbers far from overflow", () => {
    for (const files of filesAt(10, 4)) {
      const states = [];
      const watched = files[`${module}.js`].replace("(job) => {", "$& see(job);");
      const see = (job) => states.push(`${job[counter]} ${job[backlog]} ${job[VOCABULARY.test.cursor]}`);
      const run = load({ ...files, [`${module}.js`]: watched }, { see });
      const { listsAt } = run(amountsOf(readSpecification(files["SPEC.md"]), unlike));
      const lists = Object.values(listsAt).flatMap((job) =>
        VOCABULARY.test.lists.map((name) => job[name] ?? []),
      );
      const exponents = lists.flat().map(Math.log10);
      expect(Math.max(...exponents.map(Math.abs))).toBeLessThan(40);
      expect(states.length).toBeGreaterThan(1500);
      expect(new Set(states).size).toBeGreaterThan(0.999 * states.length);
    }
  });

  it("move on from a counter and a backlog of zero", () => {
    const exports = {};
    compileFunction(filesAt(5, 1)[0][`${module}.js`], ["exports"])(exports);
    const job = { [counter]: 0, [backlog]: [0, 1, 1, 1, 1], [VOCABULARY.test.cursor]: 0 };
    times(2, () => exports[turn](job));
    expect(job[counter]).toBe(1);
  });

  it.each([5, 6])(
    "at level %i have no right line, nor kept list, whose verdict is the same from every starting counter",
    (level) => {
      for (const files of filesAt(level, level === 5 ? 2 : 1)) {
        const failing = failingFields(files);
        const others = times(16, (index) =>
          failingFields({
            ...files,
            "index.js": files["index.js"].replace(new RegExp(`${counter}: \\d+`), `${counter}: ${index}`),
          }),
        );
        for (const { name, list } of readSpecification(files["SPEC.md"]).fields) {
          if (list || !failing.has(name))
            expect(
              others.map((other) => other.has(name)),
              name,
            ).toContain(!failing.has(name));
        }
      }
    },
  );
});

describe("without a level", () => {
  it.each([
    ["strict", "train", "80a95224c9058a8bbf36e23b9f87f861"],
    ["strict", "validation", "ed0e95d770b21dba71fc4d7d85a3e1d2"],
    ["strict", "test", "0ca7b67685cad179c4a700eeb678e581"],
    ["reference", "train", "479698a2e7d3212af1e849c6753ef3d1"],
    ["reference", "validation", "745f92a47fdc981720beccecb2450d59"],
    ["reference", "test", "1b42acec32ac402fa34cb083862981a9"],
  ])(
    "items, observations, prompts and rewards under %s in %s are those of release 0.1.0",
    (rules, split, released) => {
      const records = times(20, (seed) => {
        const episode = startEpisode(codeReview, { seed, split, rules }).play(
          seed % 2 ? "heuristic" : "oracle",
        );
        const frames = episode.frames.map((frame) => [
          frame.observation,
          frame.reward,
          promptOf(episode, frame),
        ]);
        return [episode.plan.item, frames, episode.verdict().score];
      });
      expect(digest(records)).toBe(released);
    },
  );
});
