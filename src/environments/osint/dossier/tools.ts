import type { Args, ToolName } from "../schema.ts";
import { type Finding, listing, PAGE, record } from "../tools.ts";
import { Archive, type Person } from "./archive.ts";
import { forumFile } from "./forum.ts";
import { registerFile } from "./register.ts";
import type { ArchiveSpec, CaseFile } from "./schema.ts";
import { careerFile, travelFile } from "./timeline.ts";

const CACHED_ARCHIVES = 32;
/** Twice what the longest episode of the table of levels can open. */
const CACHED_FILES = 80;

const WRITERS: Partial<Record<ToolName, (archive: Archive, person: Person) => CaseFile>> = {
  search_people: careerFile,
  get_profile: registerFile,
  get_user_activity: travelFile,
  get_connections: forumFile,
};

interface CachedArchive {
  archive: Archive;
  files: Map<string, CaseFile>;
}

const archives = new Map<string, CachedArchive>();

/** Keeps the `size` most recently used values. A Map keeps insertion order, so the first is the oldest. */
function cached<T>(cache: Map<string, T>, size: number, key: string, make: () => T): T {
  const value = cache.get(key) ?? make();
  cache.delete(key);
  cache.set(key, value);
  if (cache.size > size) cache.delete(cache.keys().next().value as string);
  return value;
}

function cachedArchive(spec: ArchiveSpec): CachedArchive {
  const make = (): CachedArchive => ({ archive: new Archive(spec), files: new Map() });
  return cached(archives, CACHED_ARCHIVES, JSON.stringify(spec), make);
}

export function archiveOf(spec: ArchiveSpec): Archive {
  return cachedArchive(spec).archive;
}

export function unavailable(tool: ToolName): string | undefined {
  if (WRITERS[tool] || tool === "search_memory") return undefined;
  return `This archive has no ${tool}; use ${Object.keys(WRITERS).join(", ")}`;
}

export function consultArchive(tool: ToolName, { name, user_id }: Args, spec: ArchiveSpec): Finding {
  const { archive, files } = cachedArchive(spec);
  let person = archive.byId.get(user_id?.toLowerCase() ?? "");
  if (tool === "search_people") {
    const wanted = name?.toLowerCase() ?? "";
    const names = [...archive.byName.keys()].filter((known) => known.toLowerCase().includes(wanted));
    if (names.length !== 1) return listing(names, PAGE);
    person = archive.byName.get(names[0] as string)?.[0];
  }
  const write = WRITERS[tool];
  if (!person || !write) return record(undefined, []);
  return record(
    cached(files, CACHED_FILES, `${tool} ${person.id}`, () => write(archive, person)),
    [],
  );
}
