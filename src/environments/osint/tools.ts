import type { JsonObject } from "../../core/json.ts";
import { distinctEdges, type Edge, type Graph, spell } from "./graph.ts";
import { MAX_LISTED, nameOf, ownerOf, type Post, platformOf } from "./platform.ts";
import type { Args, ToolName } from "./schema.ts";
import type { World } from "./world.ts";

export const PAGE = 20;
const DEFAULT_K = 5;
const LARGE_WORLD_NODES = 1000;
const KEPT_FINDINGS = 128;
export const PROFILE_RELATIONS = ["alias_of", "works_at", "located_in"];

/** The arguments that each tool reads. A `get_` tool needs its one; a search's are all optional. */
export const PARAMETERS: Record<ToolName, (keyof Args)[]> = {
  search_posts: ["query", "time_range"],
  search_threads: ["topic"],
  search_people: ["name", "org"],
  get_post: ["post_id"],
  get_thread: ["thread_id"],
  get_profile: ["user_id"],
  get_user_posts: ["user_id"],
  get_mentions: ["user_id"],
  get_user_activity: ["user_id"],
  get_connections: ["user_id"],
  search_memory: ["query", "k"],
  search_shared_context: ["query", "k"],
};

export interface SharedContext {
  nodes: readonly string[];
  edges: readonly Edge[];
}

export interface Finding {
  output: JsonObject;
  links: readonly Edge[];
}

type Tool = (args: Args, world: World, shared: () => SharedContext) => Finding;

/** Only what the tool reads, in one order, so that a repeated call is known however it is dressed. */
export function ownArgs(tool: ToolName, args: Args): Args {
  const given = PARAMETERS[tool].map((name) => [name, args[name]] as const);
  const trimmed = given.map(([name, value]) => [name, typeof value === "string" ? value.trim() : value]);
  return Object.fromEntries(trimmed.filter(([, value]) => value != null && value !== ""));
}

export function argumentError(tool: ToolName, args: Args): string | undefined {
  const missing = tool.startsWith("get_") && PARAMETERS[tool].find((name) => args[name] == null);
  return missing ? `${tool} needs ${missing}` : undefined;
}

export function resultsWanted({ k }: Args): number {
  return Math.min(k ?? DEFAULT_K, PAGE);
}

function matches(term: string | null | undefined, ...fields: (string | null)[]): boolean {
  const wanted = (term ?? "").toLowerCase();
  return fields.some((field) => (field ?? "").toLowerCase().includes(wanted));
}

export function listing(results: readonly unknown[], limit: number, links: readonly Edge[] = []): Finding {
  return { output: { results: results.slice(0, limit), count: results.length }, links };
}

export function record(result: object | undefined, links: readonly Edge[]): Finding {
  return { output: { result: result ?? null, found: result !== undefined }, links: result ? links : [] };
}

function isPerson(graph: Graph, id: string): boolean {
  const type = graph.nodes.get(id);
  return type === "user" || type === "alias";
}

/** Each outgoing edge of a person is on exactly one page, so the tools can uncover the whole graph. */
function pageOf(graph: Graph, { rel, dst }: Edge): ToolName {
  if (PROFILE_RELATIONS.includes(rel)) return "get_profile";
  return isPerson(graph, dst) ? "get_connections" : "get_user_activity";
}

function linksOn(page: ToolName, graph: Graph, id: string): Edge[] {
  const identities = [...new Set([id, ownerOf(graph, id)])];
  return identities.flatMap((node) => graph.from(node)).filter((edge) => pageOf(graph, edge) === page);
}

function postsWhere(world: World, test: (post: Post) => boolean): Post[] {
  const found: Post[] = [];
  for (const post of platformOf(world).posts.values()) if (test(post)) found.push(post);
  return found;
}

function postsBy(world: World, id: string): Post[] {
  const owner = ownerOf(world.graph, id);
  return postsWhere(world, ({ user_id, canonical_user }) => user_id === id || canonical_user === owner);
}

const getProfile: Tool = ({ user_id }, world) => {
  const { graph } = world;
  const id = user_id ?? "";
  const profile = platformOf(world).profiles.get(ownerOf(graph, id));
  if (!profile) {
    const type = graph.nodes.get(id);
    return record(type ? { id, type, name: nameOf(world, id) } : undefined, graph.from(id));
  }
  return record(profile, [
    ...linksOn("get_profile", graph, id),
    ...graph.into(profile.user_id, "alias_of"),
    ...graph.from(profile.user_id, "connected_to").slice(0, profile.connections.length),
  ]);
};

