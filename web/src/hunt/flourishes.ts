// Short-lived things to draw, made from what the client hears.
import type { ActorId, Event, Request, Seen, Vec3 } from "scathe";
import { placeOf } from "./geometry";

type Look =
  | { kind: "tracer" | "bolt"; from: Vec3; to: Vec3 }
  | { kind: "muzzle" | "swing"; actor: ActorId }
  | { kind: "burst"; at: Vec3; colour: string };

export type Flourish = Look & { born: number; life: number };

/** How many seconds each lasts. A swing lasts as long as the blade in the hunter's rig moves. */
const LIVES = { tracer: 0.22, bolt: 0.35, muzzle: 0.1, swing: 0.55, burst: 0.4 };

const COLOURS: Record<string, string> = {
  "hunt:fire": "#ff9040",
  "hunt:venom": "#9be564",
  "hunt:lightning": "#9fd4ff",
};

export function flourishesOf(
  events: Event[],
  requests: Request[],
  actors: Seen[],
  now: number,
): Flourish[] {
  const where = (id: ActorId | null) => actors.filter((it) => it.id === id).map(placeOf)[0];
  const made: Flourish[] = [];
  const make = (look: Look, rate = 1) =>
    made.push({ ...look, born: now, life: LIVES[look.kind] / rate });

  let lastStruck: Vec3 | undefined;
  for (const event of events) {
    if (event.type === "Traced") make({ kind: "tracer", from: event.from, to: event.to });
    if (event.type === "Cue" && event.cue.cue === "hunt:gunshot" && event.cue.by) {
      make({ kind: "muzzle", actor: event.cue.by });
    }
    const at = event.type === "Hit" && (event.point ?? where(event.target));
    if (event.type !== "Hit" || !at) continue;
    make({ kind: "burst", at, colour: COLOURS[event.damage_type] ?? "#ff6b5e" });
    if (event.damage_type === "hunt:lightning") {
      make({ kind: "bolt", from: lastStruck ?? where(event.by) ?? at, to: at });
      lastStruck = at;
    }
  }
  for (const request of requests) {
    if (request.type === "Play" && request.play.includes("swing")) {
      make({ kind: "swing", actor: request.actor }, request.rate);
    }
  }
  return made;
}
