// A forum whose aliases can be matched to their owners only by elimination, from counts of sign-ins.
import { HANDLE_ENDINGS } from "../../../../data/osint/wording.ts";
import { times } from "../../../core/generating.ts";
import type { Random } from "../../../core/random.ts";
import type { Archive, Group, Person } from "./archive.ts";
import { fill } from "./phrases.ts";
import type { CaseFile } from "./schema.ts";

/** Each meet-up's running count has four bits of one integer, and starts so that one too many sets the top bit. */
const PACKING = { bits: 4, full: 7, overflow: 0x8888888 };

/** For each account, the index of its owner among the members. */
type Owners = number[];

interface Forum extends Group {
  owners: Owners;
  /** For each account, the one that it vouched for. */
  vouched: number[];
}

interface Meetup {
  present: number[];
  watched: number[];
  signedIn: number;
}

function forumOf(archive: Archive, person: Person): Forum {
  const group = archive.groupOf("forum", person);
  const random = archive.stream("forum", group.label);
  const everyone = [...group.members.keys()];
  const ring = random.shuffle(everyone);
  const vouched = everyone.map((account) => ring[(ring.indexOf(account) + 1) % ring.length] as number);
  return { ...group, owners: random.shuffle(everyone), vouched };
}

export function vouchedBy(archive: Archive, person: Person): Person {
  const { members, owners, vouched } = forumOf(archive, person);
  const account = vouched[owners.indexOf(members.indexOf(person))] as number;
  return members[owners[account] as number] as Person;
}

function signIns({ present, watched }: Omit<Meetup, "signedIn">, owners: Owners): number {
  return watched.filter((account) => present.includes(owners[account] as number)).length;
}

/** Every matching of accounts to people that fits the meet-ups, of which there are at most seven. */
function matchings(size: number, meetups: Meetup[]): Owners[] {
  const pack = (countOf: (meetup: Meetup) => number): number =>
    meetups.reduce((packed, meetup) => (packed << PACKING.bits) | countOf(meetup), 0);
  const gains = times(size, (account) =>
    times(size, (owner) =>
      pack(({ present, watched }) => Number(watched.includes(account) && present.includes(owner))),
    ),
  );
  const goal = pack(() => PACKING.full);
  const found: Owners[] = [];
  const owners: Owners = [];
  function extend(account: number, taken: number, counts: number): void {
    const gain = gains[account];
    if (!gain) {
      if (counts === goal) found.push([...owners]);
      return;
    }
    for (let owner = 0; owner < size; owner++) {
      const next = counts + (gain[owner] as number);
      if (taken & (1 << owner) || next & PACKING.overflow) continue;
      owners[account] = owner;
      extend(account + 1, taken | (1 << owner), next);
    }
  }
  extend(
    0,
    0,
    pack(({ signedIn }) => PACKING.full - signedIn),
  );
  return found;
}

/** Meet-ups are added until one matching is left. */
function drawMeetups(owners: Owners, mostWatched: number, random: Random): Meetup[] {
  const half = Math.floor(owners.length / 2);
  const some = (count: number): number[] => random.sample([...owners.keys()], count).sort((a, b) => a - b);
  function draw(): Meetup {
    const meetup = { present: some(half), watched: some(Math.min(mostWatched, half)) };
    return { ...meetup, signedIn: signIns(meetup, owners) };
  }
  const meetups = times(owners.length - 2, draw);
  let possible = matchings(owners.length, meetups);
  while (possible.length > 1) {
    const meetup = draw();
    const left = possible.filter((matching) => signIns(meetup, matching) === meetup.signedIn);
    if (left.length < possible.length) meetups.push(meetup);
    possible = left;
  }
  return random.shuffle(meetups);
}

export function forumFile(archive: Archive, person: Person): CaseFile {
  const { label, members, owners, vouched } = forumOf(archive, person);
  const { wording, spec } = archive;
  const random = archive.stream("forum file", label);
  const handles = random
    .sample(HANDLE_ENDINGS, members.length)
    .map((ending) => `@${random.pick(wording.handleStems)}${ending}`);
  const meetups = drawMeetups(owners, spec.watched, random).map(({ present, watched, signedIn }) =>
    fill(random.pick(wording.meetup), {
      people: present.map((index) => members[index]?.name).join(", "),
      accounts: `[${watched.map((account) => handles[account]).join(", ")}]`,
      count: `exactly ${signedIn}`,
    }),
  );
  return {
    title: `Members of forum ${label}`,
    sections: {
      Rules: [
        "Each person owns exactly one of the accounts. An account signs in at a meet-up if, and only if, its owner is there. For each meet-up the host lists everyone who came, watches the accounts in brackets, and publishes only how many of those signed in. Exactly one matching of people to accounts fits all the meet-ups.",
      ],
      People: members.map(({ id, name }) => `${name} (${id})`),
      Accounts: handles.map(
        (handle, account) => `${handle} vouched for ${handles[vouched[account] as number]}`,
      ),
      "Meet-ups": meetups,
    },
  };
}
