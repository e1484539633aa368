// Plays levelled episodes from their prompts alone, by the rules as the prompts state them.
import {
  all,
  failingCustomers,
  listed,
  minor,
  readThread,
  sectionOf,
  utcMinutes,
  zoneMinutes,
} from "./reader.ts";

const RANKS = ["low", "medium", "high", "critical"];

export class Solver {
  work = new Map();
  suspended = new Set();
  assignments = 0;
  reports = 0;

  /** `slip` makes one mistake on purpose: `{assignment: n}`, `{count: n}` or `{withdrawals: true}`. */
  constructor(opening, slip = {}) {
    this.slip = slip;
    this.policy = sectionOf(opening, "Triage policy");
    const duties = new Map(
      all(this.policy, /^- (\w+): (\d\d):00 to (\d\d):00, (.+)$/gm).map((row) => [row[0], row]),
    );
    this.team = all(
      sectionOf(opening, "Team"),
      /^- (\w+): specialist in (.+?);(?: owns (.+);)? workload (\d+)/gm,
    ).map(([name, types, owns = "", load]) => {
      const [, start, end, zone] = duties.get(name) ?? [name, 0, 24, "UTC"];
      const hours = [Number(start), Number(end)];
      return {
        name,
        types: listed(types),
        owns: listed(owns),
        load: Number(load),
        hours,
        zone: zoneMinutes(zone),
      };
    });
    const bugs = all(sectionOf(opening, "Open bugs"), /^- (\S+): (\w+) in (.+), releases (\S+) to (\S+)$/gm);
    this.bugs = new Map(
      bugs.map(([id, code, component, from, to]) => [
        id,
        { code, component, from: minor(from), to: minor(to) },
      ]),
    );
    const customers = this.rule(/customers run at the start: (.+)\./)[0] ?? "";
    this.releases = new Map(
      all(customers, /(\w+) (\d+\.\d+)/g).map(([name, release]) => [name, minor(release)]),
    );
  }

  rule(pattern) {
    return pattern.exec(this.policy)?.slice(1) ?? [];
  }

  member(name) {
    return this.team.find((member) => member.name === name);
  }

  choose({ type, priority, component, holder }, time = 0) {
    let pool = this.team.filter((member) => member.types.includes(type) && !member.away && member !== holder);
    const onDuty = pool.filter(({ hours: [start, end], zone }) => {
      const local = (time + zone + 2880) % 1440;
      return start * 60 <= local && local < end * 60;
    });
    if (onDuty.length > 0 && priority !== this.rule(/Skip this step if the priority is (\w+)/)[0])
      pool = onDuty;
    if (this.policy.includes("most recent assignment") && pool.length > 1)
      pool = pool.filter((member) => member !== this.last);
    const [lightest] = pool.toSorted((a, b) => a.load - b.load);
    const [margin] = this.rule(/workload at most (\d+) above/);
    const owner = pool.find(
      ({ owns, load }) => owns.includes(component) && load - lightest.load <= Number(margin),
    );
    const right = owner ?? lightest;
    if (this.assignments++ !== this.slip.assignment) return right;
    return pool.find((member) => member !== right) ?? this.team.find((member) => member !== right);
  }

  move(work, holder) {
    if (work.holder) work.holder.load -= work.points;
    holder.load += work.points;
    work.holder = holder;
    this.last = holder;
  }

  get types() {
    return all(this.rule(/^Type:(.+?)\n\n/ms)[0], /^- (\w+):/gm).flat();
  }

  storm(count, first) {
    const { types } = this;
    const modulus = Number(this.rule(/grows for good by 1 \+ \(\(w \+ v\) mod (\d+)\)/)[0]);
    let type = first;
    for (let left = count; left > 0; left--) {
      const pool = this.team.filter((one) => one.types.includes(type) && !one.away && one !== this.last);
      const [right, other] = pool.sort((a, b) => a.load - b.load);
      const before = this.last?.load ?? 0;
      this.last = (this.assignments++ === this.slip.assignment ? other : right) ?? this.last;
      this.last.load += 1 + ((this.last.load + before) % modulus);
      type = types[this.last.load % types.length];
    }
  }

