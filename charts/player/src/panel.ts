import { BarChart, CustomChart, LineChart, ScatterChart } from "echarts/charts";
import { GridSimpleComponent, TooltipComponent } from "echarts/components";
import { init, use, type ECharts, type EChartsCoreOption } from "echarts/core";
import { SVGRenderer } from "echarts/renderers";
import { element } from "./dom";
import { drawLook, type Pen } from "./shapes";
import { at, looksOf, type Layout, type Look, type Panel } from "./show";
import { Track } from "./track";

use([BarChart, CustomChart, LineChart, ScatterChart, GridSimpleComponent, TooltipComponent, SVGRenderer]);

/** What a panel asks of the player around it. */
export interface Listener {
  describe(subject: number): string;
  select(subject: number): void;
  jump(step: number): void;
}

/** The part of an ECharts event or tooltip argument that matters here. */
interface Pointed {
  seriesIndex?: number;
  dataIndex: number;
  name: string;
  value?: unknown;
}

/** One ECharts chart, which redraws only the looks that a step changed. */
export class PanelView {
  readonly node: HTMLElement;
  private readonly track: Track;
  private chart?: ECharts;
  /** The slot and look of each data item. */
  private items: [slot: number, look: number][] = [];
  /** The look that ECharts holds for each slot; negative if it is drawn as selected. */
  private onScreen = new Map<number, number>();
  private selected = 0;
  private looks: Look[][] = [];
  private moving = false;

  constructor(
    private readonly panel: Panel,
    private readonly listener: Listener,
  ) {
    this.node = element("div", { class: "panel", role: "img", "aria-label": panel.name });
    this.track = new Track(panel.frames);
  }

  get selectable(): boolean {
    return this.panel.subjects.some((subject) => subject > 0);
  }

  /** Draws afresh, for a new width or theme. */
  draw(pen: Pen, widthIndex: number): void {
    this.dispose();
    const layout = at(this.panel.layouts, widthIndex);
    const width = Math.floor(at(pen.show.widths, widthIndex) * pen.scale);
    const height = Math.ceil(layout.height * pen.scale);
    const chart = init(this.node, null, { renderer: "svg", width, height });
    this.chart = chart;
    this.looks = looksOf(layout);
    chart.on("click", (pointed) => this.click(pointed));
    chart.getZr().on("click", (event: { target?: unknown }) => {
      if (!event.target) this.listener.select(0);
    });
    chart.setOption(this.option(pen, layout));
  }

  /** Shows a step, with things moving to their places within the given milliseconds. */
  update(step: number, selected: number, duration: number): void {
    if (!this.track.seek(step) && selected === this.selected) return;
    this.selected = selected;
    if (!this.chart) return;
    // A move still under way would carry on to where the thing no longer belongs.
    if (this.moving) for (const root of this.chart.getZr().storage.getRoots()) root.traverse((part) => void part.stopAnimation(undefined, true));
    const data = this.data();
    this.moving = duration > 0 && this.items.some(([slot, number]) => this.moves(slot, number));
    this.chart.setOption({ series: [{ data, animation: this.moving, animationDurationUpdate: duration }] });
  }

  /** The panel as it stands, as the address of an SVG image. */
  picture(): string | undefined {
    return this.chart?.getDataURL({ type: "svg" });
  }

  dispose(): void {
    this.chart?.dispose();
    this.chart = undefined;
    this.onScreen.clear();
  }

  private option(pen: Pen, layout: Layout): EChartsCoreOption {
    const painted = (key: string, value: unknown): unknown =>
      /color$/i.test(key) && typeof value === "string" ? pen.paint(value) : value;
    const option = JSON.parse(JSON.stringify(this.panel.option), painted) as { series: object[]; tooltip: object };
    const [custom, ...plotted] = option.series;
    const renderItem = ({ dataIndex }: Pointed): object => this.renderItem(pen, dataIndex);
    const formatter = (pointed: Pointed): HTMLElement => element("div", { class: "tip" }, this.describe(pointed));
    return {
      ...option,
      grid: layout.grids,
      tooltip: { ...option.tooltip, confine: true, transitionDuration: 0, formatter },
      series: [{ ...custom, data: this.data(), renderItem, z: 3, progressive: 0, animation: false, animationDuration: 0 }, ...plotted],
    };
  }

  private data(): object[] {
    this.items = [...this.track.values].sort(([a], [b]) => a - b);
    for (const slot of this.onScreen.keys()) if (!this.track.values.has(slot)) this.onScreen.delete(slot);
    return this.items.map(([slot, look]) => ({ name: String(slot), value: look }));
  }

  private look(slot: number, number: number): Look {
    return at(at(this.looks, slot), Math.abs(number) - 1);
  }

  private moves(slot: number, number: number): boolean {
    const shown = this.onScreen.get(slot) ?? number;
    if (shown === number) return false;
    const [from, to] = [this.look(slot, shown), this.look(slot, number)];
    return from.x !== to.x || from.y !== to.y;
  }

  private renderItem(pen: Pen, dataIndex: number): object {
    const [slot, number] = at(this.items, dataIndex);
    const subject = at(this.panel.subjects, slot);
    const selected = subject > 0 && subject === this.selected;
    const wanted = selected ? -number : number;
    // A group with no children keeps the ones it has, which is what makes a step cheap.
    if (this.onScreen.get(slot) === wanted) return { type: "group", transition: [], emphasisDisabled: true };
    this.onScreen.set(slot, wanted);
    return drawLook(pen, this.look(slot, number), subject, selected);
  }

  private subject({ seriesIndex, dataIndex }: Pointed): number {
    return seriesIndex === 0 ? at(this.panel.subjects, at(this.items, dataIndex)[0]) : 0;
  }

  private describe(pointed: Pointed): string {
    const subject = this.subject(pointed);
    return subject > 0 ? this.listener.describe(subject) : pointed.name;
  }

  private click(pointed: Pointed): void {
    const subject = this.subject(pointed);
    // A plotted point is x, y and the step at which it happened, if there is one.
    const step: unknown = Array.isArray(pointed.value) ? pointed.value[2] : undefined;
    if (subject > 0) this.listener.select(subject);
    else if (typeof step === "number") this.listener.jump(step);
  }
}
