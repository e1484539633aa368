import axe from "axe-core";

/** What axe finds wrong with the page as it stands, in the light theme and in the dark: one line for each element. */
export async function accessibilityFaults(page) {
  // The page's policy refuses a script tag, but not the browser's own evaluation.
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const faults = [];
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    const options = { resultTypes: ["violations"], preload: false };
    // Only contrast depends on the theme.
    if (colorScheme === "dark") options.runOnly = ["color-contrast"];
    const { violations } = await page.evaluate((given) => window.axe.run(given), options);
    for (const { id, nodes } of violations)
      for (const { html, failureSummary } of nodes)
        faults.push(`${colorScheme}, ${id}: ${html.slice(0, 200)}\n${failureSummary}`);
  }
  return faults;
}
