import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

const THEME_ENTRY = "edge-gym.theme";

/** The theme is the system's until this is pressed, and again once it is pressed back. */
export function ThemeButton(): VNode {
  const [chosen, setChosen] = useState(() => localStorage.getItem(THEME_ENTRY) ?? "");
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = chosen;
    localStorage.setItem(THEME_ENTRY, chosen);
  }, [chosen]);
  function toggle(): void {
    const [system, other] = matchMedia("(prefers-color-scheme: dark)").matches
      ? ["dark", "light"]
      : ["light", "dark"];
    setChosen((chosen || system) === system ? other : "");
  }
  return (
    <button type="button" class="quiet" aria-label="Switch between light and dark" onClick={toggle}>
      <svg viewBox="0 0 16 16" width="16" height="16" aria-hidden="true">
        <circle cx="8" cy="8" r="6.5" fill="none" stroke="currentColor" stroke-width="1.5" />
        <path d="M8 1.5a6.5 6.5 0 0 1 0 13z" fill="currentColor" />
      </svg>
    </button>
  );
}
