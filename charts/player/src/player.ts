import { button, Controls } from "./controls";
import { element, icon } from "./dom";
import { Inspector } from "./inspector";
import { Narration } from "./narration";
import { PanelView, type Listener } from "./panel";
import type { Pen } from "./shapes";
import { at, type Show } from "./show";
import { saveStep, sharpness } from "./snapshot";
import { paintFor } from "./theme";
import { Timeline } from "./timeline";

/** A layout is stretched or shrunk this far at most, unless the page is narrower than any. */
const [leastScale, mostScale] = [0.88, 1.2];
const longestMove = 500;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** Panels, narration and controls on one timeline. */
export class Player implements Listener {
  readonly node: HTMLElement;
  private readonly stage = element("div", { class: "stage" });
  private readonly timeline: Timeline;
  private readonly controls: Controls;
  private readonly narration: Narration;
  private readonly inspector: Inspector;
  private readonly panels: PanelView[];
  private selected = 0;
  private shown = -1;
  private pen?: Pen;
  /** The layout, scale and theme that the panels are drawn in. */
  private drawnFor = "";

  constructor(
    private readonly show: Show,
    private readonly stepped: (step: number) => void,
  ) {
    this.timeline = new Timeline(show.steps, show.poster, () => this.update());
    this.controls = new Controls(this.timeline, show.words);
    this.narration = new Narration(show.steps);
    this.inspector = new Inspector(show, (subject) => this.select(subject));
    this.panels = show.panels.map((panel) => new PanelView(panel, this));

    this.stage.append(...this.panels.map((panel) => panel.node));
    this.panels.find((panel) => panel.selectable)?.node.after(this.inspector.node);
    const save = button("save", show.words.save, () => void this.save(), icon("save"), show.words.save);
    const words = show.title.split(" ").flatMap((word) => [element("span", {}, word), " "]); // so that a flag keeps its dash
    const header = element("header", {}, element("strong", {}, ...words), save);
    this.node = element("div", { class: "player", lang: show.lang, tabindex: "0", role: "group", "aria-label": show.title }, header);
    if (show.steps.length > 1) this.node.append(this.controls.node);
    this.node.append(this.narration.node, this.stage);
    if (show.steps.length > 1) this.node.append(element("p", { class: "keys" }, show.words.keys));
    this.node.style.fontFamily = show.font;
    this.node.addEventListener("keydown", (event) => this.press(event));
    this.update();
  }

  /** Draws for the present width and the given theme, if either is new. */
  fit(dark: boolean): void {
    const room = this.stage.clientWidth;
    if (room === 0) return;
    const { widths, palette } = this.show;
    const index = Math.max(0, widths.findLastIndex((width) => width * leastScale <= room));
    const scale = Math.min(mostScale, room / at(widths, index));
    const key = [index, scale, dark].join();
    if (key === this.drawnFor) return;
    this.drawnFor = key;
    const pen = (this.pen = { show: this.show, paint: paintFor(this.show, dark), scale });
    for (const name of Object.keys(palette)) this.node.style.setProperty(`--${name}`, pen.paint(name));
    this.node.style.colorScheme = dark ? "dark" : "light";
    for (const panel of this.panels) panel.draw(pen, index);
  }

  /** Frees the charts. The player keeps its place, and draws again at the next fit. */
  suspend(): void {
    this.timeline.go(this.timeline.index);
    for (const panel of this.panels) panel.dispose();
    this.drawnFor = "";
  }

  describe(subject: number): string {
    return this.inspector.describe(subject);
  }

  select(subject: number): void {
    this.selected = subject;
    this.update();
  }

  jump(step: number): void {
    this.timeline.go(step);
  }

  private update(): void {
    const { index, steps, playing, beat } = this.timeline;
    const moves = Math.abs(index - this.shown) === 1 && !reducedMotion.matches;
    const duration = moves ? Math.min(longestMove, beat * 0.7) : 0;
    for (const panel of this.panels) panel.update(index, this.selected, duration);
    if (index !== this.shown) this.narration.update(at(steps, index), playing);
    this.shown = index;
    this.controls.update();
    this.inspector.update(index, this.selected);
    this.stepped(index);
  }

  private press(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // Unheard by the notebook, which would otherwise move between cells or delete one.
    event.stopPropagation();
    if (event.key === "Escape") this.select(0);
    const { target, key } = event;
    if (target instanceof HTMLSelectElement || (target instanceof HTMLButtonElement && key === " ")) return;
    const action = this.controls.actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  }

  private async save(): Promise<void> {
    if (!this.pen) return;
    const { index, steps } = this.timeline;
    const pictures = this.panels.flatMap((panel) => panel.picture(sharpness));
    await saveStep(this.pen, at(steps, index), pictures, `gclab-step-${index + 1}.png`);
  }
}
