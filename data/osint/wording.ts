// Model-written and invented. Each split has its own names and its own phrasings for the cases with a level.
import { GIVEN_NAMES, ORGANISATIONS, PLACES, words } from "./names.ts";

const third = (list: string[], part: number): string[] => list.filter((_, index) => index % 3 === part);

export const FAMILY_ENDINGS = words("barrow combe garth hurst lowe mere stoke thorpe wick worth");
export const SOURCES = words("Bulletin Courier Gazette Observer");
export const HANDLE_ENDINGS = words("fox jay moth newt owl pike rook seal wasp wren");

const train = {
  givenNames: third(GIVEN_NAMES, 0),
  familyStems: words("Ask Brel Crad Dov Esk Fen Gris Hob Ivel Jask Kel Lum"),
  employers: third(ORGANISATIONS, 0),
  towns: third(PLACES, 0),
  handleStems: words("amber brisk calm dusty early faint"),
  codeNames: words(`
    Avocet Bittern Condor Curlew Dunlin Egret Falcon Gannet Harrier Ibis Jackdaw Kestrel
    Lapwing Magpie Nightjar Osprey Petrel Plover Raven Shrike Siskin Tern Thrush Wagtail`),
  named: ["{code} is our name for {name}.", "We refer to {name} as {code}."],
  employed: [
    "{code} is the {name} who was working at {employer} on {date}.",
    "Several people are called {name}; {code} is the one whom {employer} employed on {date}.",
  ],
  shares: [
    "{code} is whoever, leaving {from} aside, held the {rank} stake in {from}'s company at the close of {date}.",
    "Among {from}'s fellow shareholders, {code} had the {rank} holding when {date} ended.",
  ],
  travel: [
    "{code} is the companion who spent the {rank} number of days in the same town as {from} from {first} to {last}.",
    "Count the days from {first} to {last} on which each fellow traveller was in town with {from}: {code} has the {rank} total.",
  ],
  forum: [
    "{code} runs the forum account that {from}'s account vouched for.",
    "Under an alias, {from} vouched for another forum account, whose owner is {code}.",
  ],
  who: ["Who is {code}?", "Which person goes by {code} in these notes?"],
  meeting: [
    "Who was in the same town as {code} on both {first} and {last}?",
    "Which fellow traveller was in town with {code} on {first} and again on {last}?",
  ],
  count: [
    "How many other people were in the same town as {code} on at least one day from {first} to {last}?",
    "From {first} to {last}, how many fellow travellers were ever in town with {code}?",
  ],
  sale: ["{seller} sold {detail} to {buyer}", "{seller} passed {detail} to {buyer}"],
  trip: ["{person} arrived in {detail}", "{person} travelled to {detail}"],
  hire: ["{person} joined {detail}", "{person} started work at {detail}"],
  meetup: ["{accounts} booked, and paid {total}."],
};

export type Wording = typeof train;

const validation: Wording = {
  givenNames: third(GIVEN_NAMES, 1),
  familyStems: words("Mab Nol Orm Pell Quen Rud Sken Tav Ull Vor Wim Yel"),
  employers: third(ORGANISATIONS, 1),
  towns: third(PLACES, 1),
  handleStems: words("glum hazy idle jolly keen lucky"),
  codeNames: words(`
    Acacia Alder Aspen Banyan Beech Birch Cedar Cypress Elm Fir Hawthorn Hazel
    Hemlock Juniper Larch Linden Maple Poplar Rowan Spruce Sumac Walnut Willow Yew`),
  named: ["The file on {name} is marked {code}.", "By {code} we mean {name}."],
  employed: [
    "By {code} we mean the {name} who had a job at {employer} on {date}.",
    "On {date}, one {name} was on the staff of {employer}: that is {code}.",
  ],
  shares: [
    "By the end of {date}, the {rank} of the other stakes in {from}'s company belonged to {code}.",
    "Not counting {from}, the {rank} investor in {from}'s company after trading on {date} was {code}.",
  ],
  travel: [
    "Of those who toured with {from}, {code} shared a town with {from} on the {rank} number of days in the period {first} to {last}.",
    "For the period {first} to {last}, the {rank} tally of days in one town with {from} is that of {code}.",
  ],
  forum: [
    "The forum alias that got its reference from {from}'s alias belongs to {code}.",
    "{code} hides behind the account for which {from} vouched on the forum.",
  ],
  who: ["Identify {code}.", "Whom do these notes call {code}?"],
  meeting: [
    "Identify the person who shared a town with {code} on {first} as well as on {last}.",
    "Who shared {code}'s town on each of two days, {first} and {last}?",
  ],
  count: [
    "With how many different people did {code} share a town at some time in the period {first} to {last}?",
    "Count the others who shared a town with {code} for a day or more in the period {first} to {last}.",
  ],
  sale: ["{seller} transferred {detail} to {buyer}", "{seller} ceded {detail} to {buyer}"],
  trip: ["{person} reached {detail}", "{person} moved on to {detail}"],
  hire: ["{person} was hired by {detail}", "{person} took a post at {detail}"],
  meetup: ["The host took {total} from {accounts}."],
};

const test: Wording = {
  givenNames: third(GIVEN_NAMES, 2),
  familyStems: words("Arn Bask Cull Drum Elv Frith Gald Hesk Marl Nesk Thrup Wend"),
  employers: third(ORGANISATIONS, 2),
  towns: third(PLACES, 2),
  handleStems: words("misty noble pale quiet rusty sly"),
  codeNames: words(`
    Agate Basalt Beryl Chalk Cobalt Copper Flint Garnet Granite Gypsum Jasper Marble
    Mica Nickel Onyx Opal Pumice Pyrite Quartz Shale Slate Talc Topaz Zircon`),
  named: ["{code} stands for {name}.", "The code name of {name} is {code}."],
  employed: [
    "{code} stands for the {name} who was on {employer}'s payroll on {date}.",
    "Of the people named {name}, the one whose employer on {date} was {employer} is {code}.",
  ],
  shares: [
    "Once the business of {date} was done, {code} owned the {rank} block of shares among {from}'s co-owners.",
    "{from} part-owns a company. Of its other owners, the one with the {rank} shareholding on the night of {date} is {code}.",
  ],
  travel: [
    "Rank {from}'s travel companions by days spent in the town where {from} was, between {first} and {last}: the {rank} figure is {code}'s.",
    "Of all {from}'s companions, {code} had the {rank} count of days in town with {from} between {first} and {last}.",
  ],
  forum: [
    "{from}'s forum account stood sponsor for another, and the person behind that one is {code}.",
    "On the forum, {code} uses the alias that was vouched for by the alias of {from}.",
  ],
  who: ["What is the true identity of {code}?", "Find the person behind the code name {code}."],
  meeting: [
    "Find the companion who was in {code}'s town on {first}, and in {code}'s town on {last} too.",
    "Which companion's whereabouts matched {code}'s both on {first} and on {last}?",
  ],
  count: [
    "Between {first} and {last}, how many companions had at least one day in the town where {code} was?",
    "What number of companions coincided with {code} in a town, for however few days, between {first} and {last}?",
  ],
  sale: ["{seller} signed over {detail} to {buyer}", "{seller} handed {detail} to {buyer}"],
  trip: ["{person} got to {detail}", "{person} checked in at {detail}"],
  hire: ["{person} switched to {detail}", "{person} began a job with {detail}"],
  meetup: ["Booked: {accounts}. Takings: {total}."],
};

export const WORDINGS = { train, validation, test };
