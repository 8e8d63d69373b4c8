// The element that brings a chart to life. Until it does, or where scripts may not run, its child shows a static picture.
import { element } from "./dom";
import { Player } from "./player";
import { unpack } from "./show";
import css from "./style.css";
import { isDark, watchTheme } from "./theme";

const tag = "gclab-chart-v1";

class Chart extends HTMLElement {
  private player?: Promise<Player>;
  private connection?: AbortController;

  connectedCallback(): void {
    const { signal } = (this.connection = new AbortController());
    const observer = new ResizeObserver(() => {
      if (this.clientWidth > 0) void this.draw(signal);
    });
    observer.observe(this);
    signal.addEventListener("abort", () => observer.disconnect());
    // Observing anew also reaches a chart that is out of sight now, once it is back.
    watchTheme(() => {
      observer.unobserve(this);
      observer.observe(this);
    }, signal);
  }

  disconnectedCallback(): void {
    this.connection?.abort();
    void this.player?.then((player) => player.suspend());
  }

  private async draw(signal: AbortSignal): Promise<void> {
    const player = await (this.player ??= this.load());
    // Drawing changes the height, which must not happen while the observer is reporting.
    await new Promise((resolve) => setTimeout(resolve));
    if (signal.aborted) return;
    const dark = isDark(this);
    player.fit(dark);
    this.dataset.live = dark ? "dark" : "light";
  }

  private async load(): Promise<Player> {
    const show = await unpack(this.dataset.show ?? "");
    const player = new Player(show, (step) => (this.dataset.step = String(step)));
    this.dataset.steps = String(show.steps.length);
    this.dataset.lmSuppressShortcuts = "true"; // JupyterLab's own way to ask for the keyboard
    this.attachShadow({ mode: "open" }).append(element("style", {}, css), player.node);
    return player;
  }
}

if (!customElements.get(tag)) customElements.define(tag, Chart);
