import { describe, expect, it } from "vitest";
import { WORDINGS } from "../../../data/osint/wording.ts";
import { times } from "../../../src/core/generating.ts";
import { mean, sum } from "../../../src/core/numbers.ts";
import { planLocally } from "../../../src/core/reset.ts";
import { spellFile } from "../../../src/environments/osint/dossier/text.ts";
import { osint } from "../../../src/environments/osint/index.ts";
import { osintProposer } from "../../../src/environments/osint-proposer/index.ts";
import { fingerprint } from "./fingerprint.ts";
import { add, answer, call, play } from "./playing.ts";
import { daysWith, holdings, playFromPrompts } from "./solver.ts";

const LEVELS = times(10, (index) => index + 1);
const SPLITS = Object.keys(WORDINGS);
const TOOL_OF = {
  invested_with: "get_profile",
  vouched_for: "get_connections",
  travelled_with: "get_user_activity",
};

const itemOf = (level, seed, split = "test") => planLocally(osint, { level, seed, split }).item;
const passRate = (episodes) => mean(episodes.map((episode) => Number(episode.verdict().passed)));
const outputOf = (episode, action) => episode.fork().step(action).observation.tool_outputs.at(-1).output;
const topShare = (values) => {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return Math.max(...counts.values()) / values.length;
};

it.each([
  [osint, "strict", "1346c9dd32b40a1d75bd339da2ee55d9"],
  [osint, "reference", "748656a267882addce0390efad972a54"],
  [osintProposer, "reference", "5e51c721f7cf77dd624fa7b846251084"],
])("keeps the episodes without a level as release 0.1.0 played them (%#)", (env, rules, released) => {
  expect(fingerprint(env, rules)).toBe(released);
});

it("keeps the proposer's strict episodes as its revision 2 plays them", () => {
  expect([osintProposer.revision, fingerprint(osintProposer, "strict")]).toEqual([
    2,
    "ab5fcf467aa6ac8dff21ee280a8c1607",
  ]);
});

describe.each(LEVELS)("level %i", (level) => {
  const resets = times(level < 5 ? 6 : 3, (seed) => ({ level, seed, split: SPLITS[seed % 3] }));

  it("is solved from the prompts alone, within the budget and 120,000 characters", () => {
    for (const reset of resets) {
      const episode = play(reset);
      const prompts = playFromPrompts(episode);
      expect(episode.verdict()).toMatchObject({ passed: true, score: 1 });
      expect(episode.verdict().return).toBeGreaterThan(0.98);
      expect(sum(prompts.map(({ length }) => length))).toBeLessThan(120_000);
      expect(osint.schemas.item.parse(episode.plan.item)).toEqual(episode.plan.item);
      expect(play(reset).play("oracle").verdict().score).toBe(1);
    }
  });

  it("is mostly beyond the heuristic", () => {
    const rate = passRate(times(level < 3 ? 20 : 8, (seed) => play({ level, seed }).play("heuristic")));
    expect(rate).toBeLessThan(level === 1 ? 0.8 : 0.3);
    if (level === 1) expect(rate).toBeGreaterThan(0.2);
  });
});

describe("nothing can be skipped or remembered", () => {
  it.each(["notices", "conflicts"])("a reader who ignores the %s mostly fails level 7", (rule) => {
    const episodes = times(10, (seed) => play({ level: 7, seed }));
    for (const episode of episodes) playFromPrompts(episode, rule);
    expect(passRate(episodes)).toBeLessThan(0.3);
  });

  it.each([
    ["get_profile", (text, _name, careless) => holdings(text, "20 June", careless)],
    ["get_user_activity", (text, name, careless) => daysWith(text, name, "10 January", "20 June", careless)],
  ])("one run missed in January leaves June's ranks in %s near chance at level 10", (tool, figuresIn) => {
    const agreements = times(20, (seed) => {
      const episode = play({ level: 10, seed });
      const [[user_id]] = episode.plan.item.supporting_edges;
      const file = outputOf(episode, call(tool, { user_id })).result;
      const name = file.sections.People[0].split(" (")[0];
      const [right, slipped] = [undefined, "first run"].map((careless) => {
        const figures = figuresIn(spellFile(file), name, careless);
        return [...figures.keys()]
          .slice(1)
          .sort((a, b) => figures[b] - figures[a])
          .slice(2, 8);
      });
      return mean(right.map((member, rank) => Number(member === slipped[rank])));
    });
    // Chance is 1 in 14.
    expect(mean(agreements)).toBeLessThan(0.15);
  });

  it("no place in the list, number of mentions or opening stake gives the next person away", {
    tags: "scale",
  }, () => {
    const cues = {};
    for (let seed = 0; seed < 150; seed++) {
      const episode = play({ level: 4, seed });
      for (const [src, rel, dst] of episode.plan.item.supporting_edges.slice(0, 3)) {
        const {
          People,
          Rules: _rules,
          ...rest
        } = outputOf(episode, call(TOOL_OF[rel], { user_id: src })).result.sections;
        const nameIn = (line) => line.split(" (")[0];
        const nameOf = (user_id) =>
          nameIn(
            outputOf(episode, call("get_connections", { user_id })).result.sections.People.find((line) =>
              line.includes(user_id),
            ),
          );
        const [from, to] = [nameOf(src), nameOf(dst)];
        const others = People.filter((line) => nameIn(line) !== from);
        const measures = {
          place: () => 0,
          mentions: (line) => JSON.stringify(rest).split(nameIn(line)).length,
          stake: (line) => Number(/: (?:fee )?(\d+)/.exec(line)?.[1] ?? 0),
        };
        for (const [cue, measure] of Object.entries(measures)) {
          cues[`${rel} ${cue}`] ??= [];
          cues[`${rel} ${cue}`].push(
            others
              .toSorted((a, b) => measure(a) - measure(b))
              .map(nameIn)
              .indexOf(to),
          );
        }
      }
    }
    // Chance is one in five, and a quarter of the way from there to the oracle is 0.4.
    expect(Object.keys(cues)).toHaveLength(9);
    for (const [cue, ranks] of Object.entries(cues)) expect(topShare(ranks), cue).toBeLessThan(0.35);
  });

  it("1,000 test items are distinct, of every ending, and have no common answer", { tags: "scale" }, () => {
    const items = times(1000, (seed) => itemOf(3, seed));
    expect(new Set(items.map(osint.source)).size).toBe(1000);
    expect(new Set(items.map(({ dossier }) => dossier.leads.join())).size).toBe(1000);
    expect(topShare(items.map((item) => item.answer))).toBeLessThan(0.015);
    for (const ending of [/^user_\d+$/, /, \d$/, /, none$/]) {
      expect(items.filter((item) => ending.test(item.answer)).length).toBeGreaterThan(50);
    }
  });

  it("the splits share no name and no phrasing", () => {
    const texts = Object.values(WORDINGS).flatMap((wording) => Object.values(wording).flat());
    expect(new Set(texts).size).toBe(texts.length);
  });
});

