// Who was where on each day: in which town for a travel log, with which employer for namesakes.
import { capitalise, pickOther } from "../../../core/generating.ts";
import type { Random } from "../../../core/random.ts";
import type { Archive, Group, Person } from "./archive.ts";
import { dateOf, drawDays, isScheduled, LAST_DAY } from "./dates.ts";
import {
  afterItineraries,
  drawItineraries,
  type Itinerary,
  itineraryRules,
  spellItinerary,
} from "./itineraries.ts";
import { type Event, writeRecords } from "./records.ts";
import type { CaseFile } from "./schema.ts";

/** The file of a name's bearers has this many job changes for each event of a register or travel log. */
const JOB_SHARE = 0.3;

export interface Timeline extends Group {
  places: string[];
  /** For each member, the place on each day. */
  days: string[][];
  itineraries: Itinerary[];
  /** The moves that have a record. */
  moves: { day: number; member: number; place: string }[];
}

function drawTimeline(
  group: Group,
  places: string[],
  events: number,
  interval: number,
  random: Random,
): Timeline {
  const { members } = group;
  let whereabouts = random.shuffle(members.map((_, index) => places[index % places.length] as string));
  const itineraries = interval > 0 ? drawItineraries(members.length, places, random) : [];
  const moveDays = drawDays(events, random);
  const days = whereabouts.map((place) => [place]);
  const moves: Timeline["moves"] = [];
  for (let day = 1; day <= LAST_DAY; day++) {
    if (isScheduled(day, interval)) whereabouts = afterItineraries(whereabouts, itineraries, places);
    if (moveDays.has(day)) {
      const member = random.int(0, members.length - 1);
      const place = pickOther(places, whereabouts[member] as string, random);
      whereabouts[member] = place;
      moves.push({ day, member, place });
    }
    for (let member = 0; member < members.length; member++) days[member]?.push(whereabouts[member] as string);
  }
  return { ...group, places, days, itineraries, moves };
}

function movesIn({ members, moves }: Timeline, labelOf: (person: Person) => string): Event[] {
  return moves.map(({ day, member, place }) => ({
    day,
    detail: place,
    parties: { person: labelOf(members[member] as Person) },
  }));
}

export function travelsOf(archive: Archive, person: Person): Timeline {
  const group = archive.groupOf("travel", person);
  const random = archive.stream("travel", group.label);
  const { towns, events, interval } = archive.spec;
  const circuit = random.sample(archive.wording.towns, towns).map(capitalise);
  return drawTimeline(group, circuit, events, interval, random);
}

/** For each member, the days from `first` to `last` spent in the same place as `person`. */
export function daysTogether(
  { members, days }: Timeline,
  person: Person,
  first: number,
  last: number,
): number[] {
  const own = days[members.indexOf(person)] as string[];
  return days.map((other) => {
    let together = 0;
    for (let day = first; day <= last; day++) if (other[day] === own[day]) together++;
    return together;
  });
}

export function travelFile(archive: Archive, person: Person): CaseFile {
  const timeline = travelsOf(archive, person);
  const { label, members, places, days, itineraries } = timeline;
  const { interval } = archive.spec;
  const names = members.map(({ name }) => name);
  const random = archive.stream("travel file", label);
  const subject = {
    phrasings: archive.wording.trip,
    field: "town",
    wrongDetail: (town: string): string => pickOther(places, town, random),
    clash: "are about the same person and date",
  };
  const trips = movesIn(timeline, ({ name }) => name);
  const { rules, ...records } = writeRecords(trips, subject, archive.spec, random);
  return {
    title: `Travel log of touring party ${label}`,
    sections: {
      Rules: [
        "A person is in a town from the day of arrival, which counts wholly for that town, until the day before their next arrival. A period includes its first and last day. February has 28 days.",
        "A person's companions are the others listed under People. Only they are ranked or counted, and a tie goes to the one listed first.",
        ...(interval > 0 ? itineraryRules(interval, places) : []),
        ...rules,
      ],
      People: members.map(({ id, name }, index) => `${name} (${id}): in ${days[index]?.[0]} on 1 January`),
      Itineraries: itineraries.map((itinerary) => spellItinerary(itinerary, names)),
      ...records,
    },
  };
}

function careersOf(archive: Archive, person: Person): Timeline {
  const group = archive.namesakesOf(person);
  const random = archive.stream("careers", group.label);
  const { namesakes, events } = archive.spec;
  const employers = random.sample(archive.wording.employers, namesakes + 1).map(capitalise);
  return drawTimeline(group, employers, namesakes > 1 ? Math.round(events * JOB_SHARE) : 0, 0, random);
}

/** An employer and a date that fit this person and no namesake. */
export function identifyingJob(archive: Archive, person: Person): { employer: string; date: string } {
  const { members, days } = careersOf(archive, person);
  const own = days[members.indexOf(person)] as string[];
  const alone = [...own.keys()].filter((day) =>
    days.every((other) => other === own || other[day] !== own[day]),
  );
  // Namesakes begin with different employers, so there is such a day. A late one needs more of the records.
  const day = archive.stream("distinguish", person.id).pick(alone.slice(Math.floor(alone.length / 2)));
  return { employer: own[day] as string, date: dateOf(day) };
}

export function careerFile(archive: Archive, person: Person): CaseFile {
  const timeline = careersOf(archive, person);
  const { label, members, places, days } = timeline;
  const title = `People named ${label}`;
  const People = members.map(({ id, name }, index) => `${name} (${id}): at ${days[index]?.[0]} on 1 January`);
  if (members.length === 1) return { title, sections: { People } };
  const random = archive.stream("career file", label);
  const subject = {
    phrasings: archive.wording.hire,
    field: "employer",
    wrongDetail: (employer: string): string => pickOther(places, employer, random),
    clash: "are about the same id and date",
  };
  const hires = movesIn(timeline, ({ id }) => id);
  const { rules, ...records } = writeRecords(hires, subject, archive.spec, random);
  const Rules = [
    "A person has one employer at a time. A new job counts from the day of its record.",
    ...rules,
  ];
  return { title, sections: { Rules, People, ...records } };
}
