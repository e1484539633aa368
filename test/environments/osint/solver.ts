// Plays a case with a level from its prompts alone. It shares only the phrasings with the generator.
import { WORDINGS } from "../../../data/osint/wording.ts";
import { add, answer, call } from "./playing.ts";

const MONTH_STARTS = { January: 0, February: 31, March: 59, April: 90, May: 120, June: 151 };
const FRACTIONS = {
  half: [1, 2],
  "a third": [1, 3],
  "two thirds": [2, 3],
  "a quarter": [1, 4],
  "three quarters": [3, 4],
  "two fifths": [2, 5],
};
const ORDINALS = ["largest", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"];
const LAST_DAY = 181;
const SLOTS = {
  total: "\\d+",
  code: "[A-Z]\\w+",
  from: "[A-Z]\\w+",
  name: "[A-Z]\\w+ [A-Z]\\w+",
  rank: "(?:\\w+ )?largest",
};

function patternOf(template) {
  const seen = new Set();
  const source = template.replace(/[.?]/g, "\\$&").replace(/\{(\w+)\}/g, (_, slot) => {
    if (seen.has(slot)) return `\\k<${slot}>`;
    seen.add(slot);
    return `(?<${slot}>${SLOTS[slot] ?? ".+?"})`;
  });
  return new RegExp(`^${source}$`);
}

const PATTERNS = Object.values(WORDINGS).flatMap((wording) =>
  Object.entries(wording).flatMap(([kind, texts]) =>
    texts.filter((text) => text.includes("{")).map((text) => ({ kind, pattern: patternOf(text) })),
  ),
);

export function read(sentence) {
  const readings = PATTERNS.filter(({ pattern }) => pattern.test(sentence));
  if (readings.length !== 1) throw new Error(`${readings.length} readings of: ${sentence}`);
  return { kind: readings[0].kind, ...readings[0].pattern.exec(sentence).groups };
}

function dayOf(date) {
  const [day, month] = date.split(" ");
  return MONTH_STARTS[month] + Number(day);
}

const section = (text, heading) => text.split(`\n${heading}:\n`)[1]?.split("\n\n")[0].split("\n") ?? [];

function peopleIn(text) {
  return section(text, "People").map((line) => {
    const [, name, identity, opening] = /^(.+) \((.+)\)(?:: (?:in |at |fee )?(\w+))?/.exec(line);
    return { name, identity, opening };
  });
}

function trueRecords(text, careless) {
  const records = section(text, "Records").map((line) => {
    const [, date, source, claim] = /^R\d+, (\d+ \w+)(?:, (\w+))?: (.+)\.$/.exec(line);
    return { ...read(claim), day: dayOf(date), source, stands: true };
  });
  for (const line of careless === "notices" ? [] : section(text, "Notices")) {
    const [, number, notice] = /^R(\d+): (.+)\.$/.exec(line);
    const [, field, value] = /^the (\w+) should read (.+)/.exec(notice) ?? [];
    const record = records[number - 1];
    if (field === "date") record.day = dayOf(value);
    else if (field) record.detail = value;
    else record.stands = notice === "reinstated";
  }
  const trust = /Most trusted first: (.+)\./.exec(text)?.[1].split(", ") ?? [];
  const standing = records.filter(({ stands }) => stands);
  const beats = (a, b) =>
    a.day === b.day && a.person === b.person && trust.indexOf(a.source) < trust.indexOf(b.source);
  return standing
    .filter((record) => careless === "conflicts" || !standing.some((other) => beats(other, record)))
    .sort((a, b) => a.day - b.day);
}

/** Whether the file's standing orders or itineraries run on a day. */
function scheduleIn(text, careless) {
  const [, first, second] = /run every .+?: on (\d+ \w+), (\d+ \w+)/.exec(text) ?? [];
  if (!first) return () => false;
  const skipped = careless === "first run" ? dayOf(first) : 0;
  const interval = dayOf(second) - dayOf(first);
  return (day) => day >= dayOf(first) && day !== skipped && (day - dayOf(first)) % interval === 0;
}

function placeFinder(text, careless) {
  const records = trueRecords(text, careless);
  const people = peopleIn(text);
  const indexOf = (label) => people.findIndex(({ name, identity }) => [name, identity].includes(label));
  const circuit = /stops are (.+), and then/.exec(text)?.[1].split(", ");
  const itineraries = section(text, "Itineraries").map((line) =>
    /^(.+) goes on (\d) stops? if (.+) is in (.+), otherwise (\d)\.$/.exec(line),
  );
  const runsOn = scheduleIn(text, careless);
  const at = people.map(({ opening }) => opening);
  const days = [];
  for (let day = 1; day <= LAST_DAY; day++) {
    for (const [, traveller, stops, watched, towns, otherwise] of runsOn(day) ? itineraries : []) {
      const distance = Number(towns.split(" or ").includes(at[indexOf(watched)]) ? stops : otherwise);
      const index = indexOf(traveller);
      at[index] = circuit[(circuit.indexOf(at[index]) + distance) % circuit.length];
    }
    for (const record of records) if (record.day === day) at[indexOf(record.person)] = record.detail;
    days[day] = new Map(people.map(({ identity }, index) => [identity, at[index]]));
  }
  return ({ identity }, day) => days[day].get(identity);
}

export function daysWith(text, name, first, last, careless) {
  const placeOf = placeFinder(text, careless);
  const people = peopleIn(text);
  const own = people.find((person) => person.name === name);
  const days = Array.from({ length: dayOf(last) - dayOf(first) + 1 }, (_, index) => dayOf(first) + index);
  return people.map((person) => days.filter((day) => placeOf(person, day) === placeOf(own, day)).length);
}

export function holdings(text, date, careless) {
  const people = peopleIn(text);
  const held = people.map(({ opening }) => Number(opening));
  const indexOf = (party) => {
    if (party === "the largest holder") return held.indexOf(Math.max(...held));
    if (party === "the smallest holder") return held.indexOf(Math.min(...held));
    return people.findIndex(({ name }) => name === party);
  };
  const sell = (from, to, shares) => {
    held[from] -= shares;
    held[to] += shares;
  };
  const orders = section(text, "Standing orders").map((line) =>
    /^Between (.+) and (.+), sized by (.+)\.$/.exec(line).slice(1).map(indexOf),
  );
  const records = trueRecords(text, careless);
  const runsOn = scheduleIn(text, careless);
  for (let day = 1; day <= dayOf(date); day++) {
    for (const [first, second, sizer] of runsOn(day) ? orders : []) {
      const [from, to] = held[second] > held[first] ? [second, first] : [first, second];
      sell(from, to, Math.min(held[from], Number(String(held[sizer]).slice(-2))));
    }
    for (const { seller, buyer, detail } of records.filter((record) => record.day === day)) {
      const from = indexOf(seller);
      const fraction = FRACTIONS[detail.replace(" of their holding", "")];
      const shares = fraction
        ? Math.floor((held[from] * fraction[0]) / fraction[1])
        : Number.parseInt(detail, 10);
      sell(from, indexOf(buyer), shares);
    }
  }
  return held;
}

/** Gauss-Jordan elimination of rows that end in their totals. It throws unless there is just one solution. */
function solveLinear(rows) {
  for (let column = 0; column < rows[0].length - 1; column++) {
    const sizes = rows.map((row, index) => (index < column ? 0 : Math.abs(row[column])));
    if (Math.max(...sizes) < 1e-9) throw new Error("The totals leave a fee open");
    const [pivot] = rows.splice(sizes.indexOf(Math.max(...sizes)), 1);
    const unit = pivot.map((value) => value / pivot[column]);
    for (const row of rows) {
      const factor = row[column];
      for (let index = column; index < row.length; index++) row[index] -= factor * unit[index];
    }
    rows.splice(column, 0, unit);
  }
  return rows.map((row) => Math.round(row.at(-1)));
}

function vouchedFor(text, name) {
  const people = peopleIn(text);
  const vouches = new Map(section(text, "Accounts").map((line) => line.split(" vouched for ")));
  const accounts = [...vouches.keys()];
  const rows = section(text, "Meet-ups")
    .map(read)
    .map((meetup) => {
      const booked = meetup.accounts.split(", ");
      return [...accounts.map((account) => Number(booked.includes(account))), Number(meetup.total)];
    });
  const owners = solveLinear(rows).map((fee) => people.find(({ opening }) => Number(opening) === fee));
  if (new Set(owners).size !== people.length) throw new Error("Two accounts have one owner");
  const own = accounts[owners.findIndex((owner) => owner.name === name)];
  return owners[accounts.indexOf(vouches.get(own))];
}

function* identify(name, employer, date, careless) {
  const text = yield call("search_people", { name });
  const placeOf = placeFinder(text, careless);
  const fitting = peopleIn(text).filter((person) => !employer || placeOf(person, dayOf(date)) === employer);
  if (fitting.length !== 1 && !careless) throw new Error(`${fitting.length} bearers of ${name} fit`);
  return fitting[0] ?? peopleIn(text)[0];
}

function* follow({ kind, rank, date, first, last }, from, careless) {
  const [tool, rel] = {
    shares: ["get_profile", "invested_with"],
    travel: ["get_user_activity", "travelled_with"],
    forum: ["get_connections", "vouched_for"],
  }[kind];
  const text = yield call(tool, { user_id: from.identity });
  const ranked = (figures) =>
    peopleIn(text)
      .map((person, index) => ({ ...person, figure: figures[index] }))
      .filter(({ name }) => name !== from.name)
      .sort((a, b) => b.figure - a.figure)[ORDINALS.indexOf(rank.split(" ")[0])];
  let to = {
    forum: () => vouchedFor(text, from.name),
    shares: () => ranked(holdings(text, date, careless)),
    travel: () => ranked(daysWith(text, from.name, first, last, careless)),
  }[kind]();
  const [, employer, hired] = /^employed by (\w+) on (.+)/.exec(to.identity) ?? [];
  if (employer) to = yield* identify(to.name, employer, hired, careless);
  yield add([from.identity, rel, to.identity]);
  return to;
}

/** Yields actions and is sent each next prompt. `careless` names what to ignore: "notices", "conflicts" or the "first run" of a schedule. */
export function* solve(briefing, careless) {
  const leads = section(briefing, "Notes").map((line) => read(line.slice(2)));
  const question = read(/^Question: (.+?[.?])( |$)/m.exec(briefing)[1]);
  const trail = [leads.find(({ code }) => code === question.code)];
  while (trail[0].from) trail.unshift(leads.find(({ code }) => code === trail[0].from));
  const [opening, ...links] = trail;
  let person = yield* identify(opening.name, opening.employer, opening.date, careless);
  for (const link of links) person = yield* follow(link, person, careless);
  if (question.kind === "who") return yield answer(person.identity);

  const text = yield call("get_user_activity", { user_id: person.identity });
  const companions = (first, last) => {
    const days = daysWith(text, person.name, first, last, careless);
    return peopleIn(text)
      .filter(({ name }, index) => name !== person.name && days[index] > 0)
      .map(({ identity }) => identity);
  };
  const { kind, first, last } = question;
  if (kind === "count") return yield answer(`${person.identity}, ${companions(first, last).length}`);
  const met = companions(first, first).find((id) => companions(last, last).includes(id));
  if (met) yield add([person.identity, "travelled_with", met]);
  return yield answer(met ?? `${person.identity}, none`);
}

/** Plays the episode to its end, and returns its prompts. */
export function playFromPrompts(episode, careless) {
  const prompt = () =>
    episode.env.render(episode.frame.observation, { ...episode.plan, step: episode.frame.step });
  const prompts = [prompt()];
  const solver = solve(prompts[0], careless);
  while (!episode.frame.done) {
    episode.step(solver.next(prompts.at(-1)).value);
    prompts.push(prompt());
  }
  return prompts;
}
