import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { convertFiles } from "../../src/cli/import/convert.ts";
import { findTarget } from "../../src/cli/import/target.ts";

export const jsonLines = (...rows) => rows.map((row) => JSON.stringify(row)).join("\n");

/** What the importer makes of one file, with no server. */
export async function imported(env, name, content, flags = undefined) {
  const { map = {}, set = {}, label = {}, task, ...options } = flags ?? {};
  const asMap = (object) => new Map(Object.entries(object));
  const folder = await mkdtemp(join(tmpdir(), "edge-gym-import-"));
  try {
    await writeFile(
      join(folder, name),
      typeof content === "string" || content instanceof Uint8Array
        ? content
        : JSON.stringify(content, null, 1),
    );
    const target = await findTarget(env, task, () => Promise.reject(new Error("No server")));
    const { lines, report } = await convertFiles(target, [join(folder, name)], {
      header: true,
      ...options,
      map: asMap(map),
      set: asMap(set),
      label: new Map(Object.entries(label).map(([field, words]) => [field, asMap(words)])),
    });
    const [file] = report.files;
    return {
      items: lines.map((line) => JSON.parse(line)),
      leftOut: Object.fromEntries(file.left_out.map(({ place, reason }) => [place, reason])),
      notes: report.notes.map(({ note }) => note).join("\n"),
      doubts: file.doubts.join("\n"),
      file,
      report,
    };
  } finally {
    await rm(folder, { recursive: true });
  }
}
