import { at, type Frame } from "./show";

/** Plays frames forwards and backwards. */
export class Track {
  /** The value in each slot that is not empty. */
  readonly values = new Map<number, number>();
  /** For each frame played, the frame that takes it back. */
  private readonly undo: Frame[] = [];

  constructor(private readonly frames: Frame[]) {}

  /** Goes to a step, and reports whether anything changed on the way. */
  seek(step: number): boolean {
    let changes = 0;
    while (this.undo.length <= step) {
      const undo = this.apply(this.frames[this.undo.length] ?? []);
      this.undo.push(undo);
      changes += undo.length;
    }
    for (const frame of this.undo.splice(step + 1).reverse()) changes += this.apply(frame).length;
    return changes > 0;
  }

  private apply(frame: Frame): Frame {
    const undo: Frame = [];
    for (let i = 0, slot = 0; i < frame.length; i += 2) {
      slot += at(frame, i);
      const value = at(frame, i + 1);
      undo.push(at(frame, i), this.values.get(slot) ?? 0);
      if (value === 0) this.values.delete(slot);
      else this.values.set(slot, value);
    }
    return undo;
  }
}
