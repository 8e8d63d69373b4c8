import type { Show } from "./show";

/** Turns a colour's name into its value in the present theme. */
export type Paint = (name: string) => string;

export function paintFor(show: Show, dark: boolean): Paint {
  return (name) => show.palette[name]?.[dark ? 1 : 0] ?? name;
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/** Judges by the text around the chart, which works in any front end: light text means a dark page. */
export function isDark(host: Element): boolean {
  const [red = 0, green = 0, blue = 0] = getComputedStyle(host).color.match(/[\d.]+/g)?.map(Number) ?? [];
  return red + green + blue > 3 * 140;
}

/** Calls back whenever the theme may have changed, until the signal. */
export function watchTheme(changed: () => void, signal: AbortSignal): void {
  const observer = new MutationObserver(changed);
  for (const node of [document.documentElement, document.body]) observer.observe(node, { attributes: true });
  signal.addEventListener("abort", () => observer.disconnect());
  prefersDark.addEventListener("change", changed, { signal });
  // JupyterLab announces a theme before its style sheet has arrived.
  document.addEventListener("load", changed, { capture: true, signal });
}
