// Telegraphs and zones.
import type { Area, Figure, Telegraph, ZoneInstance } from "scathe";
import { type Pen, placed, TURN } from "./pen";

const DANGER = "255 84 72";

const ZONES: Record<string, string> = {
  "hunt:snare": "222 200 150",
  "hunt:thunderbolt": "130 190 255",
  "hunt:marsh_vent": "190 220 90",
  "hunt:warding_circle": "130 220 200",
};

/** A telegraph fills from its origin, and is full as it resolves. */
export function drawTelegraph(pen: Pen, { area, starts, resolves }: Telegraph, clock: number) {
  const filled = Math.min(Math.max((clock - starts) / Math.max(resolves - starts, 1), 0), 1);
  paint(pen, area, DANGER, 0.14, filled);
}

export function drawZone(pen: Pen, { zone, area, phase, hidden }: ZoneInstance, time: number) {
  const colour = ZONES[zone] ?? "200 170 255";
  pen.save();
  if (hidden || phase === "Rest") pen.setLineDash([0.18, 0.16]);
  if (phase === "Bite" && zone === "hunt:marsh_vent") paint(pen, area, "255 150 60", 0.5, 1);
  else paint(pen, area, colour, 0.09, phase === "Tell" ? (time * 2) % 1 : 0);
  pen.restore();
}

function paint(pen: Pen, area: Area, rgb: string, shade: number, filled: number): void {
  placed(pen, area.origin, area.facing, () => {
    const whole = outline(area.figure, 1);
    pen.fillStyle = `rgb(${rgb} / ${shade})`;
    pen.fill(whole);
    pen.fillStyle = `rgb(${rgb} / 0.36)`;
    pen.fill(outline(area.figure, filled));
    Object.assign(pen, { strokeStyle: `rgb(${rgb} / 0.8)`, lineWidth: 0.05 });
    pen.stroke(whole);
  });
}

/** A share of a figure that faces +x. */
function outline(figure: Figure, share: number): Path2D {
  const path = new Path2D();
  if ("Rect" in figure) {
    path.rect(0, -figure.Rect.width / 2, figure.Rect.length * share, figure.Rect.width);
  } else if ("Box" in figure) {
    const [across, , along] = figure.Box.half;
    path.rect(-along * share, -across * share, 2 * along * share, 2 * across * share);
  } else if ("Cone" in figure) {
    const half = (figure.Cone.angle_deg / 720) * TURN;
    path.moveTo(0, 0);
    path.arc(0, 0, Math.max(figure.Cone.radius * share, 0), -half, half);
    path.closePath();
  } else {
    const { radius } = "Circle" in figure ? figure.Circle : figure.Sphere;
    path.arc(0, 0, Math.max(radius * share, 0), 0, TURN);
  }
  return path;
}
