// One frame of the fight, from the ground up.
import type { ActorId, Seen } from "scathe";
import type { Flourish } from "../flourishes";
import { distance, placeOf } from "../geometry";
import type { View } from "../history";
import { drawTelegraph, drawZone } from "./areas";
import { drawActor } from "./bodies";
import { arc, line, oval, type Pen, placed, scatter, TURN } from "./pen";

export function drawScene(pen: Pen, view: View, selected: ActorId | undefined): void {
  const { frame, time, clock } = view;
  pen.translate(frame.shake[0] * 0.25, frame.shake[1] * 0.25);
  for (const { zone } of frame.actors) if (zone) drawZone(pen, zone, time);
  for (const shown of frame.actors.flatMap((it) => it.telegraphs)) drawTelegraph(pen, shown, clock);
  for (const actor of frame.actors.toSorted((a, b) => Number(a.is_alive) - Number(b.is_alive))) {
    drawServersPlace(pen, actor);
    drawActor(pen, actor, actor.id === frame.player, time);
    if (actor.id !== selected) continue;
    placed(pen, placeOf(actor), [1, 0, 0], () => {
      for (const turn of [0, 1, 2, 3].map((it) => (it * TURN) / 4)) {
        arc(pen, "#ffffffc0", 0.05, 1.5 * (actor.radius ?? 0) + 0.45, turn + 0.45, turn + 1.12);
      }
    });
  }
  for (const flourish of view.flourishes) {
    pen.save();
    drawFlourish(pen, flourish, (time - flourish.born) / flourish.life, frame.actors);
    pen.restore();
  }
}

/** A dashed ring where the server has a body, once that is clearly not where the client shows it. */
function drawServersPlace(pen: Pen, actor: Seen): void {
  const { on_server: at, radius } = actor;
  const gap = at ? distance(at, placeOf(actor)) : 0;
  if (!at || !radius || !actor.is_alive || gap < 0.6) return;
  placed(pen, at, [1, 0, 0], () => {
    pen.globalAlpha = Math.min((gap - 0.6) * 3, 1);
    pen.setLineDash([0.12, 0.12]);
    arc(pen, "#9fd4ff", 0.05, radius * 1.3);
  });
}

/** `age` runs from 0 to 1. */
function drawFlourish(pen: Pen, it: Flourish, age: number, actors: Seen[]): void {
  pen.globalAlpha = 1 - age * age;
  const pose = "actor" in it ? actors.find(({ id }) => id === it.actor)?.pose : undefined;
  if (it.kind === "tracer") {
    const ends = [it.from, it.to].map(([x, , z]): [number, number] => [x, z]);
    line(pen, "#ffd98a33", 0.16, ...ends);
    line(pen, "#fff1c9", 0.04, ...ends);
  } else if (it.kind === "bolt") {
    const points = [0, 1, 2, 3, 4, 5, 6, 7, 8].map((n): [number, number] => {
      const stray = (salt: number) => (n % 8 ? scatter(n + salt + Math.floor(age * 5)) - 0.5 : 0);
      const along = (axis: 0 | 2) => it.from[axis] + ((it.to[axis] - it.from[axis]) * n) / 8;
      return [along(0) + 0.7 * stray(0.3), along(2) + 0.7 * stray(0.6)];
    });
    line(pen, "#6fb7ff55", 0.26, ...points);
    line(pen, "#e6f4ff", 0.07, ...points);
  } else if (it.kind === "burst") {
    for (let n = 0; n < 7; n++) {
      const [turn, reach] = [TURN * scatter(it.born + n), 0.15 + age * (0.4 + scatter(n) / 2)];
      const [x, z] = [it.at[0] + reach * Math.cos(turn), it.at[2] + reach * Math.sin(turn)];
      oval(pen, it.colour, x, z, 0.07);
    }
  } else if (pose && it.kind === "muzzle") {
    placed(pen, pose.position, pose.aim, () => {
      oval(pen, "#ffb34770", 1.45, -0.03, 0.5, 0.28);
      oval(pen, "#fff6d6", 1.35, -0.03, 0.28, 0.11);
    });
  } else if (pose && age > 0.35) {
    const swept = Math.min((age - 0.35) / 0.35, 1) * 2.1;
    pen.lineCap = "butt";
    placed(pen, pose.position, pose.aim, () => arc(pen, "#e8f1f566", 1, 1.5, 1.05 - swept, 1.05));
  }
}