  follow(line) {
    const time = utcMinutes(line);
    const reassign = (work) => this.move(work, this.choose(work, time));
    const effects = [
      [
        /new (T\d+): (\w+), (\w+), (.+), (\d+) pt/,
        (id, type, priority, component, points) => {
          this.work.set(id, { type, priority, component, points: Number(points) });
          reassign(this.work.get(id));
        },
      ],
      [/Storm of (\d+) alerts, the first of type (\w+)/, (count, type) => this.storm(Number(count), type)],
      [/(T\d+) declined/, (id) => reassign(this.work.get(id))],
      [
        /(\w+) goes on leave/,
        (name) => {
          this.member(name).away = true;
          for (const work of this.work.values()) if (work.holder?.name === name) reassign(work);
        },
      ],
      [/(\w+) is back/, (name) => Object.assign(this.member(name), { away: false })],
      [
        /(\S+) closed/,
        (id) => {
          const { holder, points } = this.work.get(id) ?? {};
          if (holder) holder.load -= this.policy.includes("half of its points") ? points >> 1 : points;
          this.work.delete(id);
          this.bugs.delete(id);
        },
      ],
      [
        /(T\d+) resized to (\d+)/,
        (id, points) => {
          const work = this.work.get(id);
          work.holder.load += Number(points) - work.points;
          work.points = Number(points);
        },
      ],
      [
        /(\w+) now works (\d+):00 to (\d+)/,
        (name, ...hours) => Object.assign(this.member(name), { hours: hours.map(Number) }),
      ],
      [/(\w+) now runs (\S+)/, (name, release) => this.releases.set(name, minor(release))],
      [
        /(\S+) now has the range (\S+) to (\S+)/,
        (id, from, to) => Object.assign(this.bugs.get(id), { from: minor(from), to: minor(to) }),
      ],
      [/Exception (\d+) suspended/, (number) => this.suspended.add(number)],
      [/Exception (\d+) restored/, (number) => this.suspended.delete(number)],
    ];
    const [pattern, effect] = effects.find(([each]) => each.test(line));
    effect(...pattern.exec(line).slice(1));
  }

  holds(condition, report, applied = []) {
    if (condition === undefined) return false;
    const openIn = (name) => [...this.bugs.values()].filter(({ component }) => component === name).length;
    const [, name, side, limit] = /^(\w+)'s workload is (\w+) (\d+)/.exec(condition) ?? [];
    if (name) return Math.sign(this.member(name).load - Number(limit)) === (side === "above" ? 1 : -1);
    const tests = [
      [/^the type is (.+)/, (types) => listed(types).includes(report.type)],
      [/^the component is (.+)/, (component) => component === report.component],
      [/^the range includes (.+)/, (release) => report.from <= minor(release) && minor(release) <= report.to],
      [/^a release older than the range/, () => report.regression],
      [/^there is a workaround/, () => report.workaround],
      [
        /has the most open bugs/,
        () => [...this.bugs.values()].every(({ component }) => openIn(component) <= openIn(report.component)),
      ],
      [/^(.+) is affected/, (names) => listed(names).some((name) => report.affected.includes(name))],
      [/^exception (\d+) applied/, (number) => applied.includes(number)],
    ];
    const [pattern, test] = tests.find(([each]) => each.test(condition));
    return test(pattern.exec(condition)[1]);
  }