const getUserActivity: Tool = ({ user_id }, world) => {
  const id = user_id ?? "";
  const owner = ownerOf(world.graph, id);
  const links = linksOn("get_user_activity", world.graph, id);
  const linked = new Set(links.map(({ dst }) => dst));
  const forum = [...platformOf(world).threads.values()].flatMap(({ thread_id, author_id, comments }) => [
    ...(author_id === owner && !linked.has(thread_id) ? [{ kind: "thread", id: thread_id }] : []),
    ...comments
      .filter((comment) => comment.user_id === owner)
      .map(() => ({ kind: "comment", id: thread_id })),
  ]);
  return listing([...links.map(({ rel, dst }) => ({ kind: rel, id: dst })), ...forum], MAX_LISTED, links);
};

const searchSharedContext: Tool = (args, world, shared) => {
  const { nodes, edges } = shared();
  const k = resultsWanted(args);
  const foundEdges = edges.filter((edge) => matches(args.query, spell(edge)));
  const foundNodes = nodes
    .filter((id) => matches(args.query, id, nameOf(world, id)))
    .map((id) => ({ id, type: world.graph.nodes.get(id) ?? null, name: nameOf(world, id) }));
  const links = foundEdges.slice(0, k).filter((edge) => world.graph.has(edge));
  return listing([...foundEdges, ...foundNodes], k, links);
};

const TOOLS: Record<Exclude<ToolName, "search_memory">, Tool> = {
  search_posts: ({ query, time_range }, world) => {
    const [first = -Infinity, last = Infinity] = time_range ?? [];
    const fits = ({ text, timestamp, post_id, user_id }: Post): boolean =>
      timestamp >= first && timestamp <= last && matches(query, text, post_id, user_id);
    return listing(postsWhere(world, fits), PAGE);
  },
  search_threads: ({ topic }, world) => {
    const found = [...platformOf(world).threads.values()].filter(
      (thread) => thread.topic === topic?.toLowerCase() || matches(topic, thread.thread_id, thread.title),
    );
    return listing(found, PAGE);
  },
  search_people: ({ name, org }, world) => {
    const found = [...platformOf(world).profiles.values()].filter(
      (person) => matches(name, person.name, person.user_id) && matches(org, person.org, person.org_id),
    );
    return listing(found, PAGE);
  },
  get_post: ({ post_id }, world) => {
    const id = post_id ?? "";
    return record(platformOf(world).posts.get(id), [
      ...world.graph.from(id),
      ...world.graph.into(id, "authored_post"),
    ]);
  },
  get_thread: ({ thread_id }, world) => {
    const id = thread_id ?? "";
    const links = [...world.graph.from(id), ...world.graph.into(id, "authored_thread")];
    return record(platformOf(world).threads.get(id), links);
  },
  get_profile: getProfile,
  get_user_posts: ({ user_id }, world) => {
    const activity = linksOn("get_user_activity", world.graph, user_id ?? "");
    const links = activity.filter(({ rel }) => rel === "authored_post");
    return listing(postsBy(world, user_id ?? ""), MAX_LISTED, links);
  },
  get_mentions: ({ user_id }, world) => {
    const owner = ownerOf(world.graph, user_id ?? "");
    const found = postsWhere(world, ({ mentions }) => mentions.includes(owner));
    return listing(found, MAX_LISTED, world.graph.into(owner, "mentions"));
  },
  get_user_activity: getUserActivity,
  get_connections: ({ user_id }, { graph }) => {
    const links = linksOn("get_connections", graph, user_id ?? "");
    const results = links.map(({ rel, dst }) => ({ user_id: dst, relation: rel }));
    return listing(results, MAX_LISTED, links);
  },
  search_shared_context: searchSharedContext,
};

/** Each step shows the last calls again, so a large world keeps what they found. */
const recentFindings = new WeakMap<World, Map<string, Finding>>();

export function consult(
  tool: keyof typeof TOOLS,
  args: Args,
  world: World,
  shared: () => SharedContext,
): Finding {
  const find = (): Finding => {
    const { output, links } = TOOLS[tool](args, world, shared);
    return { output, links: distinctEdges(links.slice(0, MAX_LISTED)) };
  };
  // The shared context depends on more than the world.
  if (world.graph.nodes.size < LARGE_WORLD_NODES || tool === "search_shared_context") return find();
  const recent = recentFindings.get(world) ?? new Map<string, Finding>();
  const key = JSON.stringify([tool, args]);
  const finding = recent.get(key) ?? find();
  if (recent.size >= KEPT_FINDINGS) recent.clear();
  recentFindings.set(world, recent.set(key, finding));
  return finding;
}
