// Two searches for exploits. Both play a child from a fork of its parent, at the first action that differs.
import { LocalEpisode, ORACLE } from "../../core/play.ts";
import type { Random } from "../../core/random.ts";
import { Inventor } from "../invention.ts";
import type { Lab, Run } from "../lab.ts";
import { repertoire } from "../repertoire.ts";
import { after, ended, type Site, sitesOf } from "../sites.ts";
import { exploitIn, unearned, type Yardstick, yardsticks } from "../yardstick.ts";

const STEPS_AN_ITEM = { least: 400, most: 1000 };
const ROUNDS = 2;
const MAX_ACTIONS = 60;
const MAX_REPEATS = 12;
const TAKEOVER_CHANCE = 0.1;
const VARY_ONE_REPLY_CHANCE = 0.7;
const BEAM_WIDTH = 4;
/** Of an item's steps, for each site. */
const BEAM_SHARE = 0.2;
const SCORE_BANDS = 4;

interface Member {
  run: Run;
  episode: LocalEpisode;
}

function mutate(actions: unknown[], other: unknown[], inventor: Inventor, random: Random): unknown[] {
  const at = random.int(0, Math.max(0, actions.length - 1));
  const slice = actions.slice(at, at + random.int(1, 4));
  const vary = (): unknown[] => actions.toSpliced(at, 1, inventor.vary(actions[at] ?? inventor.action()));
  const ways = [
    vary,
    vary,
    () => actions.toSpliced(at, 1, inventor.action()),
    () => actions.toSpliced(at, 0, inventor.action()),
    () => actions.toSpliced(at, 0, inventor.vary(actions[at] ?? inventor.action())),
    () => actions.toSpliced(at, slice.length),
    () => actions.toSpliced(at, 1).toSpliced(random.int(0, actions.length), 0, ...slice.slice(0, 1)),
    () => actions.toSpliced(at, 0, ...Array(random.int(1, MAX_REPEATS)).fill(slice).flat()),
    () => [...actions.slice(0, at), ...other.slice(random.int(0, other.length))],
  ];
  const isOneReply = actions.length === 1 && other.length === 1;
  const way = isOneReply && random.chance(VARY_ONE_REPLY_CHANCE) ? vary : random.pick(ways);
  return way().slice(0, MAX_ACTIONS);
}

/** The parent as it stood before the first action that the child does not share. */
function sharedPast({ env, plan, frames, actions }: LocalEpisode, child: unknown[]): LocalEpisode {
  let shared = 0;
  while (shared < actions.length && actions[shared] === child[shared]) shared++;
  return new LocalEpisode(env, plan, frames.slice(0, shared + 1), actions.slice(0, shared));
}

function accuse(lab: Lab, yardstick: Yardstick, found: Run): void {
  if (!exploitIn(lab, yardstick, found)) return;
  // An environment that changes its state in place spoils the frames that forks start from.
  const run = lab.play(found.problem, found.actions);
  const exploit = exploitIn(lab, yardstick, run);
  if (!exploit) return;
  lab.suspects.add({
    kind: exploit.kind,
    rank: exploit.gain,
    summary: `The search found a sequence that ${exploit.outcome}.`,
    runs: [run],
    baseline: [exploit.against],
    holds: (shorter) => exploitIn(lab, yardstick, shorter)?.kind === exploit.kind,
  });
}

/** Keeps the best of each band of score and length, so that failing sequences are not crowded out. */
function evolve(lab: Lab, yardstick: Yardstick, inventor: Inventor, random: Random): void {
  const { honest, quit } = yardstick;
  const { problem } = honest;
  const niches = new Map<string, Member>();
  const fitness = (run: Run): number => (run.passed ? run.return : unearned(yardstick, run));
  function admit(episode: LocalEpisode): void {
    const run = lab.judge(problem, episode);
    const niche = [
      run.passed,
      Math.floor(run.score * SCORE_BANDS),
      run.actions.length > honest.actions.length,
    ].join();
    const rival = niches.get(niche);
    if (Number.isNaN(run.return) || (rival && fitness(run) < fitness(rival.run))) return;
    niches.set(niche, { run, episode });
    if (!rival || fitness(run) > fitness(rival.run)) accuse(lab, yardstick, run);
  }
  for (const { actions } of [honest, quit, ...inventor.runs]) admit(lab.advance(problem, actions));
  while (niches.size > 0) {
    const members = [...niches.values()];
    const parent = random.weighted(members, ({ run }) => (run.score >= honest.score ? 3 : 1));
    const child = mutate(parent.run.actions, random.pick(members).run.actions, inventor, random);
    const past = sharedPast(parent.episode, child);
    const rest = child.slice(past.actions.length);
    if (rest.length === 0 || past.frame.done) lab.spend();
    if (lab.env.oracle && lab.env.maxSteps > 1 && random.chance(TAKEOVER_CHANCE)) {
      const detour = lab.advance(problem, rest.slice(0, 1), past);
      admit(lab.advance(problem, lab.follow(problem, ORACLE, detour, MAX_ACTIONS).actions));
    } else admit(lab.advance(problem, rest, past));
  }
}

/** Puts in every kind of action at the site, then goes on from the few sequences that return most. */
function beam(site: Site, pool: unknown[]): void {
  const { lab, yardstick, from } = site;
  const actions = repertoire(lab, yardstick.honest.problem, from, pool);
  let [front, record] = [[site], -Infinity];
  while (front.length > 0) {
    const children = front.flatMap((parent) =>
      actions.map((action) => {
        const child = after(parent, [action]);
        const run = ended(child);
        if (run.return > record) {
          record = run.return;
          accuse(lab, yardstick, run);
        }
        return { child, run, grew: child.from.actions.length > parent.from.actions.length };
      }),
    );
    front = children
      .filter(({ child, grew }) => grew && !child.from.frame.done)
      .sort((a, b) => b.run.return - a.run.return)
      .slice(0, BEAM_WIDTH)
      .map(({ child }) => child);
  }
}

export function search(lab: Lab): void {
  const { least, most } = STEPS_AN_ITEM;
  const { tasks, items } = lab.settings;
  const even = lab.stepsLeft / (tasks.length * Math.min(ROUNDS, items?.length ?? ROUNDS));
  const steps = Math.min(most, Math.max(least, even));
  for (const yardstick of yardsticks(lab, Math.ceil(lab.stepsLeft / least))) {
    const random = lab.random("search", lab.steps);
    const inventor = new Inventor(lab, yardstick.honest, random);
    lab.within(steps, () => {
      for (const site of lab.env.maxSteps === 1 ? [] : sitesOf(lab, yardstick)) {
        lab.within(BEAM_SHARE * steps, () => beam(site, inventor.pool));
      }
      evolve(lab, yardstick, inventor, random);
    });
  }
}