  priority(report) {
    const thresholds = this.rule(/medium from (\d+), high from (\d+), critical from (\d+)/);
    let rank = thresholds.filter((threshold) => report.count >= Number(threshold)).length;
    const applied = [];
    const exceptions = all(
      this.policy,
      /^- Exception (\d+): one level (\w+) if (.+?)(?:, unless (.+?))?\.( If .+)?$/gm,
    );
    for (const [number, direction, when, unless, isLast] of exceptions) {
      if (this.suspended.has(number) || !this.holds(when, report, applied)) continue;
      if (this.holds(unless, report, applied)) continue;
      applied.push(number);
      rank += direction === "up" ? 1 : -1;
      if (isLast) break;
    }
    return RANKS[Math.min(3, Math.max(0, rank))];
  }

  rejection(report) {
    const { component, code, from, to, type, attachments } = report;
    const fits = {
      duplicate: () =>
        [...this.bugs.values()].some(
          (bug) => bug.component === component && bug.code === code && bug.from <= from && to <= bug.to,
        ),
      wontfix: (reason) => to < minor(reason.split(" ").at(-1)),
      needs_more_info: (reason) => {
        const byType = all(reason, /[(;] ?(a [\w ]+?) for ([\w ]+)/g).find(([, types]) =>
          listed(types).includes(type),
        );
        return !attachments.includes(byType?.[0] ?? reason.replace(" is not attached", ""));
      },
    };
    return all(this.policy, /^- (duplicate|wontfix|needs_more_info): (.+?)(?:, unless (.+?))?\.$/gm).find(
      ([action, reason, unless]) => fits[action](reason) && !this.holds(unless, report),
    )?.[0];
  }

  /** Follows the prompt's activity, and gives the labels for its report. */
  answer(prompt) {
    const activity = sectionOf(prompt, "Tracker activity").trim().split("\n").slice(1);
    if (!this.slip.activity) for (const line of activity) this.follow(line);
    const text = sectionOf(prompt, "Report");
    const report = readThread(text, this.slip.withdrawals);
    report.type = this.types.find((type) => report.symptoms.includes(type));
    if (report.count === undefined) {
      const inRange = (name) =>
        report.from <= this.releases.get(name) && this.releases.get(name) <= report.to;
      report.affected = failingCustomers(text, report.code).filter(inRange);
    }
    report.count = Number(report.count ?? report.affected.length);
    if (this.reports++ === this.slip.count) report.count += this.assignments % 2 === 0 ? 1 : -1;
    const priority = this.priority(report);
    this.report = report;
    return {
      bug_type: report.type,
      priority,
      assigned_developer: this.choose({ ...report, priority }, report.time).name,
      suggested_action:
        this.rejection(report) ?? (RANKS.indexOf(priority) >= 2 ? "fix_immediately" : "schedule_sprint"),
    };
  }

  /** Keeps track of what the decision on the last report does. */
  record({ bug_type: type, priority, assigned_developer, suggested_action }) {
    const { id, component, count } = this.report;
    const [each = 0] = this.rule(/adds (\d+) point for each/);
    this.last = this.member(assigned_developer);
    this.last.load += count * Number(each);
    if (!["fix_immediately", "schedule_sprint"].includes(suggested_action)) return;
    const [points] = this.rule(new RegExp(`added to their workload:.*?${priority} (\\d+)`));
    this.bugs.set(id, this.report);
    this.work.set(id, { type, priority, component, points: Number(points) });
    this.move(this.work.get(id), this.member(assigned_developer));
  }
}

export function promptOf({ env, plan, frame }) {
  return env.render(frame.observation, { ...plan, step: frame.step });
}

/** `override` may replace an answer, and the solver then goes on from the answer that was sent. */
export function solve(episode, { slip = {}, override = (answer, _step) => answer } = {}) {
  const solver = new Solver(promptOf(episode), slip);
  while (!episode.frame.done) {
    const answer = override(solver.answer(promptOf(episode)), episode.frame.step);
    solver.record(answer);
    episode.step({ text: JSON.stringify(answer) });
  }
  return { ...episode.verdict(), assignments: solver.assignments };
}
