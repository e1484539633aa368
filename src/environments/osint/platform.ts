import { COMMENTS, TOPICS } from "../../../data/osint/names.ts";
import { times } from "../../core/generating.ts";
import { Random } from "../../core/random.ts";
import type { Edge, Graph } from "./graph.ts";
import type { World } from "./world.ts";

const ALIAS_POST_SHARE = 0.45;
const FIRST_TIMESTAMP = 1000;
const MIN_THREADS = 8;
const USERS_PER_THREAD = 3;
const PROFILE_CONNECTIONS = 5;
/** Lists are cut here, so that a hub of an inline graph cannot make an observation huge. */
export const MAX_LISTED = 50;

/** Most lists in a large world are empty, so they share this one. */
const NONE: string[] = [];

export interface Post {
  post_id: string;
  user_id: string | null;
  canonical_user: string | null;
  text: string;
  mentions: string[];
  references: string[];
  timestamp: number;
}

export interface Thread {
  thread_id: string;
  title: string;
  topic: string;
  author_id: string | null;
  comments: { user_id: string; text: string }[];
  discusses: string[];
}

export interface Profile {
  user_id: string;
  name: string;
  org: string | null;
  org_id: string | null;
  location: string | null;
  location_id: string | null;
  alias_ids: string[];
  connections: string[];
  work_history: string[];
}

/** The world as its three sites show it, each record by id. */
export interface Platform {
  posts: Map<string, Post>;
  threads: Map<string, Thread>;
  profiles: Map<string, Profile>;
}

function targets(edges: readonly Edge[], limit = MAX_LISTED): string[] {
  return edges.length === 0 ? NONE : edges.slice(0, limit).map(({ dst }) => dst);
}

/** The person behind an alias; any other id stands for itself. */
export function ownerOf(graph: Graph, id: string): string {
  return graph.nodes.get(id) === "alias"
    ? (graph.from(id).find(({ rel }) => rel === "alias_of")?.dst ?? id)
    : id;
}

export function nameOf({ names }: World, id: string): string {
  return names.get(id) ?? id;
}

function profileOf(world: World, user: string): Profile {
  const { graph } = world;
  const employers = targets(graph.from(user, "works_at"));
  const [org_id = null] = employers;
  const [location_id = null] = targets(graph.from(user, "located_in"));
  const aliases = graph.into(user, "alias_of").slice(0, MAX_LISTED);
  return {
    user_id: user,
    name: nameOf(world, user),
    org: org_id && nameOf(world, org_id),
    org_id,
    location: location_id && nameOf(world, location_id),
    location_id,
    alias_ids: aliases.length === 0 ? NONE : aliases.map(({ src }) => src),
    connections: targets(graph.from(user, "connected_to"), PROFILE_CONNECTIONS),
    work_history: employers.length === 0 ? NONE : employers.map((id) => nameOf(world, id)),
  };
}

/** A decoy has one person's name and another's work and home, and no edge in the graph. */
function decoysOf({ graph, spec }: World, people: Profile[], random: Random): Profile[] {
  return times(people.length * spec.red_herring_rate, (index) => ({
    ...random.pick(people),
    user_id: `user_${people.length + index}`,
    name: random.pick(people).name,
    alias_ids: [],
    connections: [],
  })).filter(({ user_id }) => !graph.nodes.has(user_id));
}

function postsOf(world: World, people: Profile[], random: Random): Post[] {
  const { graph, spec } = world;
  const signatures = graph.ofType("alias").map((alias) => [alias, ownerOf(graph, alias)] as const);
  const mentioning = people.filter(({ user_id }) => graph.from(user_id).length > 0);
  const mentionsBy = new Map(
    mentioning.map(({ user_id }) => [user_id, targets(graph.from(user_id, "mentions"))]),
  );
  const feed = people.map(({ user_id, name, org, location }, index): Post => {
    const signed = signatures.length > 0 && random.chance(ALIAS_POST_SHARE);
    const [author, canonical_user] = signed ? random.pick(signatures) : [user_id, user_id];
    const news = `${name} has been busy at ${org ?? "work"}, over in ${location ?? "town"}.`;
    return {
      post_id: `post_feed_${index}`,
      user_id: author,
      canonical_user,
      text: random.chance(spec.noise_level) ? `Rumour: ${news}` : news,
      mentions: mentionsBy.get(canonical_user) ?? NONE,
      references: NONE,
      timestamp: FIRST_TIMESTAMP + index,
    };
  });
  const owners = new Map(signatures);
  const authored = graph.ofType("post").map((post_id, index): Post => {
    const author = graph.into(post_id, "authored_post")[0]?.src ?? null;
    const references = targets(graph.from(post_id));
    return {
      post_id,
      user_id: author,
      canonical_user: author && (owners.get(author) ?? author),
      text: `Notes on ${references.map((id) => nameOf(world, id)).join(" and ") || "nothing much"}.`,
      mentions: [],
      references,
      timestamp: FIRST_TIMESTAMP + feed.length + index,
    };
  });
  return [...feed, ...authored];
}

function threadsOf(world: World, users: string[], random: Random): Thread[] {
  const { graph } = world;
  const thread = (thread_id: string, author_id: string | null): Thread => {
    const topic = random.pick(TOPICS);
    const discusses = targets(graph.from(thread_id));
    const subject = discusses.map((id) => nameOf(world, id)).join(" and ") || topic;
    const remarks = users.length > 0 ? random.sample(COMMENTS, 2) : [];
    const comments = remarks.map((text) => ({ user_id: random.pick(users), text }));
    return { thread_id, title: `What do we know about ${subject}?`, topic, author_id, comments, discusses };
  };
  const count = users.length > 0 ? Math.max(MIN_THREADS, users.length / USERS_PER_THREAD) : 0;
  return [
    ...times(count, (index) => thread(`thr_feed_${index}`, random.pick(users))),
    ...graph.ofType("thread").map((id) => thread(id, graph.into(id, "authored_thread")[0]?.src ?? null)),
  ];
}

function indexed<Id extends string, Entry extends Record<Id, string>>(
  entries: Entry[],
  id: Id,
): Map<string, Entry> {
  const byId = new Map<string, Entry>();
  for (const entry of entries) byId.set(entry[id], entry);
  return byId;
}

const platforms = new WeakMap<World, Platform>();

export function platformOf(world: World): Platform {
  let platform = platforms.get(world);
  if (!platform) {
    const random = new Random("osint", "platform", world.spec.seed);
    const users = world.graph.ofType("user");
    const people = users.map((user) => profileOf(world, user));
    const profiles = [...people, ...decoysOf(world, people, random)];
    platform = {
      profiles: indexed(profiles, "user_id"),
      posts: indexed(postsOf(world, people, random), "post_id"),
      threads: indexed(threadsOf(world, users, random), "thread_id"),
    };
    platforms.set(world, platform);
  }
  return platform;
}
