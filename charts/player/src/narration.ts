import { element } from "./dom";
import type { Step } from "./show";

/** The sentence and the line of code for the present step. */
export class Narration {
  readonly node: HTMLElement;
  private readonly live = element("div", { "aria-live": "polite" });

  constructor(steps: Step[]) {
    // The longest step, unseen, holds the room open, so that the pictures below never jump.
    const longest = (field: "text" | "code" | "heading"): string =>
      steps.reduce((best, step) => ((step[field]?.length ?? 0) > best.length ? (step[field] ?? "") : best), "");
    const tallest = lines({ text: longest("text"), code: longest("code"), heading: longest("heading") });
    this.node = element("div", { class: "narration" }, this.live, element("div", { class: "spacer" }, ...tallest));
  }

  update(step: Step, playing: boolean): void {
    this.live.ariaLive = playing ? "off" : "polite";
    this.live.replaceChildren(...lines(step));
  }
}

function lines({ text, code, heading }: Step): HTMLElement[] {
  const context = element("div", { class: "context" });
  if (heading) context.append(element("b", {}, heading));
  if (code) context.append(element("code", { title: code }, code));
  return [element("p", { class: "sentence" }, text), context];
}
