// Plays the hunter while the visitor reads or edits, so that an edit shows with no hand on the keys.
import type { Frame, Seen, Vec3 } from "scathe";
import {
  add,
  distance,
  isFoe,
  minus,
  nearest,
  ORIGIN,
  placeOf,
  scale,
  sideways,
  unit,
  wayOut,
} from "./geometry";
import { type Hands, playerIn } from "./hands";
import type { Loadout } from "./loadouts";

/** How far from the middle it strays before it is drawn back, along x and along z. */
const ROAM = [10, 4.5] as const;

export function autopilot(hands: Hands, frame: Frame, loadout: Loadout, time: number): void {
  const player = playerIn(frame);
  if (!player) return;
  const at = placeOf(player);
  const foe = nearest(frame.actors.filter(isFoe), at);
  if (!foe) {
    const drop = nearest(
      frame.actors.filter((actor) => actor.drop),
      at,
    );
    hands.letGo();
    if (!drop) return;
    hands.point = placeOf(drop);
    hands.walk = scale(unit(minus(hands.point, at)), 0.6);
    return;
  }

  const gap = distance(at, placeOf(foe));
  const dangers = frame.actors.flatMap((actor) => [
    ...(isFoe(actor) ? actor.telegraphs.map((it) => it.area) : []),
    ...(actor.zone && !actor.owner && actor.zone.phase !== "Rest" ? [actor.zone.area] : []),
  ]);
  const flight = dangers.map((area) => wayOut(area, at)).find(Boolean);
  hands.point = placeOf(foe);
  hands.walk = flight ?? circle(at, foe, loadout.range, time);

  const isEmpty = frame.resources[loadout.resource]?.value === 0;
  const isInReach = gap < 2 * loadout.range;
  hands.hold("primary", !isEmpty && isInReach && time % (loadout.hold + 0.3) < loadout.hold);
  hands.hold("reload", isEmpty);
  hands.hold("dodge", gap < Math.min(1.8, loadout.range / 2) && time % 1 < 0.5);
}

/** Keeps its range from a foe, goes round it, and stays clear of the edge. */
function circle(at: Vec3, foe: Seen, range: number, time: number): Vec3 {
  const towards = unit(minus(placeOf(foe), at));
  const closing = Math.max(-1, Math.min(1, distance(at, placeOf(foe)) - range));
  const round = scale(sideways(towards), Math.sin(time * 0.7) > 0 ? 0.5 : -0.5);
  const isFarOut = Math.abs(at[0]) > ROAM[0] || Math.abs(at[2]) > ROAM[1];
  const home = isFarOut ? unit(minus(ORIGIN, at)) : ORIGIN;
  return scale(add(add(scale(towards, closing), round), home), 0.7);
}
