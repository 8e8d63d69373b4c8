// Turns looks into the elements of an ECharts custom series.
import { at, type Look, type Part, type Show } from "./show";
import type { Paint } from "./theme";

export interface Pen {
  show: Show;
  paint: Paint;
  scale: number;
}

export function drawLook(pen: Pen, { x, y, body }: Look, subject: number, selected: boolean): object {
  const [z, ...parts] = at(pen.show.bodies, body);
  const common = { z2: z, silent: subject === 0, emphasisDisabled: true };
  const children = parts.map((part) => ({ ...drawPart(pen, part), ...common }));
  const ring = selected ? ringAround(pen, parts[0]) : [];
  return {
    type: "group",
    x: x * pen.scale,
    y: y * pen.scale,
    scaleX: pen.scale,
    scaleY: pen.scale,
    $mergeChildren: false,
    emphasisDisabled: true,
    children: [...children, ...ring],
  };
}

function drawPart({ show, paint }: Pen, part: Part): object {
  const ink = at(show.inks, part[1]);
  // ECharts reuses elements, so every property is given, lest an old value stay.
  const style = {
    fill: paint(ink.fill ?? "none"),
    stroke: paint(ink.stroke ?? "none"),
    lineWidth: ink.width ?? 0,
    lineDash: ink.dash ?? false,
    lineJoin: "round",
  };
  switch (part[0]) {
    case "r": {
      const [, , x, y, width, height, r] = part;
      return { type: "rect", shape: { x, y, width, height, r }, style };
    }
    case "p":
      return { type: "path", shape: { pathData: part[2] }, style };
    case "t": {
      const [, , x, y, text] = part;
      const font = { fontFamily: show.font, fontSize: ink.size, fontWeight: ink.bold ? "bold" : "normal" };
      return { type: "text", style: { ...style, ...font, x, y, text, align: ink.align ?? "left", verticalAlign: "middle" } };
    }
  }
}

/** A look that can be selected starts with its outline. */
function ringAround({ paint }: Pen, outline: Part | undefined): object[] {
  if (outline?.[0] !== "r") return [];
  const [, , x, y, width, height, r] = outline;
  const gap = 3.5;
  const shape = { x: x - gap, y: y - gap, width: width + 2 * gap, height: height + 2 * gap, r: r + gap };
  const style = { fill: "none", stroke: paint("accent"), lineWidth: 3, lineDash: false };
  return [{ type: "rect", shape, style, z2: 100, silent: true }];
}
