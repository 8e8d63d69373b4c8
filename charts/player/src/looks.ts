import { drawLook, type Pen } from "./shapes";
import { at, looksOf, type Layout, type Look } from "./show";

/** ECharts spends time on every data item at every step, changed or not. So an item holds a run of slots. */
const slotsPerItem = 32;

/** A slot and its look, counted from 1. The look is negative if it is drawn as selected. */
type Entry = [slot: number, look: number];

/** Feeds a panel's looks to an ECharts custom series, redrawing only those that changed. */
export class LookSeries {
  private readonly looks: Look[][];
  private items: { entries: Entry[]; changed: boolean }[] = [];
  private onScreen = new Map<number, number>();
  private before = new Map<number, number>();
  /** Whether the latest data puts anything in a new place. */
  moves = false;

  constructor(
    private readonly pen: Pen,
    layout: Layout,
    private readonly subjects: number[],
  ) {
    this.looks = looksOf(layout);
  }

  /** The series' data for the given look of each slot. */
  data(wanted: ReadonlyMap<number, number>, selected: number): object[] {
    [this.before, this.onScreen, this.moves] = [this.onScreen, new Map<number, number>(), false];
    this.items = Array.from({ length: Math.ceil(this.looks.length / slotsPerItem) }, () => ({ entries: [], changed: false }));
    for (const [slot, number] of wanted) {
      const look = selected > 0 && this.subjects[slot] === selected ? -number : number;
      const item = this.itemOf(slot);
      const old = this.before.get(slot);
      item.entries.push([slot, look]);
      this.onScreen.set(slot, look);
      if (old === look) continue;
      item.changed = true;
      const [from, to] = [this.look(slot, old ?? look), this.look(slot, look)];
      this.moves ||= from.x !== to.x || from.y !== to.y;
    }
    for (const slot of this.before.keys()) if (!wanted.has(slot)) this.itemOf(slot).changed = true;
    return this.items.map((_, index) => ({ name: String(index), value: index }));
  }

  renderItem(dataIndex: number): object {
    const { entries, changed } = at(this.items, dataIndex);
    // A group that is given no children keeps the ones it has.
    const kept = { type: "group", transition: [], emphasisDisabled: true };
    if (!changed) return kept;
    const children = entries
      .sort(([a], [b]) => a - b)
      .map(([slot, look]) => ({
        ...(this.before.get(slot) === look ? kept : drawLook(this.pen, this.look(slot, look), at(this.subjects, slot), look < 0)),
        name: String(slot),
      }));
    return { ...kept, $mergeChildren: "byName", children };
  }

  private itemOf(slot: number): { entries: Entry[]; changed: boolean } {
    return at(this.items, Math.floor(slot / slotsPerItem));
  }

  private look(slot: number, number: number): Look {
    return at(at(this.looks, slot), Math.abs(number) - 1);
  }
}