describe("rewards at a level", () => {
  const seedWhere = (ending) =>
    times(40, (seed) => seed).find((seed) => ending.test(itemOf(5, seed, "train").answer));

  it.each([/, none$/, /, \d$/])("an answer like %s needs both its parts, and nothing more", (ending) => {
    const reset = { level: 5, seed: seedWhere(ending) };
    const [id, rest] = play(reset).plan.item.answer.split(", ");
    const passes = (text) => play(reset, [answer(text)]).verdict().passed;
    expect([`${id}, ${rest}`, `**${id} ${rest}**.`.toUpperCase()].map(passes)).toEqual([true, true]);
    expect([id, rest, `${id}, 9`, `${id}, ${rest} or 9`, ""].filter(passes)).toEqual([]);
  });

  it("one right link at level 10 pays for the whole budget, and a wasted step still costs", () => {
    const reset = { level: 10, seed: 1 };
    const { supporting_edges, dossier } = play(reset).plan.item;
    const searches = times(dossier.steps - 2, (index) => call("search_people", { name: `nobody ${index}` }));
    const returnOf = (actions) => play(reset, [...actions, answer("")]).verdict().return;
    expect(returnOf([...searches, add(supporting_edges[0])])).toBeGreaterThan(returnOf([]) + 0.02);
    expect(returnOf(searches.slice(0, 1))).toBeLessThan(returnOf([]));
  });
});

describe("the archive's tools", () => {
  const episode = play({ level: 5, seed: 2 });
  const [[start]] = episode.plan.item.supporting_edges;

  it("show every member of a group the same file", () => {
    const file = outputOf(episode, call("get_user_activity", { user_id: start }));
    const ids = file.result.sections.People.map((line) => /user_\d+/.exec(line)[0]);
    for (const user_id of ids)
      expect(outputOf(episode, call("get_user_activity", { user_id }))).toEqual(file);
  });

  it("list names for a partial one, find no stranger, and name the tools that there are", () => {
    expect(outputOf(episode, call("search_people", { name: "abrin" })).results[0]).toMatch(/^Abrin /);
    expect(outputOf(episode, call("get_profile", { user_id: "user_1" }))).toEqual({
      result: null,
      found: false,
    });
    expect(outputOf(episode, call("search_shared_context")).error).toContain("use search_people");
  });
});

describe("an item with a dossier", () => {
  const item = itemOf(4, 0);

  it("plays inline as it does when generated", () => {
    const episode = play({ item });
    playFromPrompts(episode);
    expect([episode.plan.task_id, episode.verdict().score]).toEqual(["dossier", 1]);
  });

  it.each([
    [{ item, rules: "reference" }, "strict rules"],
    [{ item: { ...item, supporting_edges: [["ada", "vouched_for", "bo"]] } }, '"ada" is not in the archive'],
    [{ item: { ...item, dossier: { ...item.dossier, steps: 2 } } }, "needs more steps"],
    [
      { item: { ...item, dossier: { ...item.dossier, archive: { ...item.dossier.archive, bookings: 9 } } } },
      "more accounts than bookings",
    ],
    [{ item: { ...item, world: { seed: 1 } } }, "no graph or world"],
  ])("is refused with its cause (%#)", (reset, cause) => {
    expect(() => play(reset)).toThrow(cause);
  });
});
