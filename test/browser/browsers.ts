import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** The file that `variable` names, or else one of `names` on PATH. Nothing is downloaded. */
export function findBrowser(variable, names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const file = process.env[variable] || onPath.find((path) => existsSync(path));
  if (!file) throw new Error(`None of ${names.join(", ")} is on PATH; set ${variable} to the browser's file`);
  return file;
}

export function launchChromium() {
  // The headless shell opens a page for far less CPU, since it draws no window around it.
  const names = [
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
  ];
  return chromium.launch({ executablePath: findBrowser("CHROMIUM", names), args: ["--disable-gpu"] });
}
