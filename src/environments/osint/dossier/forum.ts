// A forum whose aliases are matched to their owners by the fees that they pay, of which only totals are known.
import { HANDLE_ENDINGS } from "../../../../data/osint/wording.ts";
import { fill, times } from "../../../core/generating.ts";
import { IndependentEquations } from "../../../core/independent-equations.ts";
import { sum } from "../../../core/numbers.ts";
import type { Random } from "../../../core/random.ts";
import type { Archive, Group, Person } from "./archive.ts";
import type { CaseFile } from "./schema.ts";

/** Fees lie close together, so that many sets of them fit any one total. */
const FEES = { least: 10, choicesPerPerson: 1.5 };

interface Forum extends Group {
  /** For each account, the index of its owner among the members. */
  owners: number[];
  /** For each account, the one that it vouched for. */
  vouched: number[];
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

/**
 * The accounts that booked each meet-up. The sets are independent modulo 2 and as many as the accounts, so their
 * totals fix every account's fee. There are enough such sets if `bookings` is odd and less than `accounts`.
 */
function drawMeetups(accounts: number, bookings: number, random: Random): number[][] {
  const everyone = [...Array(accounts).keys()];
  const meetups: number[][] = [];
  const equations = new IndependentEquations();
  while (meetups.length < accounts) {
    const booked = random.sample(everyone, bookings);
    if (equations.add(booked)) meetups.push(booked);
  }
  return random.shuffle(meetups);
}

export function forumFile(archive: Archive, person: Person): CaseFile {
  const { label, members, owners, vouched } = forumOf(archive, person);
  const { wording, spec } = archive;
  const random = archive.stream("forum file", label);
  const everyHandle = wording.handleStems.flatMap((stem) => HANDLE_ENDINGS.map((end) => `@${stem}${end}`));
  const handles = random.sample(everyHandle, members.length);
  const everyFee = times(Math.ceil(members.length * FEES.choicesPerPerson), (index) => FEES.least + index);
  const fees = random.sample(everyFee, members.length);
  const meetups = drawMeetups(members.length, spec.bookings, random).map((booked) =>
    fill(random.pick(wording.meetup), {
      accounts: booked.map((account) => handles[account]).join(", "),
      total: String(sum(booked.map((account) => fees[owners[account] as number] as number))),
    }),
  );
  return {
    title: `Members of forum ${label}`,
    sections: {
      Rules: [
        "Each person owns exactly one of the accounts. An account that books a meet-up pays its owner's fee, which never changes. For each meet-up the host publishes all the accounts that booked, and only the total that they paid. Exactly one matching of people to accounts fits all the meet-ups.",
      ],
      People: members.map(({ id, name }, index) => `${name} (${id}): fee ${fees[index]}`),
      Accounts: handles.map(
        (handle, account) => `${handle} vouched for ${handles[vouched[account] as number]}`,
      ),
      "Meet-ups": meetups,
    },
  };
}
