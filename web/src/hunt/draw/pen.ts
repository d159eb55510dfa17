// Strokes that the drawings share. All lengths are metres.
import type { Vec3 } from "scathe";

export type Pen = CanvasRenderingContext2D;

export const TURN = 2 * Math.PI;

/** Draws with the origin at `at`, and +x along `facing`. */
export function placed(pen: Pen, at: Vec3, facing: Vec3, draw: () => void): void {
  pen.save();
  pen.translate(at[0], at[2]);
  pen.rotate(Math.atan2(facing[2], facing[0]));
  draw();
  pen.restore();
}

export function oval(pen: Pen, colour: string, x: number, y: number, long: number, wide = long) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.ellipse(x, y, long, wide, 0, 0, TURN);
  pen.fill();
}

export function line(pen: Pen, colour: string, width: number, ...points: [number, number][]) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width });
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.stroke();
}

export function arc(pen: Pen, colour: string, width: number, radius: number, from = 0, to = TURN) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width });
  pen.beginPath();
  pen.arc(0, 0, radius, from, to);
  pen.stroke();
}

/** A number from 0 to 1 that looks random, and is the same each time that it is drawn. */
export function scatter(seed: number): number {
  const wide = Math.sin(seed * 12.9898) * 43758.5453;
  return wide - Math.floor(wide);
}
