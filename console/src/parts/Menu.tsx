import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** A button that opens a panel. Escape, or a click or focus elsewhere, closes it. */
export function Menu(props: {
  label: ComponentChildren;
  children: (close: () => void) => ComponentChildren;
}) {
  const [isOpen, setOpen] = useState(false);
  const root = useRef<HTMLDivElement>(null);
  function close() {
    root.current?.querySelector("button")?.focus();
    setOpen(false);
  }
  useLayoutEffect(() => {
    if (!isOpen) return;
    const listening = new AbortController();
    const options = { signal: listening.signal, capture: true };
    const leave = (event: Event) => root.current?.contains(event.target as Node) || setOpen(false);
    const onKey = (event: KeyboardEvent) => {
      if (event.key !== "Escape") return;
      event.stopPropagation();
      close();
    };
    document.addEventListener("pointerdown", leave, options);
    document.addEventListener("focusin", leave, options);
    document.addEventListener("keydown", onKey, options);
    return () => listening.abort();
  }, [isOpen]);
  return (
    <div class="menu" ref={root}>
      <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {props.label}
      </button>
      {isOpen && <div class="popover">{props.children(close)}</div>}
    </div>
  );
}
