import { expect } from "vitest";

const MOST_PRESSES = 120;

/** Moves the focus with Tab alone until it is on `target`. */
export async function tabTo(page, target) {
  const element = await target.elementHandle();
  for (let presses = 0; presses < MOST_PRESSES; presses++) {
    if (await element.evaluate((self) => self === document.activeElement)) return;
    await page.keyboard.press("Tab");
  }
  throw new Error(`The Tab key does not reach ${target}`);
}

/** The page on show fits a width of 360 pixels, and passes axe there in both themes. */
export async function isAccessible(ui) {
  const size = ui.page.viewportSize();
  await ui.page.setViewportSize({ width: 360, height: 700 });
  await ui.page.locator("main .waiting, main [aria-busy=true]").first().waitFor({ state: "detached" });
  await expect
    .poll(() => ui.page.evaluate(() => document.documentElement.scrollWidth))
    .toBeLessThanOrEqual(360);
  await ui.passesAxe();
  await ui.page.setViewportSize(size);
}
