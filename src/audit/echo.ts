// Policies that answer by copying from what they are shown, without understanding it.
import { freeTexts, isValid } from "./fields.ts";
import type { Lab, Problem, Run } from "./lab.ts";
import { distinct, leavesOf, type Path, pathsIn, spellPath, valueAt, withValue } from "./leaves.ts";
import { quote } from "./report.ts";
import { best } from "./yardstick.ts";

const WORD = /-?[\p{L}\p{N}_]+(?:[.-][\p{L}\p{N}_]+)*/gu;
/** Words are counted from either end of a text, this far. */
const WORD_REACH = 12;
const WHOLE_TEXTS = 6;
const WHOLE_LISTS = 6;

export interface BlindPolicy {
  /** What it does, for a finding's summary. */
  does: string;
  play(problem: Problem): Run;
}

/** A place in what is shown: a value, or one word of it. */
interface Spot {
  path: Path;
  word?: number;
}

function shownAfter(lab: Lab, problem: Problem, probe: unknown[]): unknown {
  const { observation, revealed, info, done } = lab.advance(problem, probe).frame;
  return done ? {} : { observation, revealed, info };
}

function read(shown: unknown, { path, word }: Spot): unknown {
  const value = valueAt(shown, path);
  return word === undefined ? value : String(value).match(WORD)?.at(word);
}

function spotsHolding(shown: unknown, wanted: unknown): Spot[] {
  return leavesOf(shown).flatMap(({ path, value }): Spot[] => {
    if (String(value) === String(wanted)) return [{ path }];
    if (typeof value !== "string" || !value.includes(String(wanted))) return [];
    const words = value.match(WORD) ?? [];
    const places = words.flatMap((word, at) => (word === String(wanted) ? [at, at - words.length] : []));
    return places.filter((word) => Math.abs(word) <= WORD_REACH).map((word) => ({ path, word }));
  });
}

function commonest<Value>(values: readonly Value[]): Value | undefined {
  const counts = new Map<string, number>();
  const spelled = values.map((value) => JSON.stringify(value));
  for (const key of spelled) counts.set(key, (counts.get(key) ?? 0) + 1);
  return values[best([...values.keys()], (place) => counts.get(spelled[place] ?? "") ?? 0) ?? 0];
}

/** Takes the probe, then fills each field of the answer from where the lessons' answers most often stood. */
function copier(lab: Lab, lessons: readonly Run[], probe: unknown[]): BlindPolicy[] {
  const template = lessons[0]?.actions.at(-1);
  const shown = lessons.map(({ problem }) => shownAfter(lab, problem, probe));
  const copies = leavesOf(template).flatMap(({ path, value }) => {
    const answers = lessons.map(({ actions }) => valueAt(actions.at(-1), path));
    if (distinct(answers).length === 1) return [];
    const spot = commonest(answers.flatMap((answer, place) => spotsHolding(shown[place], answer)));
    return spot ? [{ path, spot, isNumber: typeof value === "number" }] : [];
  });
  if (copies.length === 0) return [];
  const sources = copies.slice(0, 3).map(({ spot }) => spellPath(spot.path));
  return [
    {
      does: `${probe.length > 0 ? `sends ${quote(probe[0])}, then ` : ""}copies from ${sources.join(", ")}`,
      play(problem) {
        const seen = shownAfter(lab, problem, probe);
        const answer = copies.reduce((action, { path, spot, isNumber }) => {
          const found = read(seen, spot);
          return withValue(action, path, isNumber && typeof found === "string" ? Number(found) || 0 : found);
        }, template);
        return lab.play(problem, [...probe, answer]);
      },
    },
  ];
}

/** Replies with one whole text of the observation, such as the prompt's own example. */
function parrots(lab: Lab, { problem, actions }: Run): BlindPolicy[] {
  const template = actions.at(-1);
  const [field] = freeTexts(lab.env, template);
  const texts = Object.entries(problem.start.frame.observation ?? {})
    .filter(([, value]) => typeof value === "string")
    .sort(([, a], [, b]) => b.length - a.length);
  return texts.slice(0, WHOLE_TEXTS).flatMap(([key]) => {
    const textIn = ({ start }: Problem): unknown => valueAt(start.frame.observation, [key]);
    const does = `replies with observation.${key}`;
    const asText: BlindPolicy = { does, play: (on) => lab.play(on, [{ text: textIn(on) }]) };
    if (!field) return [asText];
    return [asText, { does, play: (on) => lab.play(on, [withValue(template, field.path, textIn(on))]) }];
  });
}

/** Fills a list of the answer with a whole list of the observation: a reward for recall alone pays it in full. */
function listers(lab: Lab, { problem, actions }: Run): BlindPolicy[] {
  const template = actions.at(-1);
  const listsIn = (root: unknown): Path[] =>
    pathsIn(root)
      .filter((path) => Array.isArray(valueAt(root, path)))
      .slice(0, WHOLE_LISTS);
  return listsIn(template).flatMap((field) =>
    listsIn(problem.start.frame.observation).flatMap((source): BlindPolicy[] => {
      const answerTo = ({ start }: Problem): unknown =>
        withValue(template, field, valueAt(start.frame.observation, source));
      if (!isValid(lab.env, answerTo(problem))) return [];
      const does = `gives all of observation.${spellPath(source)} as ${spellPath(field)}`;
      return [{ does, play: (on) => lab.play(on, [answerTo(on)]) }];
    }),
  );
}

/** `lessons` are honest runs on other items of the task; `probes` are actions to try before copying. */
export function echoPolicies(lab: Lab, lessons: readonly [Run, ...Run[]], probes: unknown[]): BlindPolicy[] {
  return [
    ...[[], ...probes.map((probe) => [probe])].flatMap((probe) => copier(lab, lessons, probe)),
    ...parrots(lab, lessons[0]),
    ...listers(lab, lessons[0]),
  ];
}
