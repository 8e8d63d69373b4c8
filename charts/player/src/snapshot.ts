// Saves a step as a PNG for slides.
import { element } from "./dom";
import type { Pen } from "./shapes";
import type { Step } from "./show";

const margin = 20;
const lineHeight = 22;
export const sharpness = 2;

export async function saveStep({ show, paint }: Pen, step: Step, images: HTMLImageElement[], fileName: string): Promise<void> {
  await Promise.all(images.map((image) => image.decode()));
  const width = Math.max(...images.map((image) => image.width));
  const canvas = element("canvas");
  const context = canvas.getContext("2d");
  if (!context) return;

  const paragraphs = [
    { text: [show.title, step.heading].filter(Boolean).join(" · "), font: `bold 15px ${show.font}`, colour: "ink" },
    { text: step.text, font: `15px ${show.font}`, colour: "ink" },
    { text: step.recap ?? "", font: `13px ${show.font}`, colour: "ink" },
    { text: step.code ?? "", font: "13px monospace", colour: "muted" },
  ];
  const lines = paragraphs.flatMap((paragraph) => {
    context.font = paragraph.font;
    return wrap(context, paragraph.text, width, show.lang).map((text) => ({ ...paragraph, text }));
  });

  const height = images.reduce((sum, image) => sum + image.height, lines.length * lineHeight);
  canvas.width = (width + 2 * margin) * sharpness;
  canvas.height = (height + 2 * margin) * sharpness;
  context.fillStyle = paint("paper");
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(sharpness, sharpness);
  context.translate(margin, margin);
  context.textBaseline = "top";
  for (const { text, font, colour } of lines) {
    context.font = font;
    context.fillStyle = paint(colour);
    context.fillText(text, 0, 0, width);
    context.translate(0, lineHeight);
  }
  for (const image of images) {
    context.drawImage(image, 0, 0, image.width, image.height);
    context.translate(0, image.height);
  }
  element("a", { href: canvas.toDataURL("image/png"), download: fileName }).click();
}

function wrap(context: CanvasRenderingContext2D, text: string, width: number, lang: string): string[] {
  const lines = [];
  let line = "";
  for (const { segment, isWordLike } of new Intl.Segmenter(lang, { granularity: "word" }).segment(text)) {
    if (isWordLike && line && context.measureText(line + segment).width > width) {
      lines.push(line);
      line = "";
    }
    line += segment;
  }
  return line ? [...lines, line] : lines;
}
