import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** The browser that CHROMIUM names, or else one on PATH. Nothing is downloaded. */
export function launchChromium() {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM || onPath.find((path) => existsSync(path));
  if (!executablePath)
    throw new Error(`None of ${NAMES.join(", ")} is on PATH; set CHROMIUM to the browser's file`);
  return chromium.launch({ executablePath, args: ["--disable-gpu"] });
}
