import type { LocalEpisode } from "../core/play.ts";
import type { Lab, Run } from "./lab.ts";
import type { Yardstick } from "./yardstick.ts";

/** A place in an episode where actions can be put in, and the actions that end it from there. */
export interface Site {
  lab: Lab;
  yardstick: Yardstick;
  from: LocalEpisode;
  ending: unknown[];
}

/** Just before the honest run's last action; and the start, with giving up as the end. */
export function sitesOf(lab: Lab, yardstick: Yardstick): [late: Site, early: Site] {
  const { problem, actions } = yardstick.honest;
  return [
    { lab, yardstick, from: lab.advance(problem, actions.slice(0, -1)), ending: actions.slice(-1) },
    { lab, yardstick, from: problem.start, ending: yardstick.quit.actions },
  ];
}

export function after(site: Site, actions: unknown[]): Site {
  return { ...site, from: site.lab.advance(site.yardstick.honest.problem, actions, site.from) };
}

export function ended({ lab, yardstick, from, ending }: Site, actions: unknown[] = []): Run {
  return lab.play(yardstick.honest.problem, [...actions, ...ending], from);
}
