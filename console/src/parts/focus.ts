import { useLayoutEffect, useRef } from "preact/hooks";

/**
 * A ref for something that opens. Its `first` control gets the focus before another key can be
 * handled, and when it closes with the focus inside, the focus goes back to what opened it.
 */
export function useFocusWithin<T extends HTMLElement>(
  first: string | null,
  findOpener?: () => HTMLElement | null,
) {
  const ref = useRef<T>(null);
  useLayoutEffect(() => {
    const [root, opener] = [ref.current, document.activeElement];
    if (!root || !first) return;
    // What opens by itself, once an answer arrives, must not take the keys from a typist.
    if (!findOpener || !isTyping()) root.querySelector<HTMLElement>(first)?.focus();
    return () =>
      queueMicrotask(() => {
        const target = findOpener?.() ?? opener;
        if (document.activeElement === document.body && target instanceof HTMLElement) {
          target.focus({ preventScroll: !findOpener });
        }
      });
  }, []);
  return ref;
}

function isTyping(): boolean {
  return !!document.activeElement?.matches("input:read-write, textarea");
}
