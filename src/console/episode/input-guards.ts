import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

const DOUBLE_PRESS_MS = 400;
const BUTTONS = "button, [role=button]";

/**
 * A double click, or Enter pressed twice or held, counts once, also where another button has slid under the pointer.
 * Buttons that are meant to be pressed quickly stand within `data-repeats`.
 */
export function useSinglePresses(root: RefObject<HTMLElement | null>): void {
  useLayoutEffect(() => {
    let last: KeyboardEvent | undefined;
    function swallow(event: Event): void {
      if ((event.target as Element).closest("[data-repeats]")) return;
      event.preventDefault();
      event.stopPropagation();
    }
    function onClick(event: MouseEvent): void {
      if (event.detail > 1 && (event.target as Element).closest(BUTTONS)) swallow(event);
    }
    function onKeyDown(event: KeyboardEvent): void {
      const { key, repeat, timeStamp, ctrlKey, metaKey } = event;
      const target = event.target as Element;
      const isQuick =
        last?.key === key && last.target === target && timeStamp - last.timeStamp < DOUBLE_PRESS_MS;
      const isRepeat = repeat || (isQuick && last?.ctrlKey === ctrlKey && last.metaKey === metaKey);
      const sends = key === "Enter" && (ctrlKey || metaKey || target.matches("input"));
      const presses = (key === "Enter" || key === " ") && target.matches(BUTTONS);
      if (isRepeat && (sends || presses)) swallow(event);
      last = event;
    }
    root.current?.addEventListener("click", onClick, true);
    root.current?.addEventListener("keydown", onKeyDown, true);
  }, []);
}

/** When the focused control goes away, the focus goes to its card or else to `.landing`, and not to the page's top. */
export function useKeptFocus(root: RefObject<HTMLElement | null>): void {
  useLayoutEffect(() => {
    const frame = root.current as HTMLElement;
    let focused: { control: Element; card: HTMLElement | null } | undefined;
    frame.addEventListener("focusin", ({ target }) => {
      focused = { control: target as Element, card: (target as Element).closest<HTMLElement>(".card") };
    });
    const observer = new MutationObserver(() => {
      if (!focused || focused.control.isConnected || document.activeElement !== document.body) return;
      const card = focused.card?.isConnected ? focused.card : undefined;
      const target = card ?? frame.querySelector<HTMLElement>(".landing");
      target?.setAttribute("tabindex", "-1");
      target?.focus({ preventScroll: card !== undefined });
    });
    observer.observe(frame, { childList: true, subtree: true });
    return () => observer.disconnect();
  }, []);
}
