import { EVENTS, FAMILY_NAMES, GIVEN_NAMES, ORGANISATIONS, PLACES } from "../../../data/osint/names.ts";
import type { Split } from "../../core/environment.ts";
import { capitalise, times } from "../../core/generating.ts";
import { Random } from "../../core/random.ts";
import { type Edge, Graph, toEdge } from "./graph.ts";
import { type InlineGraph, type WorldOptions, type WorldSource, WorldSpec } from "./schema.ts";

const ORGANISATION_COUNT = 3;
const PLACE_COUNT = 4;
const EXTRA_EDGES = 6;
const USERS_PER = { connection: 2, post: 4, thread: 8, event: 8 };
const CONFIDENCE = { connection: 0.8, extra: 0.7 };
const EVENT_ROLES = ["collaborates_on", "investigates", "monitors"];
export const SOCIAL_RELATIONS = ["connected_to", "mentions", "co_occurs_with"];
/** The cache holds worlds of this many people in all: 100 of the default size. */
const CACHED_USERS = 4000;

export interface World {
  spec: WorldSpec;
  graph: Graph;
  /** Display names. A node without one goes by its id. */
  names: ReadonlyMap<string, string>;
}

class Draft {
  readonly nodes = new Map<string, string>();
  readonly names = new Map<string, string>();
  readonly edges: Edge[] = [];

  add(type: string, id: string, name?: string): string {
    this.nodes.set(id, type);
    if (name) this.names.set(id, name);
    return id;
  }

  link(src: string, rel: string, dst: string, confidence = 1): void {
    this.edges.push({ src, rel, dst, confidence });
  }
}

interface Cast {
  users: string[];
  aliases: string[];
  organisations: string[];
  places: string[];
}

function addPeople(draft: Draft, spec: WorldSpec, random: Random): Cast {
  const named = (type: string, prefix: string, pool: string[], count: number): string[] =>
    random.sample(pool, count).map((word) => draft.add(type, `${prefix}_${word}`, capitalise(word)));
  const organisations = named("org", "org", ORGANISATIONS, ORGANISATION_COUNT);
  const places = named("location", "loc", PLACES, PLACE_COUNT);
  const aliases: string[] = [];
  const users = times(spec.n_users, (index) => {
    const user = draft.add(
      "user",
      `user_${index}`,
      `${random.pick(GIVEN_NAMES)} ${random.pick(FAMILY_NAMES)}`,
    );
    draft.link(user, "works_at", random.pick(organisations));
    draft.link(user, "located_in", random.pick(places));
    return user;
  });
  // Numbered in a shuffled order, so that an alias's id says nothing of its owner's.
  for (const user of random.shuffle(users.filter(() => random.chance(spec.alias_density)))) {
    const alias = draft.add("alias", `alias_${aliases.length}_${random.int(100, 999)}`);
    draft.link(alias, "alias_of", user);
    aliases.push(alias);
  }
  for (const organisation of organisations) draft.link(organisation, "operates_in", random.pick(places));
  return { users, aliases, organisations, places };
}

function addTies(draft: Draft, { users, aliases }: Cast, random: Random): void {
  const anyone = (): number => random.int(0, users.length - 1);
  const tie = (index: number, rel: string, confidence?: number): void => {
    const other = (index + random.int(1, users.length - 1)) % users.length;
    draft.link(users[index] as string, rel, users[other] as string, confidence);
  };
  times(users.length, (index) => tie(index, "mentions"));
  times(users.length / USERS_PER.connection, () => tie(anyone(), "connected_to", CONFIDENCE.connection));
  times(EXTRA_EDGES, () => {
    const kind = random.float();
    if (kind < 0.2 && aliases.length > 0) {
      draft.link(random.pick(aliases), "alias_of", random.pick(users), CONFIDENCE.extra);
    } else {
      tie(anyone(), kind < 0.75 ? random.pick(SOCIAL_RELATIONS) : "connected_to", CONFIDENCE.extra);
    }
  });
}

function addActivity(draft: Draft, { users, organisations, places }: Cast, random: Random): void {
  const events = times(users.length / USERS_PER.event, (index) => {
    const word = random.pick(EVENTS);
    const event = draft.add("event", `event_${word}_${index}`, `${capitalise(word)} ${index}`);
    draft.link(event, "located_in", random.pick(places));
    for (const role of EVENT_ROLES) draft.link(random.pick(users), role, event);
    return event;
  });
  const subject = (): string => random.pick(random.pick([users, organisations, events]));
  times(users.length / USERS_PER.post, (index) => {
    const post = draft.add("post", `post_${index}`);
    draft.link(random.pick(users), "authored_post", post);
    draft.link(post, "references", subject());
    if (random.chance(0.5)) draft.link(post, "reports_on", random.pick(events));
  });
  times(users.length / USERS_PER.thread, (index) => {
    const thread = draft.add("thread", `thr_${index}`);
    draft.link(random.pick(users), "authored_thread", thread);
    draft.link(thread, "discusses", subject());
  });
}

export function buildWorld(spec: WorldSpec): World {
  const random = new Random("osint", "world", spec.seed);
  const draft = new Draft();
  const cast = addPeople(draft, spec, random);
  addTies(draft, cast, random);
  addActivity(draft, cast, random);
  return { spec, graph: new Graph(draft.nodes, draft.edges), names: draft.names };
}

/** The split is part of the seed, so splits share no world even under one `world_seed`. */
export function drawWorld(options: WorldOptions, split: Split, random: Random): WorldSpec {
  const { n_users, alias_density, noise_level, red_herring_rate } = options;
  const seed = options.world_seed ?? random.int(0, Number.MAX_SAFE_INTEGER);
  return { seed: `${split}:${seed}`, n_users, alias_density, noise_level, red_herring_rate };
}

const generated = new Map<string, World>();
const inline = new WeakMap<InlineGraph, World>();
let cachedUsers = 0;

function generatedWorld(spec: WorldSpec): World {
  const key = JSON.stringify([
    spec.seed,
    spec.n_users,
    spec.alias_density,
    spec.noise_level,
    spec.red_herring_rate,
  ]);
  const cached = generated.get(key);
  const world = cached ?? buildWorld(spec);
  // A Map keeps insertion order, so putting it back leaves the least recently used first.
  generated.delete(key);
  generated.set(key, world);
  if (!cached) cachedUsers += spec.n_users;
  for (const [oldest, evicted] of generated) {
    if (cachedUsers <= CACHED_USERS) break;
    generated.delete(oldest);
    cachedUsers -= evicted.spec.n_users;
  }
  return world;
}

function inlineWorld(given: InlineGraph): World {
  let world = inline.get(given);
  if (!world) {
    const nodes = Object.entries(given.nodes).map(([id, type]) => [id, type.toLowerCase()] as const);
    const graph = new Graph(nodes, given.edges.map(toEdge));
    world = { spec: WorldSpec.parse({ seed: "inline" }), graph, names: new Map() };
    inline.set(given, world);
  }
  return world;
}

export function worldOf({ world, graph }: WorldSource): World {
  return world ? generatedWorld(world) : inlineWorld(graph as InlineGraph);
}

export function sourceOf({ world, graph }: WorldSource): string {
  return world ? `world ${world.seed}` : JSON.stringify(graph);
}
