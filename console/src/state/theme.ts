import { useLayoutEffect, useState } from "preact/hooks";

const STORED = "hitherto.theme";
const CHANGED = "hitherto-theme";
const systemDark = matchMedia("(prefers-color-scheme: dark)");

systemDark.addEventListener("change", applyTheme);

function theme(): string {
  return localStorage.getItem(STORED) ?? (systemDark.matches ? "dark" : "light");
}

export function applyTheme() {
  document.documentElement.dataset.theme = theme();
  dispatchEvent(new Event(CHANGED));
}

/** Choosing the system's own theme goes back to following it. */
export function switchTheme() {
  const next = theme() === "dark" ? "light" : "dark";
  if ((next === "dark") === systemDark.matches) localStorage.removeItem(STORED);
  else localStorage.setItem(STORED, next);
  applyTheme();
}

export function useTheme(): string {
  const [name, setName] = useState(theme);
  useLayoutEffect(() => {
    const update = () => setName(theme());
    addEventListener(CHANGED, update);
    return () => removeEventListener(CHANGED, update);
  }, []);
  return name;
}
