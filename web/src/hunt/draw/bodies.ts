// Hunters, beasts, arrows and drops. Each is drawn facing +x, in units of its own radius.
import type { Seen } from "scathe";
import { add } from "../geometry";
import { arc, line, oval, type Pen, placed } from "./pen";

/** Bodies are drawn a little larger than they are, or a hunter would be a dot. */
const LARGER = 1.3;

export function drawActor(pen: Pen, actor: Seen, isPlayer: boolean, time: number): void {
  const { pose, radius, velocity } = actor;
  if (!pose || actor.zone) return;
  if (radius === null) {
    if (actor.drop) placed(pen, pose.position, [1, 0, 1], () => drawDrop(pen, actor, time));
    else placed(pen, pose.position, velocity ?? pose.aim, () => drawArrow(pen));
    return;
  }

  const size = radius * LARGER * (1 + 0.15 * pose.position[1]);
  const draw = BEASTS[actor.model ?? ""] ?? (() => drawHunter(pen, actor, isPlayer));
  const shadow = () =>
    oval(
      pen,
      "#00000038",
      0,
      0,
      size * (actor.model ? 1.5 : 0.9),
      size * (actor.model ? 0.85 : 1.2),
    );
  if (actor.is_alive) placed(pen, add(pose.position, [0.08, 0, -0.12]), pose.aim, shadow);
  placed(pen, pose.position, pose.aim, () => {
    pen.scale(size, size);
    pen.globalAlpha = actor.is_alive ? 1 : 0.3;
    if (isPlayer && actor.is_alive) arc(pen, "#ffc46b66", 0.12, 1.75);
    draw(pen);
    if (actor.flash > 0) oval(pen, `rgb(255 255 255 / ${0.75 * actor.flash})`, 0, 0, 1.3, 0.95);
  });
}

/** Draws the left of something, and then its right. */
function mirrored(draw: (side: number) => void): void {
  draw(1);
  draw(-1);
}

const BEASTS: Record<string, (pen: Pen) => void> = {
  "beasts/boar"(pen) {
    line(pen, "#4a3226", 0.1, [-1.4, 0], [-1.7, 0.15]);
    oval(pen, "#7a5238", -0.2, 0, 1.3, 0.88);
    line(pen, "#4a3226", 0.24, [-1.1, 0], [0.4, 0]);
    mirrored((side) => {
      line(pen, "#f6ecd4", 0.14, [1.25, 0.32 * side], [1.6, 0.52 * side], [1.9, 0.42 * side]);
      oval(pen, "#4a3226", 0.6, 0.55 * side, 0.24, 0.17);
    });
    oval(pen, "#8d6244", 0.92, 0, 0.6, 0.5);
    oval(pen, "#d39a86", 1.48, 0, 0.16, 0.25);
  },
  "beasts/wolf"(pen) {
    oval(pen, "#7c858d", -1.5, 0.08, 0.6, 0.2);
    oval(pen, "#a3adb5", -0.15, 0, 1.15, 0.52);
    oval(pen, "#7c858d", -0.1, 0, 0.8, 0.24);
    mirrored((side) => oval(pen, "#5f676e", 0.72, 0.36 * side, 0.24, 0.13));
    oval(pen, "#bcc5cc", 0.98, 0, 0.42, 0.36);
    oval(pen, "#bcc5cc", 1.38, 0, 0.34, 0.17);
    oval(pen, "#24282b", 1.68, 0, 0.09);
  },
  "beasts/deer"(pen) {
    oval(pen, "#f4ead8", -1.2, 0, 0.24, 0.18);
    oval(pen, "#c79a62", -0.15, 0, 1.05, 0.5);
    mirrored((side) => {
      for (const x of [-0.7, -0.25, 0.2]) oval(pen, "#f4ead8", x, 0.2 * side, 0.06);
      line(pen, "#eadcbc", 0.08, [1, 0.1 * side], [0.9, 0.7 * side], [1.3, 1 * side]);
      line(pen, "#eadcbc", 0.08, [0.93, 0.5 * side], [1.3, 0.55 * side]);
    });
    oval(pen, "#d6ac76", 1.1, 0, 0.45, 0.25);
  },
  "beasts/bear"(pen) {
    oval(pen, "#4b3526", -0.3, 0, 2, 1.5);
    mirrored((side) => oval(pen, "#382719", 1.4, 0.7 * side, 0.3));
    oval(pen, "#5d4330", 1.8, 0, 0.8, 0.7);
  },
};

function drawHunter(pen: Pen, { equipment, fields }: Seen, isPlayer: boolean): void {
  const held = Object.values(equipment);
  const pull = fields["hunt:draw"] ?? 0;
  if (held.includes("hunt:rifle")) {
    line(pen, "#6b4a2e", 0.36, [0.1, -0.4], [1.4, -0.25]);
    line(pen, "#c9d1d6", 0.18, [1, -0.3], [2.8, -0.1]);
  }
  if (held.includes("hunt:bow")) {
    arc(pen, pull === 1 ? "#ffe2a3" : "#c49a5c", 0.2, 1.7, -0.85, 0.85);
    line(pen, "#e8e4d8", 0.06, [1.12, 1.27], [1.12 - pull, 0], [1.12, -1.27]);
  }
  if (held.includes("hunt:sword")) line(pen, "#dfe6ea", 0.2, [0.5, -0.9], [2.6, -0.7]);
  if (held.includes("hunt:staff")) {
    line(pen, "#8a6a44", 0.2, [-1, -0.95], [2, -0.6]);
    oval(pen, "#9fd4ff", 2.15, -0.58, 0.36);
  }
  if (held.includes("hunt:shield")) {
    const turn = fields["hunt:shield_raised"] ? 0 : 0.95;
    arc(pen, turn ? "#b98a52" : "#ffe2a3", 0.34, 1.35, turn - 0.6, turn + 0.6);
  }
  oval(pen, isPlayer ? "#f0a63f" : "#5fa8d8", -0.05, 0, 0.66, 1.08);
  oval(pen, isPlayer ? "#ffe0b0" : "#cfe6f5", 0.1, 0, 0.52);
}

function drawArrow(pen: Pen): void {
  line(pen, "#ffffff30", 0.09, [-1.8, 0], [0, 0]);
  line(pen, "#f1e3bf", 0.06, [-0.7, 0], [0, 0]);
  line(pen, "#ffffff", 0.06, [-0.15, 0.1], [0.05, 0], [-0.15, -0.1]);
}

function drawDrop(pen: Pen, actor: Seen, time: number): void {
  const colour = actor.drop?.visible_to === null ? "#e9e2c8" : "#ffd166";
  oval(pen, `${colour}30`, 0, 0, 0.42 + 0.05 * Math.sin(time * 5));
  pen.fillStyle = colour;
  pen.fillRect(-0.13, -0.13, 0.26, 0.26);
}
